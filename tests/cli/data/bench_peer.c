/* A plain peer for test_bench.py. PEER_MODE in the environment gives it a fault; it exports the function
 * that the build names with -DPEER_CBLAS (the default), -DPEER_FORTRAN, -DPEER_DNNL or -DPEER_INTEGER. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRANSPOSED = 112 };

static bool mode_is(const char *mode)
{
    const char *chosen = getenv("PEER_MODE");
    return chosen && strcmp(chosen, mode) == 0;
}

__attribute__((constructor)) static void show_environment(void)
{
    static const char *const names[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                        "BLIS_NUM_THREADS", "OPENBLAS_CORETYPE"};
    if (!mode_is("environment"))
        return;
    printf("peer sees");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        printf(" %s", value ? value : "-");
    }
    printf("\n");
    fflush(stdout);
}

__attribute__((constructor)) static void refuse_threads(void)
{
    if (mode_is("serial") && strcmp(getenv("OMP_NUM_THREADS"), "1") != 0)
        _Exit(8);
}

#ifdef PEER_INTEGER
typedef uint32_t element;
#else
typedef float element;
#endif

static void multiply(bool trans_a, bool trans_b, long m, long n, long k, const element *a, long lda,
                     const element *b, long ldb, element *c, long ldc)
{
    if (mode_is("exit") && m == 3)
        _Exit(7);
    if (mode_is("abort") && m == 3)
        abort();
    if (mode_is("idle"))
        return;
#ifdef PEER_INTEGER
    static long shown;
    for (; mode_is("values") && shown < m * k; shown++)
        fprintf(stderr, "%d %d\n", (int32_t)a[shown], (int32_t)b[shown % (k * n)]);
#endif
    const long terms = mode_is("short") ? k - 1 : k;
    for (long i = 0; i < m; i++) {
        for (long j = 0; j < n; j++) {
            element sum = 0;
            for (long p = 0; p < terms; p++)
                sum += a[trans_a ? p * lda + i : i * lda + p] * b[trans_b ? j * ldb + p : p * ldb + j];
            c[i * ldc + j] = sum;
        }
    }
}

#if defined(PEER_FORTRAN)
void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc)
{
    multiply(*trans_b == 'T', *trans_a == 'T', *n, *m, *k, b, *ldb, a, *lda, c, *ldc);
}
#elif defined(PEER_DNNL)
int dnnl_sgemm(char trans_a, char trans_b, int64_t m, int64_t n, int64_t k, float alpha, const float *a,
               int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc)
{
    multiply(trans_a == 'T', trans_b == 'T', m, n, k, a, lda, b, ldb, c, ldc);
    return 0;
}
#else
#ifdef PEER_INTEGER
#define cblas_sgemm bench_igemm
#endif
void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, element alpha, const element *a,
                 int lda, const element *b, int ldb, element beta, element *c, int ldc)
{
    multiply(trans_a == TRANSPOSED, trans_b == TRANSPOSED, m, n, k, a, lda, b, ldb, c, ldc);
}
#endif
