/* The entry points: check the arguments, turn layout and transposes into strides, and run the plan. */
#include "gemm/call.h"
#include "gemm/choice.h"
#include "gemm/routes.h"
#include "platform/platform.h"

#include <glassmm/glassmm.h>

GMM_NOINLINE void plan_and_run(gmm_type type, bool swapped, const gmm_problem *p)
{
    const gmm_backend *backend = gmm_current_backend();
    const gmm_machine machine = gmm_current_machine();
    const gmm_plan plan = gmm_make_plan(p, backend->kernels[type], &machine);
    gmm_log_plan(type, swapped, p, &plan);
    gmm_run_plan(&plan, p, backend->kernels[type], &machine);
}

GMM_INLINE glass_status gemm(const gmm_call *x, const void *a, const void *b, void *c)
{
    const glass_status status = gmm_check_strides(x);
    if (__builtin_expect(status != GLASS_OK || !x->m || !x->n, 0))
        return status;
    if (__builtin_expect(!c || ((!a || !b) && gmm_reads_inputs(x)), 0))
        return GLASS_NULL_POINTER;
    if (!gmm_matrices_fit(x))
        return GLASS_TOO_LARGE;
    gmm_problem p = gmm_as_row_major(x, a, b, c);
    const gmm_backend *backend = atomic_load_explicit(&gmm_quiet_backend, memory_order_relaxed);
    if (__builtin_expect(!gmm_reads_inputs(x), 0)) {
        if (!x->beta_is_one)
            gmm_current_backend()->kernels[x->type]->scale(&p);
    } else if (backend && gmm_is_tiny(&p)) {
        backend->kernels[x->type]->multiply(&p);
    } else if (!backend || !gmm_run_small(&p, backend->kernels[x->type])) {
        plan_and_run(x->type, x->layout == GLASS_COL_MAJOR, &p);
    }
    return GLASS_OK;
}

glass_status glass_gemm_f32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, float alpha, const float *a, size_t lda, const float *b,
                            size_t ldb, float beta, float *c, size_t ldc)
{
    return gemm(GMM_CALL(GMM_TYPE_F32, gmm_f32), a, b, c);
}

glass_status glass_gemm_f64(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, double alpha, const double *a, size_t lda, const double *b,
                            size_t ldb, double beta, double *c, size_t ldc)
{
    return gemm(GMM_CALL(GMM_TYPE_F64, gmm_f64), a, b, c);
}

glass_status glass_gemm_i32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, int32_t alpha, const int32_t *a, size_t lda, const int32_t *b,
                            size_t ldb, int32_t beta, int32_t *c, size_t ldc)
{
    return gemm(GMM_CALL(GMM_TYPE_I32, gmm_i32), a, b, c);
}
