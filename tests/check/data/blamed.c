/* Faulty kernels. In each, the lines on which the fault may be said to take effect are marked. */
#include <stdint.h>
#include <string.h>

#define EACH(x, n) for (int x = 0; x < (n); x++)
#define PLAIN(name, T) void name(int M, int N, int K, const T *A, const T *B, T *C)

PLAIN(tail_stops_early, float)
{
    EACH(i, M) {
        EACH(j, N) {
            float sum = 0;
            int k = 0;
            for (; k + 4 <= K; k += 4) {
                sum += A[i * K + k] * B[k * N + j];
                sum += A[i * K + k + 1] * B[(k + 1) * N + j];
                sum += A[i * K + k + 2] * B[(k + 2) * N + j];
                sum += A[i * K + k + 3] * B[(k + 3) * N + j];
            }
            for (; k < K - 1; k++) /* here */
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
    }
}

PLAIN(starts_at_one, double)
{
    EACH(i, M) {
        EACH(j, N) {
            double sum = 0;
            for (int k = 1; k < K; k++) /* here */
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
    }
}

PLAIN(columns_in_pairs, float)
{
    memset(C, 0, sizeof *C * M * N);
    EACH(i, M) {
        EACH(k, K) {
            for (int j = 0; j + 2 <= N; j += 2) { /* here */
                C[i * N + j] += A[i * K + k] * B[k * N + j];
                C[i * N + j + 1] += A[i * K + k] * B[k * N + j + 1];
            }
        }
    }
}

void square_lacks_a_row(int n, const float *A, const float *B, float *C)
{
    for (int i = 0; i < n - 1; i++) { /* here */
        EACH(j, n) {
            float sum = 0;
            EACH(k, n)
                sum += A[i * n + k] * B[k * n + j];
            C[i * n + j] = sum;
        }
    }
}

void fixed_lacks_a_term(const float A[6][6], const float B[6][6], float C[6][6])
{
    EACH(i, 6) {
        EACH(j, 6) {
            float sum = 0;
            for (int k = 0; k < 5; k++) /* here */
                sum += A[i][k] * B[k][j];
            C[i][j] = sum;
        }
    }
}

PLAIN(loads_b_transposed, float)
{
    EACH(i, M) {
        EACH(j, N) {
            float sum = 0;
            EACH(k, K) {
                volatile float b = B[j * K + k]; /* here */
                sum += A[i * K + k] * b;         /* here */
            }
            C[i * N + j] = sum;
        }
    }
}

PLAIN(stores_c_transposed, int32_t)
{
    EACH(i, M) {
        EACH(j, N) {
            uint32_t sum = 0;
            EACH(k, K)
                sum += (uint32_t)A[i * K + k] * B[k * N + j];
            C[j * M + i] = sum; /* here */
        }
    }
}

PLAIN(first_term_twice, float)
{
    EACH(i, M) {
        EACH(j, N) {
            float sum = A[i * K] * B[j]; /* here */
            EACH(k, K)
                sum += A[i * K + k] * B[k * N + j]; /* here */
            C[i * N + j] = sum;
        }
    }
}

PLAIN(blocks_overwrite, float)
{
    for (int k0 = 0; k0 < K; k0 += 8) {
        EACH(i, M) {
            EACH(j, N) {
                float sum = 0;
                for (int k = k0; k < K && k < k0 + 8; k++)
                    sum += A[i * K + k] * B[k * N + j];
                C[i * N + j] = sum; /* here */
            }
        }
    }
}

PLAIN(sum_carried_over, float)
{
    EACH(i, M) {
        float sum = 0;
        EACH(j, N) {
            EACH(k, K)
                sum += A[i * K + k] * B[k * N + j]; /* here */
            C[i * N + j] = sum;
        }
    }
}

PLAIN(sum_never_set, float)
{
    volatile float sums[8];
    EACH(i, M) {
        EACH(j, N) {
            EACH(k, K)
                sums[j % 8] += A[i * K + k] * B[k * N + j]; /* here */
            C[i * N + j] = sums[j % 8];
            sums[j % 8] = 0;
        }
    }
}

void packs_too_little(int M, int N, int K, const float *A, const float *B, float *C, float *scratch)
{
    EACH(j, N) {
        EACH(k, K / 4 * 4)
            scratch[k] = B[k * N + j];
        EACH(i, M) {
            float sum = 0;
            EACH(k, K)
                sum += A[i * K + k] * scratch[k]; /* here */
            C[i * N + j] = sum;
        }
    }
}

PLAIN(narrows_to_short, int32_t)
{
    EACH(i, M) {
        EACH(j, N) {
            uint32_t sum = 0;
            EACH(k, K)
                sum += (int16_t)A[i * K + k] * (uint32_t)B[k * N + j]; /* here */
            C[i * N + j] = sum;
        }
    }
}

void clears_its_input(int M, int N, int K, float *A, const float *B, float *C)
{
    EACH(i, M) {
        EACH(j, N) {
            float sum = 0;
            EACH(k, K)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
        memset(&A[i * K], 0, sizeof *A * K); /* here */
    }
}

void ignores_alpha(int M, int N, int K, float alpha, const float *A, const float *B, float beta, float *C)
{
    EACH(i, M) {
        EACH(j, N) {
            float sum = 0;
            EACH(k, K)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = beta == 0 ? sum : sum + beta * C[i * N + j]; /* here */
        }
    }
}

PLAIN(second_column_takes_the_first_ones_factor, float)
{
    EACH(i, M) {
        for (int j = 0; j < N; j += 2) {
            volatile float left = 0, right = 0;
            EACH(k, K) {
                const float b = B[k * N + j];
                left += ((const volatile float *)A)[i * K + k] * b;
                right += ((const volatile float *)A)[i * K + k] * b; /* here */
            }
            C[i * N + j] = left;
            if (j + 1 < N)
                C[i * N + j + 1] = right;
        }
    }
}
