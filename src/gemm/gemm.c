/* The entry points: check the arguments, turn layout and transposes into strides, and run the plan. */
#include "gemm/backend.h"
#include "gemm/routes.h"
#include "platform/platform.h"

#include <glassmm/glassmm.h>

typedef struct call {
    gmm_type type;
    glass_layout layout;
    glass_transpose trans_a, trans_b;
    size_t m, n, k, lda, ldb, ldc;
    const void *a, *b;
    void *c;
    gmm_scalar alpha, beta;
    bool alpha_is_zero, beta_is_one;
} call;

GMM_INLINE bool is_transpose(glass_transpose value)
{
    return value == GLASS_NO_TRANS || value == GLASS_TRANS;
}

/* Whether the rows of op(X) are contiguous. */
GMM_INLINE bool runs_by_row(glass_layout layout, glass_transpose trans)
{
    return (layout == GLASS_ROW_MAJOR) == (trans == GLASS_NO_TRANS);
}

static bool fits(size_t rows, size_t columns, bool by_row, size_t stride, size_t element_size)
{
    size_t lines = by_row ? rows : columns, length = by_row ? columns : rows, extent;
    return !__builtin_mul_overflow(lines - 1, stride, &extent) &&
           !__builtin_add_overflow(extent, length, &extent) && extent <= PTRDIFF_MAX / element_size;
}

GMM_INLINE glass_status check_arguments(const call *x)
{
    if (x->layout != GLASS_ROW_MAJOR && x->layout != GLASS_COL_MAJOR)
        return GLASS_BAD_LAYOUT;
    if (!is_transpose(x->trans_a) || !is_transpose(x->trans_b))
        return GLASS_BAD_TRANSPOSE;
    const bool a_by_row = runs_by_row(x->layout, x->trans_a), b_by_row = runs_by_row(x->layout, x->trans_b);
    const bool c_by_row = x->layout == GLASS_ROW_MAJOR;
    if (x->lda < (a_by_row ? x->k : x->m))
        return GLASS_BAD_LDA;
    if (x->ldb < (b_by_row ? x->n : x->k))
        return GLASS_BAD_LDB;
    if (x->ldc < (c_by_row ? x->n : x->m))
        return GLASS_BAD_LDC;
    if (!x->m || !x->n)
        return GLASS_OK;
    const bool reads_inputs = x->k && !x->alpha_is_zero;
    if (!x->c || (reads_inputs && (!x->a || !x->b)))
        return GLASS_NULL_POINTER;
    /* Sizes this small cannot overflow. */
    if (__builtin_expect((x->m | x->n | x->k | x->lda | x->ldb | x->ldc) >> (4 * sizeof(size_t) - 3) == 0, 1))
        return GLASS_OK;
    const size_t size = x->type == GMM_TYPE_F64 ? 8 : 4;
    bool inputs_fit = !reads_inputs ||
                      (fits(x->m, x->k, a_by_row, x->lda, size) && fits(x->k, x->n, b_by_row, x->ldb, size));
    return inputs_fit && fits(x->m, x->n, c_by_row, x->ldc, size) ? GLASS_OK : GLASS_TOO_LARGE;
}

/* A column-major product is the row-major one with A and B, and m and n, swapped. */
GMM_INLINE gmm_problem as_row_major(const call *x)
{
    const bool swap = x->layout == GLASS_COL_MAJOR;
    const bool trans_a = (swap ? x->trans_b : x->trans_a) == GLASS_TRANS;
    const bool trans_b = (swap ? x->trans_a : x->trans_b) == GLASS_TRANS;
    const size_t lda = swap ? x->ldb : x->lda, ldb = swap ? x->lda : x->ldb;
    return (gmm_problem){.m = swap ? x->n : x->m,
                         .n = swap ? x->m : x->n,
                         .k = x->k,
                         .a = swap ? x->b : x->a,
                         .b = swap ? x->a : x->b,
                         .c = x->c,
                         .a_row = trans_a ? 1 : lda,
                         .a_column = trans_a ? lda : 1,
                         .b_row = trans_b ? 1 : ldb,
                         .b_column = trans_b ? ldb : 1,
                         .c_row = x->ldc,
                         .c_column = 1,
                         .alpha = x->alpha,
                         .beta = x->beta};
}

static void log_plan(gmm_type type, bool swapped, const gmm_problem *p, const gmm_backend *backend,
                     const gmm_plan *plan)
{
    static const char *const types[GMM_TYPE_COUNT] = {"f32", "f64", "i32"};
    static const char *const routes[GMM_ROUTE_COUNT] = {
        [GMM_ROUTE_DIRECT] = "direct (packing would not pay)",
        [GMM_ROUTE_PACKED] = "packed (one operand is reused or transposed)",
        [GMM_ROUTE_THIN] = "thin (one operand is read once)",
        [GMM_ROUTE_DOTS] = "thin, as dot products (one operand is read once, along k)",
        [GMM_ROUTE_OUTER] = "outer products (large enough to pay for streaming mode)"};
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

GMM_INLINE glass_status gemm(const call *x)
{
    glass_status status = check_arguments(x);
    if (status != GLASS_OK || !x->m || !x->n)
        return status;
    gmm_problem p = as_row_major(x);
    const gmm_backend *backend = atomic_load_explicit(&gmm_quiet_backend, memory_order_relaxed);
    if (__builtin_expect(!x->k || x->alpha_is_zero, 0)) {
        if (!x->beta_is_one)
            gmm_current_backend()->kernels[x->type]->scale(&p);
    } else if (backend && gmm_is_tiny(&p)) {
        backend->kernels[x->type]->multiply(&p);
    } else {
        plan_and_run(x->type, x->layout == GLASS_COL_MAJOR, &p);
    }
    return GLASS_OK;
}

glass_status glass_gemm_f32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, float alpha, const float *a, size_t lda, const float *b,
                            size_t ldb, float beta, float *c, size_t ldc)
{
    return gemm(&(call){GMM_TYPE_F32,
                        layout,
                        trans_a,
                        trans_b,
                        m,
                        n,
                        k,
                        lda,
                        ldb,
                        ldc,
                        a,
                        b,
                        c,
                        {.f32 = alpha},
                        {.f32 = beta},
                        alpha == 0,
                        beta == 1});
}

glass_status glass_gemm_f64(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, double alpha, const double *a, size_t lda, const double *b,
                            size_t ldb, double beta, double *c, size_t ldc)
{
    return gemm(&(call){GMM_TYPE_F64,
                        layout,
                        trans_a,
                        trans_b,
                        m,
                        n,
                        k,
                        lda,
                        ldb,
                        ldc,
                        a,
                        b,
                        c,
                        {.f64 = alpha},
                        {.f64 = beta},
                        alpha == 0,
                        beta == 1});
}

glass_status glass_gemm_i32(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                            size_t n, size_t k, int32_t alpha, const int32_t *a, size_t lda, const int32_t *b,
                            size_t ldb, int32_t beta, int32_t *c, size_t ldc)
{
    return gemm(&(call){GMM_TYPE_I32,
                        layout,
                        trans_a,
                        trans_b,
                        m,
                        n,
                        k,
                        lda,
                        ldb,
                        ldc,
                        a,
                        b,
                        c,
                        {.i32 = (uint32_t)alpha},
                        {.i32 = (uint32_t)beta},
                        alpha == 0,
                        beta == 1});
}
