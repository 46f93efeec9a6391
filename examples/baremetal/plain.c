/* C = A * B by the definition, one element at a time: what the other kernels are compared with. */
#include "kernels.h"

void matmul_plain(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B, float *C)
{
    for (uint64_t m = 0; m < M; m++) {
        for (uint64_t n = 0; n < N; n++) {
            float sum = 0;
            for (uint64_t k = 0; k < K; k++)
                sum += A[m * K + k] * B[k * N + n];
            C[m * N + n] = sum;
        }
    }
}
