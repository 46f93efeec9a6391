/* Checks sizes in the reference BLAS's order, takes its quick returns, and hands the rest to gemm. */
#include "blas/routines.h"

#include "blas/errors.h"
#include "gemm/syrk.h"

#include <string.h>

/* gemm has no negative strides, so a backward vector passes through the stack in pieces of this length. */
enum { PIECE = 512 };

typedef struct gemv_problem {
    gmm_real type;
    bool transpose;
    size_t x_length, y_length, lda;
    ptrdiff_t incx, incy;
    double alpha, beta;
    const void *a;
    const char *x;
    char *y;
} gemv_problem;

static bool too_short(int stride, int rows) { return stride < 1 || stride < rows; }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

int gmm_blas_gemm(gmm_real type, bool transpose_a, bool transpose_b, int m, int n, int k, double alpha,
                  const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc)
{
    if (m < 0)
        return 3;
    if (n < 0)
        return 4;
    if (k < 0)
        return 5;
    if (too_short(lda, transpose_a ? k : m))
        return 8;
    if (too_short(ldb, transpose_b ? n : k))
        return 10;
    if (too_short(ldc, m))
        return 13;
    if (m == 0 || n == 0 || ((alpha == 0 || k == 0) && beta == 1))
        return 0;
    gmm_blas_report_status(
        "gemm", gmm_real_gemm(type, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc));
    return 0;
}

/* With a negative increment, element 0 is the last in memory. */
static size_t backward_offset(gmm_real type, size_t length, ptrdiff_t increment, size_t index)
{
    return (length - 1 - index) * (size_t)-increment * type;
}

/* Updates `rows` elements of y from number `row` on, which the caller has placed at `y`, `incy` apart. As one
 * row of a column-major matrix, a vector has its increment for a stride: y^T = x^T * op(A)^T. */
static glass_status gemv_rows(const gemv_problem *p, size_t row, size_t rows, void *y, size_t incy)
{
    size_t row_step = p->transpose ? p->lda : 1, column_step = p->transpose ? 1 : p->lda;
    if (p->incx > 0 || p->alpha == 0)
        return gmm_real_gemm(p->type, false, !p->transpose, 1, rows, p->x_length, p->alpha, p->x,
                             p->incx > 0 ? p->incx : 1, gmm_real_at(p->type, p->a, row * row_step), p->lda,
                             p->beta, y, incy);

    _Alignas(64) char piece[sizeof(double) * PIECE];
    glass_status status = p->x ? GLASS_OK : GLASS_NULL_POINTER;
    for (size_t first = 0; first < p->x_length && status == GLASS_OK; first += PIECE) {
        size_t count = smaller(PIECE, p->x_length - first);
        for (size_t i = 0; i < count; i++)
            memcpy(piece + i * p->type, p->x + backward_offset(p->type, p->x_length, p->incx, first + i),
                   p->type);
        status = gmm_real_gemm(p->type, false, !p->transpose, 1, rows, count, p->alpha, piece, 1,
                               gmm_real_at(p->type, p->a, row * row_step + first * column_step), p->lda,
                               first == 0 ? p->beta : 1, y, incy);
    }
    return status;
}

static glass_status gemv_backward_y(const gemv_problem *p)
{
    _Alignas(64) char piece[sizeof(double) * PIECE];
    glass_status status = p->y ? GLASS_OK : GLASS_NULL_POINTER;
    for (size_t first = 0; first < p->y_length && status == GLASS_OK; first += PIECE) {
        size_t count = smaller(PIECE, p->y_length - first);
        for (size_t i = 0; i < count && p->beta != 0; i++)
            memcpy(piece + i * p->type, p->y + backward_offset(p->type, p->y_length, p->incy, first + i),
                   p->type);
        status = gemv_rows(p, first, count, piece, 1);
        for (size_t i = 0; i < count && status == GLASS_OK; i++)
            memcpy(p->y + backward_offset(p->type, p->y_length, p->incy, first + i), piece + i * p->type,
                   p->type);
    }
    return status;
}

int gmm_blas_gemv(gmm_real type, bool transpose, int m, int n, double alpha, const void *a, int lda,
                  const void *x, int incx, double beta, void *y, int incy)
{
    if (m < 0)
        return 2;
    if (n < 0)
        return 3;
    if (too_short(lda, m))
        return 6;
    if (incx == 0)
        return 8;
    if (incy == 0)
        return 11;
    /* Unlike gemm with k = 0, an empty x leaves y unscaled. */
    if (m == 0 || n == 0 || (alpha == 0 && beta == 1))
        return 0;
    gemv_problem p = {.type = type,
                      .transpose = transpose,
                      .x_length = transpose ? m : n,
                      .y_length = transpose ? n : m,
                      .lda = lda,
                      .incx = incx,
                      .incy = incy,
                      .alpha = alpha,
                      .beta = beta,
                      .a = a,
                      .x = x,
                      .y = y};
    gmm_blas_report_status("gemv", incy > 0 ? gemv_rows(&p, 0, p.y_length, y, incy) : gemv_backward_y(&p));
    return 0;
}

int gmm_blas_syrk(gmm_real type, bool upper, bool transpose, int n, int k, double alpha, const void *a,
                  int lda, double beta, void *c, int ldc)
{
    if (n < 0)
        return 3;
    if (k < 0)
        return 4;
    if (too_short(lda, transpose ? k : n))
        return 7;
    if (too_short(ldc, n))
        return 10;
    if (n == 0 || ((alpha == 0 || k == 0) && beta == 1))
        return 0;
    gmm_syrk_problem p = {.type = type,
                          .upper = upper,
                          .transpose = transpose,
                          .n = n,
                          .k = k,
                          .lda = lda,
                          .ldc = ldc,
                          .alpha = alpha,
                          .beta = beta,
                          .a = a,
                          .c = c};
    gmm_blas_report_status("syrk", gmm_syrk(&p));
    return 0;
}
