#include <immintrin.h>

void mm(int M, int N, int K, const float *A, int lda, const float *B, int ldb, float *C, int ldc)
{
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j += 8) {
            const __m256i mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j), lanes);
            __m256 even = _mm256_setzero_ps(), odd = even;
            int k = 0;
            for (; k + 2 <= K; k += 2) {
                even += A[i * lda + k] * _mm256_maskload_ps(&B[k * ldb + j], mask);
                odd += A[i * lda + k + 1] * _mm256_maskload_ps(&B[(k + 1) * ldb + j], mask);
            }
            if (k < K)
                even += A[i * lda + k] * _mm256_maskload_ps(&B[k * ldb + j], mask);
            _mm256_maskstore_ps(&C[i * ldc + j], mask, even + odd);
        }
    }
}
