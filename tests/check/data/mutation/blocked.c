void mm(int M, int N, int K, const float *A, int lda, const float *B, int ldb, float *C, int ldc)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            C[i * ldc + j] = 0;
    for (int block = 0; block < K; block += 8) {
        const int end = block + 8 < K ? block + 8 : K;
        for (int i = 0; i < M; i++)
            for (int k = block; k < end; k++)
                for (int j = 0; j < N; j++)
                    C[i * ldc + j] += A[i * lda + k] * B[k * ldb + j];
    }
}
