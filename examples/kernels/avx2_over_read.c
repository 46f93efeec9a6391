/* Wrong on purpose: the store is masked, but the load is not. Every value of C is right, and the kernel
 * crashes on the day that B ends at the end of a page.
 *
 *     glassmm check avx2_over_read.c
 */
#include <immintrin.h>

void multiply(int M, int N, int K, const float *A, const float *B, float *C)
{
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j += 8) {
            __m256 sum = _mm256_setzero_ps();
            for (int k = 0; k < K; k++)
                sum = _mm256_fmadd_ps(_mm256_set1_ps(A[i * K + k]), _mm256_loadu_ps(&B[k * N + j]), sum);
            _mm256_maskstore_ps(&C[i * N + j], _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j), lanes), sum);
        }
    }
}
