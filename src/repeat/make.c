/* Makes a glass_plan, and its copy of B. */
#include "gemm/call.h"
#include "repeat/prepared.h"

#include <stdlib.h>
#include <string.h>

static glass_status make(glass_plan **made, const gmm_call *x)
{
    if (!made)
        return GLASS_NULL_POINTER;
    *made = NULL;
    const glass_status status = gmm_check_strides(x);
    const bool is_empty = !x->m || !x->n;
    if (status != GLASS_OK)
        return status;
    if (!is_empty && !gmm_matrices_fit(x))
        return GLASS_TOO_LARGE;
    glass_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return GLASS_NO_MEMORY;
    plan->problem = plan->given = gmm_as_row_major(x, NULL, NULL, NULL);
    plan->swapped = x->layout == GLASS_COL_MAJOR;
    plan->kernel = gmm_current_backend()->kernels[x->type];
    plan->machine = gmm_current_machine();
    plan->only_scales = is_empty || !gmm_reads_inputs(x);
    plan->does_nothing = is_empty || (plan->only_scales && x->beta_is_one);
    if (!plan->only_scales) {
        plan->plan = gmm_make_plan(&plan->problem, plan->kernel, &plan->machine);
        gmm_log_plan(x->type, plan->swapped, &plan->problem, &plan->plan);
    }
    gmm_choose_runner(plan);
    *made = plan;
    return GLASS_OK;
}

glass_status glass_plan_f32(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                            glass_transpose trans_b, size_t m, size_t n, size_t k, float alpha, size_t lda,
                            size_t ldb, float beta, size_t ldc)
{
    return make(plan, GMM_CALL(GMM_TYPE_F32, gmm_f32));
}

glass_status glass_plan_f64(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                            glass_transpose trans_b, size_t m, size_t n, size_t k, double alpha, size_t lda,
                            size_t ldb, double beta, size_t ldc)
{
    return make(plan, GMM_CALL(GMM_TYPE_F64, gmm_f64));
}

glass_status glass_plan_i32(glass_plan **plan, glass_layout layout, glass_transpose trans_a,
                            glass_transpose trans_b, size_t m, size_t n, size_t k, int32_t alpha, size_t lda,
                            size_t ldb, int32_t beta, size_t ldc)
{
    return make(plan, GMM_CALL(GMM_TYPE_I32, gmm_i32));
}

void glass_plan_free(glass_plan *plan)
{
    if (plan)
        free(plan->own_b);
    free(plan);
}

/* Every B of one plan has the same size, so the memory of an earlier one serves. */
static bool find_room(glass_plan *plan, size_t lines, size_t stride)
{
    size_t bytes;
    if (!plan->own_b && !__builtin_mul_overflow(lines, stride * plan->kernel->element_size, &bytes) &&
        bytes <= PTRDIFF_MAX)
        plan->own_b = aligned_alloc(GMM_CACHE_LINE, gmm_round_up(bytes, GMM_CACHE_LINE));
    return plan->own_b != NULL;
}

/* Makes `length` elements contiguous in each of `lines`, whose strides in `from` are given. Updates those. */
static bool copy_lines(glass_plan *plan, const char *from, size_t lines, size_t *between, size_t length,
                       size_t *along)
{
    const size_t size = plan->kernel->element_size, lanes = plan->kernel->lanes;
    const size_t stride = length < lanes ? length : gmm_round_up(length, lanes);
    if (!find_room(plan, lines, stride))
        return false;
    for (size_t line = 0; line < lines; line++)
        for (size_t i = 0; i < length; i++)
            memcpy((char *)plan->own_b + (line * stride + i) * size,
                   from + (line * *between + i * *along) * size, size);
    *between = stride, *along = 1;
    return true;
}

static bool copy_panels(glass_plan *plan, const char *b, gmm_problem *p, size_t kc)
{
    const gmm_kernel *kernel = plan->kernel;
    const size_t size = kernel->element_size, width = gmm_round_up(p->n, kernel->lanes);
    if (!find_room(plan, gmm_round_up(p->k, kc), width))
        return false;
    for (size_t k = 0; k < p->k; k += kc) {
        for (size_t j = 0; j < p->n; j += kernel->columns) {
            gmm_problem panel = *p;
            panel.k = gmm_min(p->k - k, kc), panel.n = gmm_min(p->n - j, kernel->columns);
            panel.b = b + (k * p->b_row + j * p->b_column) * size;
            kernel->pack_b((char *)plan->own_b + (k * width + j * kc) * size, &panel);
        }
    }
    p->b_row = width, p->b_column = kc;
    return true;
}

glass_status glass_plan_pack_b(glass_plan *plan, const void *b)
{
    if (!plan || (!b && !plan->only_scales))
        return GLASS_NULL_POINTER;
    if (plan->only_scales)
        return GLASS_OK;
    gmm_problem p = plan->given;
    gmm_plan chosen;
    const gmm_keeping keeping = gmm_plan_keeping(&chosen, &p, plan->kernel, &plan->machine);
    const bool in_panels = !plan->swapped && keeping == GMM_KEEP_PANELS;
    const bool copied = in_panels                  ? copy_panels(plan, b, &p, chosen.kc)
                        : plan->swapped            ? copy_lines(plan, b, p.m, &p.a_row, p.k, &p.a_column)
                        : keeping == GMM_KEEP_ROWS ? copy_lines(plan, b, p.k, &p.b_row, p.n, &p.b_column)
                                                   : copy_lines(plan, b, p.n, &p.b_column, p.k, &p.b_row);
    if (!copied)
        return GLASS_NO_MEMORY;
    plan->problem = p;
    plan->plan = in_panels ? chosen : gmm_make_plan(&p, plan->kernel, &plan->machine);
    gmm_choose_runner(plan);
    return GLASS_OK;
}
