/* For repeated work: a product that is checked and planned once, and then run with neither. */
#ifndef GLASSMM_PLAN_H
#define GLASSMM_PLAN_H

#include <glassmm/glassmm.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glass_plan glass_plan;

/* The arguments are glass_gemm's, less the matrices. The plan keeps the back end and the number of threads
 * that are in force now. With any status but GLASS_OK, *plan is null. */
GLASS_API glass_status glass_plan_f32(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                                      glass_transpose trans_b, size_t m, size_t n, size_t k, float alpha,
                                      size_t lda, size_t ldb, float beta, size_t ldc);
GLASS_API glass_status glass_plan_f64(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                                      glass_transpose trans_b, size_t m, size_t n, size_t k, double alpha,
                                      size_t lda, size_t ldb, double beta, size_t ldc);
GLASS_API glass_status glass_plan_i32(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                                      glass_transpose trans_b, size_t m, size_t n, size_t k, int32_t alpha,
                                      size_t lda, size_t ldb, int32_t beta, size_t ldc);

/* Gives the plan its own copy of B, in the order in which the kernels read it. From then on runs ignore their
 * `b`. Call it again when B changes, but not while the plan runs. */
GLASS_API glass_status glass_plan_pack_b(glass_plan *plan, const void *b);

/* Checks nothing. Any number of threads may run one plan at once. */
GLASS_API void glass_plan_run(const glass_plan *plan, const void *a, const void *b, void *c);

/* Product i takes a + i * stride_a, and so on, counted in elements. A stride of 0 shares an input. No two Cs
 * may overlap. Threads take whole products where there are enough. */
GLASS_API void glass_plan_run_batch(const glass_plan *plan, size_t count, const void *a, size_t stride_a,
                                    const void *b, size_t stride_b, void *c, size_t stride_c);

/* Takes null too. */
GLASS_API void glass_plan_free(glass_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
