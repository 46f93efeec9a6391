/* All that libglassmm_blas.so exports. Programs declare these through their usual cblas.h. */
#ifndef GLASSMM_BLAS_EXPORTS_H
#define GLASSMM_BLAS_EXPORTS_H

#include <glassmm/glassmm.h>

GLASS_API void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha,
                           const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);
GLASS_API void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                           const double *a, int lda, const double *b, int ldb, double beta, double *c,
                           int ldc);
GLASS_API void cblas_sgemv(int layout, int trans, int m, int n, float alpha, const float *a, int lda,
                           const float *x, int incx, float beta, float *y, int incy);
GLASS_API void cblas_dgemv(int layout, int trans, int m, int n, double alpha, const double *a, int lda,
                           const double *x, int incx, double beta, double *y, int incy);
GLASS_API void cblas_ssyrk(int layout, int uplo, int trans, int n, int k, float alpha, const float *a,
                           int lda, float beta, float *c, int ldc);
GLASS_API void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a,
                           int lda, double beta, double *c, int ldc);

/* Fortran also passes each string's length, last. C callers often omit it, so it is never read. */
GLASS_API void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
                      const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
                      const float *beta, float *c, const int *ldc);
GLASS_API void dgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
                      const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
                      const double *beta, double *c, const int *ldc);
GLASS_API void sgemv_(const char *trans, const int *m, const int *n, const float *alpha, const float *a,
                      const int *lda, const float *x, const int *incx, const float *beta, float *y,
                      const int *incy);
GLASS_API void dgemv_(const char *trans, const int *m, const int *n, const double *alpha, const double *a,
                      const int *lda, const double *x, const int *incx, const double *beta, double *y,
                      const int *incy);
GLASS_API void ssyrk_(const char *uplo, const char *trans, const int *n, const int *k, const float *alpha,
                      const float *a, const int *lda, const float *beta, float *c, const int *ldc);
GLASS_API void dsyrk_(const char *uplo, const char *trans, const int *n, const int *k, const double *alpha,
                      const double *a, const int *lda, const double *beta, double *c, const int *ldc);

#endif
