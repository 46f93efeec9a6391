/* A product as the caller gives it: its checks, and its translation into strides. */
#ifndef GLASSMM_GEMM_CALL_H
#define GLASSMM_GEMM_CALL_H

#include "gemm/backend.h"

#include <glassmm/glassmm.h>

typedef struct gmm_call {
    gmm_type type;
    glass_layout layout;
    glass_transpose trans_a, trans_b;
    size_t m, n, k, lda, ldb, ldc;
    gmm_scalar alpha, beta;
    bool alpha_is_zero, beta_is_one;
} gmm_call;

/* From the parameters of an entry point, by their names. */
#define GMM_CALL(type, scalar_of)                                                                           \
    (&(gmm_call){type, layout, trans_a, trans_b, m, n, k, lda, ldb, ldc, scalar_of(alpha), scalar_of(beta), \
                 alpha == 0, beta == 1})

GMM_INLINE bool gmm_is_transpose(glass_transpose value)
{
    return value == GLASS_NO_TRANS || value == GLASS_TRANS;
}

/* Whether the rows of op(X) are contiguous. */
GMM_INLINE bool gmm_runs_by_row(glass_layout layout, glass_transpose trans)
{
    return (layout == GLASS_ROW_MAJOR) == (trans == GLASS_NO_TRANS);
}

GMM_INLINE bool gmm_reads_inputs(const gmm_call *x) { return x->k && !x->alpha_is_zero; }

GMM_INLINE glass_status gmm_check_strides(const gmm_call *x)
{
    if (x->layout != GLASS_ROW_MAJOR && x->layout != GLASS_COL_MAJOR)
        return GLASS_BAD_LAYOUT;
    if (!gmm_is_transpose(x->trans_a) || !gmm_is_transpose(x->trans_b))
        return GLASS_BAD_TRANSPOSE;
    if (x->lda < (gmm_runs_by_row(x->layout, x->trans_a) ? x->k : x->m))
        return GLASS_BAD_LDA;
    if (x->ldb < (gmm_runs_by_row(x->layout, x->trans_b) ? x->n : x->k))
        return GLASS_BAD_LDB;
    return x->ldc < (x->layout == GLASS_ROW_MAJOR ? x->n : x->m) ? GLASS_BAD_LDC : GLASS_OK;
}

GMM_INLINE bool gmm_matrix_fits(size_t rows, size_t columns, bool by_row, size_t stride, size_t element_size)
{
    size_t lines = by_row ? rows : columns, length = by_row ? columns : rows, span;
    return !__builtin_mul_overflow(lines - 1, stride, &span) &&
           !__builtin_add_overflow(span, length, &span) && span <= PTRDIFF_MAX / element_size;
}

/* For a C that is not empty. */
GMM_INLINE bool gmm_matrices_fit(const gmm_call *x)
{
    /* Sizes this small cannot overflow. */
    if (__builtin_expect((x->m | x->n | x->k | x->lda | x->ldb | x->ldc) >> (4 * sizeof(size_t) - 3) == 0, 1))
        return true;
    const size_t size = x->type == GMM_TYPE_F64 ? 8 : 4;
    return gmm_matrix_fits(x->m, x->n, x->layout == GLASS_ROW_MAJOR, x->ldc, size) &&
           (!gmm_reads_inputs(x) ||
            (gmm_matrix_fits(x->m, x->k, gmm_runs_by_row(x->layout, x->trans_a), x->lda, size) &&
             gmm_matrix_fits(x->k, x->n, gmm_runs_by_row(x->layout, x->trans_b), x->ldb, size)));
}

/* A column-major product is the row-major one with A and B, and m and n, swapped. A stride along a size
 * of 1 is never used, so it counts as contiguous. */
GMM_INLINE gmm_problem gmm_as_row_major(const gmm_call *x, const void *a, const void *b, void *c)
{
    const bool swap = x->layout == GLASS_COL_MAJOR;
    const bool trans_a = (swap ? x->trans_b : x->trans_a) == GLASS_TRANS;
    const bool trans_b = (swap ? x->trans_a : x->trans_b) == GLASS_TRANS;
    const size_t lda = swap ? x->ldb : x->lda, ldb = swap ? x->lda : x->ldb;
    const size_t m = swap ? x->n : x->m, n = swap ? x->m : x->n;
    return (gmm_problem){.m = m,
                         .n = n,
                         .k = x->k,
                         .a = swap ? b : a,
                         .b = swap ? a : b,
                         .c = c,
                         .a_row = trans_a || m == 1 ? 1 : lda,
                         .a_column = trans_a && x->k != 1 ? lda : 1,
                         .b_row = trans_b || x->k == 1 ? 1 : ldb,
                         .b_column = trans_b && n != 1 ? ldb : 1,
                         .c_row = m == 1 ? 1 : x->ldc,
                         .c_column = 1,
                         .alpha = x->alpha,
                         .beta = x->beta};
}

#endif
