/* glass_gemm_f32 and glass_gemm_f64 behind one signature, so that code above them is written once. */
#ifndef GLASSMM_GEMM_REAL_H
#define GLASSMM_GEMM_REAL_H

#include <glassmm/glassmm.h>
#include <stdbool.h>

/* The value is the size of an element. */
typedef enum gmm_real { GMM_SINGLE = sizeof(float), GMM_DOUBLE = sizeof(double) } gmm_real;

/* A column-major C = alpha * op(A) * op(B) + beta * C. A double holds any float scalar exactly. */
static inline glass_status gmm_real_gemm(gmm_real type, bool transpose_a, bool transpose_b, size_t m,
                                         size_t n, size_t k, double alpha, const void *a, size_t lda,
                                         const void *b, size_t ldb, double beta, void *c, size_t ldc)
{
    glass_transpose op_a = transpose_a ? GLASS_TRANS : GLASS_NO_TRANS;
    glass_transpose op_b = transpose_b ? GLASS_TRANS : GLASS_NO_TRANS;
    if (type == GMM_DOUBLE)
        return glass_gemm_f64(GLASS_COL_MAJOR, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    return glass_gemm_f32(GLASS_COL_MAJOR, op_a, op_b, m, n, k, (float)alpha, a, lda, b, ldb, (float)beta, c,
                          ldc);
}

/* The address of an input's element. An input that is not read may be null, and stays so. */
static inline const void *gmm_real_at(gmm_real type, const void *input, size_t index)
{
    return input ? (const char *)input + index * type : NULL;
}

#endif
