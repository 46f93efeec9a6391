/* The Fortran entry points: arguments by reference, options as letters of either case. */
#include "blas/errors.h"
#include "blas/exports.h"
#include "blas/routines.h"

#include <string.h>

static bool is_one_of(char letter, const char *letters) { return letter && strchr(letters, letter); }

static bool is_operation(char letter) { return is_one_of(letter, "NnTtCc"); }

static bool transposes(char letter) { return letter != 'N' && letter != 'n'; }

static void gemm(const char *name, gmm_real type, char trans_a, char trans_b, int m, int n, int k,
                 double alpha, const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc)
{
    int bad = !is_operation(trans_a) ? 1 : !is_operation(trans_b) ? 2 : 0;
    if (!bad)
        bad = gmm_blas_gemm(type, transposes(trans_a), transposes(trans_b), m, n, k, alpha, a, lda, b, ldb,
                            beta, c, ldc);
    if (bad)
        gmm_blas_report_fortran(name, bad);
}

static void gemv(const char *name, gmm_real type, char trans, int m, int n, double alpha, const void *a,
                 int lda, const void *x, int incx, double beta, void *y, int incy)
{
    int bad = !is_operation(trans) ? 1 : 0;
    if (!bad)
        bad = gmm_blas_gemv(type, transposes(trans), m, n, alpha, a, lda, x, incx, beta, y, incy);
    if (bad)
        gmm_blas_report_fortran(name, bad);
}

static void syrk(const char *name, gmm_real type, char uplo, char trans, int n, int k, double alpha,
                 const void *a, int lda, double beta, void *c, int ldc)
{
    int bad = !is_one_of(uplo, "UuLl") ? 1 : !is_operation(trans) ? 2 : 0;
    if (!bad)
        bad =
            gmm_blas_syrk(type, is_one_of(uplo, "Uu"), transposes(trans), n, k, alpha, a, lda, beta, c, ldc);
    if (bad)
        gmm_blas_report_fortran(name, bad);
}

void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc)
{
    gemm("SGEMM ", GMM_SINGLE, *trans_a, *trans_b, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void dgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc)
{
    gemm("DGEMM ", GMM_DOUBLE, *trans_a, *trans_b, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void sgemv_(const char *trans, const int *m, const int *n, const float *alpha, const float *a, const int *lda,
            const float *x, const int *incx, const float *beta, float *y, const int *incy)
{
    gemv("SGEMV ", GMM_SINGLE, *trans, *m, *n, *alpha, a, *lda, x, *incx, *beta, y, *incy);
}

void dgemv_(const char *trans, const int *m, const int *n, const double *alpha, const double *a,
            const int *lda, const double *x, const int *incx, const double *beta, double *y, const int *incy)
{
    gemv("DGEMV ", GMM_DOUBLE, *trans, *m, *n, *alpha, a, *lda, x, *incx, *beta, y, *incy);
}

void ssyrk_(const char *uplo, const char *trans, const int *n, const int *k, const float *alpha,
            const float *a, const int *lda, const float *beta, float *c, const int *ldc)
{
    syrk("SSYRK ", GMM_SINGLE, *uplo, *trans, *n, *k, *alpha, a, *lda, *beta, c, *ldc);
}

void dsyrk_(const char *uplo, const char *trans, const int *n, const int *k, const double *alpha,
            const double *a, const int *lda, const double *beta, double *c, const int *ldc)
{
    syrk("DSYRK ", GMM_DOUBLE, *uplo, *trans, *n, *k, *alpha, a, *lda, *beta, c, *ldc);
}
