/* The CBLAS entry points. A row-major matrix is its own transpose in column-major. */
#include "blas/errors.h"
#include "blas/exports.h"
#include "blas/routines.h"

enum { CONJUGATE_TRANS = 113, UPPER = 121, LOWER = 122 };

static bool check_option(gmm_blas_name name, int position, const char *option, int value, int first, int last)
{
    if (value >= first && value <= last)
        return true;
    gmm_blas_report_option(name.cblas, position, option, value);
    return false;
}

static bool check_layout(gmm_blas_name name, int layout)
{
    return check_option(name, 1, "layout", layout, GLASS_ROW_MAJOR, GLASS_COL_MAJOR);
}

static bool check_operation(gmm_blas_name name, int position, const char *option, int trans)
{
    return check_option(name, position, option, trans, GLASS_NO_TRANS, CONJUGATE_TRANS);
}

static int swapped(int position, int one, int other)
{
    return position == one ? other : position == other ? one : position;
}

static void gemm(gmm_blas_name name, gmm_real type, int layout, int trans_a, int trans_b, int m, int n, int k,
                 double alpha, const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc)
{
    enum { M = 4, N = 5, LDA = 9, LDB = 11 };
    if (!check_layout(name, layout) || !check_operation(name, 2, "TransA", trans_a) ||
        !check_operation(name, 3, "TransB", trans_b))
        return;
    bool row_major = layout == GLASS_ROW_MAJOR;
    bool transpose_a = trans_a != GLASS_NO_TRANS, transpose_b = trans_b != GLASS_NO_TRANS;
    int bad =
        row_major
            ? gmm_blas_gemm(type, transpose_b, transpose_a, n, m, k, alpha, b, ldb, a, lda, beta, c, ldc)
            : gmm_blas_gemm(type, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    if (bad)
        gmm_blas_report_size(name, row_major, bad,
                             row_major ? swapped(swapped(bad + 1, M, N), LDA, LDB) : bad + 1);
}

static void gemv(gmm_blas_name name, gmm_real type, int layout, int trans, int m, int n, double alpha,
                 const void *a, int lda, const void *x, int incx, double beta, void *y, int incy)
{
    enum { M = 3, N = 4 };
    if (!check_layout(name, layout) || !check_operation(name, 2, "TransA", trans))
        return;
    bool row_major = layout == GLASS_ROW_MAJOR;
    int bad = gmm_blas_gemv(type, (trans != GLASS_NO_TRANS) != row_major, row_major ? n : m,
                            row_major ? m : n, alpha, a, lda, x, incx, beta, y, incy);
    if (bad)
        gmm_blas_report_size(name, row_major, bad, row_major ? swapped(bad + 1, M, N) : bad + 1);
}

static void syrk(gmm_blas_name name, gmm_real type, int layout, int uplo, int trans, int n, int k,
                 double alpha, const void *a, int lda, double beta, void *c, int ldc)
{
    if (!check_layout(name, layout) || !check_option(name, 2, "Uplo", uplo, UPPER, LOWER) ||
        !check_operation(name, 3, "Trans", trans))
        return;
    bool row_major = layout == GLASS_ROW_MAJOR;
    int bad = gmm_blas_syrk(type, (uplo == UPPER) != row_major, (trans != GLASS_NO_TRANS) != row_major, n, k,
                            alpha, a, lda, beta, c, ldc);
    if (bad)
        gmm_blas_report_size(name, row_major, bad, bad + 1);
}

void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha, const float *a,
                 int lda, const float *b, int ldb, float beta, float *c, int ldc)
{
    gemm((gmm_blas_name){"SGEMM ", "cblas_sgemm"}, GMM_SINGLE, layout, trans_a, trans_b, m, n, k, alpha, a,
         lda, b, ldb, beta, c, ldc);
}

void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha, const double *a,
                 int lda, const double *b, int ldb, double beta, double *c, int ldc)
{
    gemm((gmm_blas_name){"DGEMM ", "cblas_dgemm"}, GMM_DOUBLE, layout, trans_a, trans_b, m, n, k, alpha, a,
         lda, b, ldb, beta, c, ldc);
}

void cblas_sgemv(int layout, int trans, int m, int n, float alpha, const float *a, int lda, const float *x,
                 int incx, float beta, float *y, int incy)
{
    gemv((gmm_blas_name){"SGEMV ", "cblas_sgemv"}, GMM_SINGLE, layout, trans, m, n, alpha, a, lda, x, incx,
         beta, y, incy);
}

void cblas_dgemv(int layout, int trans, int m, int n, double alpha, const double *a, int lda, const double *x,
                 int incx, double beta, double *y, int incy)
{
    gemv((gmm_blas_name){"DGEMV ", "cblas_dgemv"}, GMM_DOUBLE, layout, trans, m, n, alpha, a, lda, x, incx,
         beta, y, incy);
}

void cblas_ssyrk(int layout, int uplo, int trans, int n, int k, float alpha, const float *a, int lda,
                 float beta, float *c, int ldc)
{
    syrk((gmm_blas_name){"SSYRK ", "cblas_ssyrk"}, GMM_SINGLE, layout, uplo, trans, n, k, alpha, a, lda, beta,
         c, ldc);
}

void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a, int lda,
                 double beta, double *c, int ldc)
{
    syrk((gmm_blas_name){"DSYRK ", "cblas_dsyrk"}, GMM_DOUBLE, layout, uplo, trans, n, k, alpha, a, lda, beta,
         c, ldc);
}
