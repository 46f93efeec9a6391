/* gemm, gemv and syrk in the form that both interfaces reduce to: column-major, with decoded options.
 *
 * Each returns 0, or the position in the Fortran routine of the first bad size, stride or increment. */
#ifndef GLASSMM_BLAS_ROUTINES_H
#define GLASSMM_BLAS_ROUTINES_H

#include "gemm/real.h"

int gmm_blas_gemm(gmm_real type, bool transpose_a, bool transpose_b, int m, int n, int k, double alpha,
                  const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc);
int gmm_blas_gemv(gmm_real type, bool transpose, int m, int n, double alpha, const void *a, int lda,
                  const void *x, int incx, double beta, void *y, int incy);
int gmm_blas_syrk(gmm_real type, bool upper, bool transpose, int n, int k, double alpha, const void *a,
                  int lda, double beta, void *c, int ldc);

#endif
