/* Runs a glass_plan, once or over a batch. */
#include "gemm/routes.h"
#include "platform/platform.h"
#include "repeat/prepared.h"

/* These stand in for a kernel's tiles, and need neither of their last two arguments. */
#define RUNNER(name)                                                                    \
    static void name(const gmm_problem *problem, const void *a, const void *b, void *c, \
                     __attribute__((unused)) size_t last, __attribute__((unused)) size_t count)

GMM_INLINE gmm_problem on_matrices(const gmm_problem *problem, const void *a, const void *b, void *c)
{
    gmm_problem p = *problem;
    p.a = a, p.b = b, p.c = c;
    return p;
}

RUNNER(run_scaling)
{
    const glass_plan *plan = (const glass_plan *)problem;
    const gmm_problem p = on_matrices(problem, a, b, c);
    if (!plan->does_nothing)
        plan->kernel->scale(&p);
}

RUNNER(run_list)
{
    const gmm_call_list *list = &((const glass_plan *)problem)->list;
    const gmm_tiles_call *call = list->calls;
    for (; call < &list->calls[list->count - 1]; call++)
        gmm_call_tiles(call, problem, a, b, c);
    gmm_call_tiles(call, problem, a, b, c);
}

RUNNER(run_whole)
{
    const glass_plan *plan = (const glass_plan *)problem;
    gmm_problem p = on_matrices(problem, a, b, c);
    gmm_run_whole(&plan->plan, &p, plan->kernel);
}

RUNNER(run_routes)
{
    const glass_plan *plan = (const glass_plan *)problem;
    const gmm_problem p = on_matrices(problem, a, b, c);
    gmm_run_plan(&plan->plan, &p, plan->kernel, &plan->machine);
}

void gmm_choose_runner(glass_plan *plan)
{
    const gmm_plan *how = &plan->plan;
    plan->run = plan->only_scales ? run_scaling : how->whole ? run_whole : run_routes;
    if (plan->only_scales || how->route != GMM_ROUTE_DIRECT || how->flip || how->kc < plan->problem.k ||
        how->row_parts * how->column_parts > 1)
        return;
    plan->list.count = 0;
    plan->kernel->list_calls(&plan->problem, &plan->list);
    const gmm_tiles_call *first = plan->list.calls;
    if (plan->list.count <= GMM_MOST_CALLS)
        plan->run = plan->list.count == 1 ? first->tiles : run_list, plan->last = first->last,
        plan->count = first->count;
}

GMM_INLINE void run(const glass_plan *plan, const void *a, const void *b, void *c)
{
    if (__builtin_expect(plan->own_b != NULL, 0))
        b = plan->own_b;
    if (__builtin_expect(plan->swapped, 0))
        plan->run(&plan->problem, b, a, c, plan->last, plan->count);
    else
        plan->run(&plan->problem, a, b, c, plan->last, plan->count);
}

void glass_plan_run(const glass_plan *plan, const void *a, const void *b, void *c) { run(plan, a, b, c); }

typedef struct batch {
    const glass_plan *plan;
    size_t count, parts;
    const char *a, *b;
    char *c;
    size_t a_bytes, b_bytes, c_bytes; /* from one product to the next */
} batch;

/* An input that is not read may be null, and stays so. */
GMM_INLINE const char *input_at(const char *first, size_t offset) { return first ? first + offset : NULL; }

static void run_share(const void *context, size_t part)
{
    const batch x = *(const batch *)context;
    const size_t each = x.count / x.parts, extra = x.count % x.parts;
    const size_t first = part * each + gmm_min(part, extra), end = first + each + (part < extra);
    for (size_t i = first; i < end; i++)
        run(x.plan, input_at(x.a, i * x.a_bytes), input_at(x.b, i * x.b_bytes), x.c + i * x.c_bytes);
}

void glass_plan_run_batch(const glass_plan *plan, size_t count, const void *a, size_t stride_a, const void *b,
                          size_t stride_b, void *c, size_t stride_c)
{
    if (plan->does_nothing)
        return;
    const size_t size = plan->kernel->element_size;
    const size_t parts = gmm_batch_parts(&plan->plan, &plan->problem, count, plan->kernel, &plan->machine);
    batch work = {plan, count, parts, a, b, c, stride_a * size, stride_b * size, stride_c * size};
    if (parts == 1) {
        run_share(&work, 0);
        return;
    }
    glass_plan alone = *plan;
    alone.plan.row_parts = alone.plan.column_parts = 1;
    gmm_choose_runner(&alone);
    work.plan = &alone;
    gmm_parallel(run_share, &work, parts);
}
