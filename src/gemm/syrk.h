/* The product of a matrix with its own transpose, computed for one triangle only. */
#ifndef GLASSMM_GEMM_SYRK_H
#define GLASSMM_GEMM_SYRK_H

#include "gemm/real.h"

/* Column-major C = alpha * op(A) * op(A)^T + beta * C, where C is n x n and op(A) is n x k. */
typedef struct gmm_syrk_problem {
    gmm_real type;
    bool upper, transpose;
    size_t n, k, lda, ldc;
    double alpha, beta;
    const void *a;
    void *c;
} gmm_syrk_problem;

/* Neither reads nor writes the other triangle. The caller has checked lda and ldc. */
glass_status gmm_syrk(const gmm_syrk_problem *p);

#endif
