/* Multiplies a 2x3 matrix by a 3x2 one with libglassmm, and prints the product. */
#include <glassmm/glassmm.h>
#include <stdio.h>

enum { M = 2, N = 2, K = 3 };

int main(void)
{
    const float a[M * K] = {1, 2, 3, 4, 5, 6};
    const float b[K * N] = {7, 8, 9, 10, 11, 12};
    float c[M * N]; /* with beta = 0 it is never read */

    glass_status status =
        glass_gemm_f32(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, M, N, K, 1, a, K, b, N, 0, c, N);
    if (status != GLASS_OK) {
        fprintf(stderr, "multiply: %s\n", glass_status_text(status));
        return 1;
    }
    for (size_t i = 0; i < M; i++)
        printf("%g %g\n", c[i * N], c[i * N + 1]);
    return 0;
}
