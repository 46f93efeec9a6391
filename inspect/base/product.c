/* Addresses the operands of a product, and hands it to libglassmm. */
#include "inspect/base/product.h"

static bool rows_are_contiguous(const product *p, glass_transpose transpose)
{
    return (p->layout == GLASS_ROW_MAJOR) == (transpose == GLASS_NO_TRANS);
}

static strides operand_strides(const product *p, glass_transpose transpose, size_t leading)
{
    return rows_are_contiguous(p, transpose) ? (strides){leading, 1} : (strides){1, leading};
}

strides product_a_strides(const product *p) { return operand_strides(p, p->trans_a, p->lda); }

strides product_b_strides(const product *p) { return operand_strides(p, p->trans_b, p->ldb); }

strides product_c_strides(const product *p) { return operand_strides(p, GLASS_NO_TRANS, p->ldc); }

static size_t dense_stride(const product *p, glass_transpose transpose, size_t rows, size_t columns)
{
    size_t length = rows_are_contiguous(p, transpose) ? columns : rows;
    return MAX(length, 1);
}

void product_set_dense_strides(product *p)
{
    p->lda = dense_stride(p, p->trans_a, p->size.m, p->size.k);
    p->ldb = dense_stride(p, p->trans_b, p->size.k, p->size.n);
    p->ldc = dense_stride(p, GLASS_NO_TRANS, p->size.m, p->size.n);
}

static glass_status call_library(const product *p)
{
    shape s = p->size;
    switch (p->type) {
    case ELEMENT_F32:
        return glass_gemm_f32(p->layout, p->trans_a, p->trans_b, s.m, s.n, s.k, (float)p->alpha, p->a, p->lda,
                              p->b, p->ldb, (float)p->beta, p->c, p->ldc);
    case ELEMENT_F64:
        return glass_gemm_f64(p->layout, p->trans_a, p->trans_b, s.m, s.n, s.k, p->alpha, p->a, p->lda, p->b,
                              p->ldb, p->beta, p->c, p->ldc);
    default:
        return glass_gemm_i32(p->layout, p->trans_a, p->trans_b, s.m, s.n, s.k, (int32_t)p->alpha, p->a,
                              p->lda, p->b, p->ldb, (int32_t)p->beta, p->c, p->ldc);
    }
}

bool product_run(const product *p, GError **error)
{
    glass_status status = call_library(p);
    if (status != GLASS_OK)
        return fail(error, "libglassmm refused the product: %s", glass_status_text(status));
    return true;
}
