/* Wrong on purpose: it steps by 16 columns, which only a vector of 512 bits or more holds. Stepping by
 * svcntw() mends it.
 *
 *     glassmm check sve_fixed_step.c
 *     glassmm check sve_fixed_step.c --vl 512      correct, on such a CPU
 */
#include <arm_sve.h>

void multiply(int M, int N, int K, const float *A, const float *B, float *C)
{
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j += 16) {
            const svbool_t active = svwhilelt_b32(j, N);
            svfloat32_t sum = svdup_f32(0);
            for (int k = 0; k < K; k++)
                sum = svmla_x(active, sum, svld1(active, &B[k * N + j]), A[i * K + k]);
            svst1(active, &C[i * N + j], sum);
        }
    }
}
