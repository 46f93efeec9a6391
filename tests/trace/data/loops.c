/* Plain loops, for compilers to turn into whatever they like. Build with -DT=float, double or int. */

void dots(int M, int N, int K, const T *restrict A, const T *restrict B, T *restrict C)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            T sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
}

void rows(int M, int N, int K, const T *A, const T *B, T *C)
{
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++)
            C[i * N + j] = 0;
        for (int k = 0; k < K; k++)
            for (int j = 0; j < N; j++)
                C[i * N + j] += A[i * K + k] * B[k * N + j];
    }
}

/* B is transposed. */
void scaled_dots(int M, int N, int K, T alpha, const T *A, const T *B, T beta, T *C)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            T sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[j * K + k];
            C[i * N + j] = alpha * sum + beta * C[i * N + j];
        }
}

void scaled_rows(int M, int N, int K, T alpha, const T *restrict A, const T *restrict B, T beta,
                 T *restrict C)
{
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++)
            C[i * N + j] *= beta;
        for (int k = 0; k < K; k++)
            for (int j = 0; j < N; j++)
                C[i * N + j] += alpha * A[i * K + k] * B[k * N + j];
    }
}

/* 3x7x6: with sizes that it knows, a compiler unrolls and shuffles. */
void fixed(const T *restrict A, const T *restrict B, T *restrict C) { dots(3, 7, 6, A, B, C); }
