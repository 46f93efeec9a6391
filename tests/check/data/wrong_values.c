/* Kernels that stay within their matrices but leave wrong values. Each is named for its fault. */
#include <stdint.h>

#define EACH(x, n) for (int x = 0; x < (n); x++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define PLAIN(name, T) void name(int M, int N, int K, const T *A, const T *B, T *C)
#define BLAS(name, T) \
    void name(int M, int N, int K, T alpha, const T *A, int lda, const T *B, int ldb, T beta, T *C, int ldc)

/* C[i][j] = the sum of `term` over k. */
#define SUMS(name, T, term)        \
    PLAIN(name, T)                 \
    {                              \
        EACH(i, M) EACH(j, N) {    \
            T sum = 0;             \
            EACH(k, K) sum += term; \
            C[i * N + j] = sum;    \
        }                          \
    }
#define a(i, k) A[(i) * K + (k)]
#define b(k, j) B[(k) * N + (j)]

SUMS(tail_dropped, float, k < K / 16 * 16 ? a(i, k) * b(k, j) : 0)
SUMS(lanes_dropped, double, k % 8 < 4 || k >= K / 8 * 8 ? a(i, k) * b(k, j) : 0)
SUMS(tail_twice, int32_t, a(i, k) * b(k, j) * (k < K / 4 * 4 ? 1 : 2))
SUMS(first_term_skipped, int32_t, k ? a(i, k) * b(k, j) : 0)
SUMS(unroll_typo, float, a(i, k) * b(k - (k % 4 == 3), j))
SUMS(row_typo, float, a(i - (i % 4 == 3), k) * b(k, j))
SUMS(panel_offset_lost, double, a(i, k) * b(k, j % 8))
SUMS(b_transposed, float, a(i, k) * B[j * K + k])
SUMS(a_transposed, int32_t, A[k * M + i] * b(k, j))
SUMS(squares_a, float, a(i, k) * (k == 2 ? a(i, k) : b(k, j)))
SUMS(adds_for_multiplying, float, k == 1 ? a(i, k) + b(k, j) : a(i, k) * b(k, j))
SUMS(narrows_to_short, int32_t, (int16_t)a(i, k) * (uint32_t)b(k, j))
SUMS(narrows_inputs, double, (double)(float)a(i, k) * b(k, j))
SUMS(skips_negatives, float, a(i, k) > 0 ? a(i, k) * b(k, j) : 0)

PLAIN(blocks_overwrite, float)
{
    for (int k0 = 0; k0 < K; k0 += 64)
        EACH(i, M) EACH(j, N) {
            float sum = 0;
            for (int k = k0; k < MIN(k0 + 64, K); k++)
                sum += a(i, k) * b(k, j);
            C[i * N + j] = sum;
        }
}

PLAIN(sum_not_cleared, int32_t)
{
    EACH(i, M) {
        uint32_t sum = 0;
        EACH(j, N) {
            EACH(k, K) sum += (uint32_t)a(i, k) * b(k, j);
            C[i * N + j] = sum;
        }
    }
}

PLAIN(tile_not_cleared, float)
{
    float tile[4][4] = {{0}};
    for (int i0 = 0; i0 < M; i0 += 4)
        for (int j0 = 0; j0 < N; j0 += 4)
            EACH(i, MIN(4, M - i0)) EACH(j, MIN(4, N - j0)) {
                EACH(k, K) tile[i][j] += a(i0 + i, k) * b(k, j0 + j);
                C[(i0 + i) * N + j0 + j] = tile[i][j];
            }
}

PLAIN(edges_skipped, double)
{
    EACH(i, M / 4 * 4) EACH(j, N / 8 * 8) {
        C[i * N + j] = 0;
        EACH(k, K) C[i * N + j] += a(i, k) * b(k, j);
    }
}

PLAIN(tail_adds, float)
{
    EACH(i, M) EACH(j, N) {
        if (j < N / 4 * 4)
            C[i * N + j] = 0;
        EACH(k, K) C[i * N + j] += a(i, k) * b(k, j);
    }
}

PLAIN(c_transposed, float)
{
    EACH(i, M) EACH(j, N) {
        float sum = 0;
        EACH(k, K) sum += a(i, k) * b(k, j);
        C[j * M + i] = sum;
    }
}

PLAIN(stack_tile_unset, float)
{
    volatile float sums[8];
    EACH(i, M) EACH(j, N) {
        EACH(k, K) sums[j % 8] += a(i, k) * b(k, j);
        C[i * N + j] = sums[j % 8];
        sums[j % 8] = 0;
    }
}

void packing_short(int M, int N, int K, const float *A, const float *B, float *C, float *scratch)
{
    EACH(j, N) {
        EACH(k, K / 4 * 4) scratch[k] = b(k, j);
        EACH(i, M) {
            float sum = 0;
            EACH(k, K) sum += a(i, k) * scratch[k];
            C[i * N + j] = sum;
        }
    }
}

/* The BLAS kernels are column-major. */
BLAS(alpha_ignored, double)
{
    EACH(j, N) EACH(i, M) {
        double sum = 0;
        EACH(k, K) sum += A[i + k * lda] * B[k + j * ldb];
        C[i + j * ldc] = (i < M / 4 * 4 ? alpha : 1) * sum + (beta ? beta * C[i + j * ldc] : 0);
    }
}

BLAS(beta_per_block, float)
{
    for (int k0 = 0; k0 < K; k0 += 32)
        EACH(j, N) EACH(i, M) {
            float sum = 0;
            for (int k = k0; k < MIN(k0 + 32, K); k++)
                sum += A[i + k * lda] * B[k + j * ldb];
            C[i + j * ldc] = alpha * sum + (beta ? beta * C[i + j * ldc] : 0);
        }
}

BLAS(lda_ignored, double)
{
    EACH(j, N) EACH(i, M) {
        double sum = 0;
        EACH(k, K) sum += A[i + k * M] * B[k + j * ldb];
        C[i + j * ldc] = alpha * sum + (beta ? beta * C[i + j * ldc] : 0);
    }
}
