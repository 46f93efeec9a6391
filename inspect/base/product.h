/* One GEMM call of any element type, as data: C = alpha * op(A) * op(B) + beta * C. */
#ifndef INSPECT_BASE_PRODUCT_H
#define INSPECT_BASE_PRODUCT_H

#include "inspect/base/element.h"
#include "inspect/base/shape.h"

#include <glassmm/glassmm.h>

typedef struct {
    element_type type;
    glass_layout layout;
    glass_transpose trans_a, trans_b;
    shape size;
    double alpha, beta; /* values that the element type can hold */
    const void *a, *b;
    void *c;
    size_t lda, ldb, ldc;
} product;

/* Logical element [i][j] of op(A), op(B) or C lies at index i * row + j * column. */
typedef struct {
    size_t row, column;
} strides;

strides product_a_strides(const product *p);
strides product_b_strides(const product *p);
strides product_c_strides(const product *p);

/* Sets lda, ldb and ldc for operands that are stored without padding. */
void product_set_dense_strides(product *p);

/* Runs the product on libglassmm, in this process. */
bool product_run(const product *p, GError **error);

#endif
