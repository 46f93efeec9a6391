/* libglassmm: matrix multiplication. Every function may be called from any thread at any time. */
#ifndef GLASSMM_GLASSMM_H
#define GLASSMM_GLASSMM_H

#include <stddef.h>
#include <stdint.h>

#ifndef GLASS_API
#define GLASS_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values are CBLAS's. */
typedef enum glass_layout { GLASS_ROW_MAJOR = 101, GLASS_COL_MAJOR = 102 } glass_layout;
typedef enum glass_transpose { GLASS_NO_TRANS = 111, GLASS_TRANS = 112 } glass_transpose;

/* With any status but GLASS_OK, nothing was changed. */
typedef enum glass_status {
    GLASS_OK = 0,
    GLASS_BAD_LAYOUT = 1,
    GLASS_BAD_TRANSPOSE = 2,
    GLASS_BAD_LDA = 3,
    GLASS_BAD_LDB = 4,
    GLASS_BAD_LDC = 5,
    GLASS_NULL_POINTER = 6,
    GLASS_TOO_LARGE = 7,
    GLASS_UNKNOWN_BACKEND = 8,
    GLASS_UNAVAILABLE_BACKEND = 9,
    /* From <glassmm/opencl.h> only. */
    GLASS_NO_OPENCL = 10,
    GLASS_OPENCL_FAILED = 11,
    GLASS_BUFFER_TOO_SMALL = 12,
    GLASS_BAD_BUFFER = 13,
    GLASS_UNSUPPORTED_TYPE = 14,
    GLASS_BAD_TUNING = 15,
    /* From <glassmm/plan.h> only. */
    GLASS_NO_MEMORY = 16
} glass_status;

/* C = alpha * op(A) * op(B) + beta * C, where C is m x n and op(A) is m x k.
 *
 * lda, ldb and ldc count the elements from one stored row (in column-major, column) to the next.
 * With beta = 0, C is not read. With alpha = 0 or k = 0, A and B are not read and may be null.
 * C must not overlap A or B. Unless memory has run out, the result is the same, bit for bit, on any
 * number of threads. */
GLASS_API glass_status glass_gemm_f32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b,
                                      size_t m, size_t n, size_t k, float alpha, const float *a, size_t lda,
                                      const float *b, size_t ldb, float beta, float *c, size_t ldc);
GLASS_API glass_status glass_gemm_f64(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b,
                                      size_t m, size_t n, size_t k, double alpha, const double *a, size_t lda,
                                      const double *b, size_t ldb, double beta, double *c, size_t ldc);
/* Wraps modulo 2^32. */
GLASS_API glass_status glass_gemm_i32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b,
                                      size_t m, size_t n, size_t k, int32_t alpha, const int32_t *a,
                                      size_t lda, const int32_t *b, size_t ldb, int32_t beta, int32_t *c,
                                      size_t ldc);

/* A sentence that names the cause. Never null. */
GLASS_API const char *glass_status_text(glass_status status);

/* "major.minor.patch" */
GLASS_API const char *glass_version(void);

/* The back ends in this build, slowest first; null past the last. */
GLASS_API const char *glass_backend_name(size_t index);

/* GLASS_OK if this build has the back end and this CPU can run it. */
GLASS_API glass_status glass_backend_status(const char *name);

/* The back end in use: GLASSMM_BACKEND, else the fastest that this CPU can run. */
GLASS_API const char *glass_get_backend(void);

/* Chooses the back end for the whole process. Null restores the default. */
GLASS_API glass_status glass_set_backend(const char *name);

/* The most threads that one product uses: GLASSMM_NUM_THREADS, else OMP_NUM_THREADS, else the CPUs that
 * affinity and the cgroup quota allow. */
GLASS_API size_t glass_get_num_threads(void);

/* Sets that limit for the whole process, up to 256. Zero restores the default. */
GLASS_API void glass_set_num_threads(size_t count);

#ifdef __cplusplus
}
#endif

#endif
