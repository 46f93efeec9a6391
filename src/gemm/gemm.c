/* The entry points: check the arguments, turn layout and transposes into strides, and run the plan. */
#include "gemm/call.h"
#include "gemm/choice.h"
#include "gemm/routes.h"
#include "platform/platform.h"

#include <glassmm/glassmm.h>

static void log_plan(gmm_type type, bool swapped, const gmm_problem *p, const gmm_backend *backend,
                     const gmm_plan *plan)
{
    static const char *const types[GMM_TYPE_COUNT] = {"f32", "f64", "i32"};
    static const char *const routes[GMM_ROUTE_COUNT] = {
        [GMM_ROUTE_DIRECT] = "direct (packing would not pay)",
        [GMM_ROUTE_PACKED] = "packed (one operand is reused or transposed)",
        [GMM_ROUTE_THIN] = "thin (one operand is read once)",
        [GMM_ROUTE_DOTS] = "thin, as dot products (one operand is read once, along k)",
        [GMM_ROUTE_OUTER] = "outer products (large enough to pay for streaming mode)",
        [GMM_ROUTE_DEEP] = "deep (one small tile, whose sums take turns along k)"};
    const size_t threads = plan->row_parts * plan->column_parts;
    gmm_log("glassmm: %s %zux%zux%zu on %s (%s), %s, blocks of %zux%zux%zu, %zu thread%s\n", types[type],
            swapped ? p->n : p->m, swapped ? p->m : p->n, p->k, backend->name, gmm_backend_reason(),
            routes[plan->route], swapped != plan->flip ? plan->nc : plan->mc,
            swapped != plan->flip ? plan->mc : plan->nc, plan->kc, threads, threads == 1 ? "" : "s");
}

GMM_NOINLINE void plan_and_run(gmm_type type, bool swapped, const gmm_problem *p)
{
    const gmm_backend *backend = gmm_current_backend();
    const gmm_machine machine = gmm_current_machine();
    const gmm_plan plan = gmm_make_plan(p, backend->kernels[type], &machine);
    if (gmm_is_verbose())
        log_plan(type, swapped, p, backend, &plan);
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
