/* The loops around the kernels. They see elements only as bytes, so one copy serves every type and ISA. */
#include "gemm/routes.h"
#include "gemm/choice.h"
#include "platform/platform.h"

typedef struct range {
    size_t first, count;
} range;

static range block_at(size_t first, size_t most, size_t size)
{
    return (range){first, gmm_min(most, size - first)};
}

static gmm_problem rows_of(gmm_problem p, range rows, const gmm_kernel *kernel)
{
    p.m = rows.count;
    p.a = (const char *)p.a + rows.first * p.a_row * kernel->element_size;
    p.c = (char *)p.c + rows.first * p.c_row * kernel->element_size;
    return p;
}

static gmm_problem columns_of(gmm_problem p, range columns, const gmm_kernel *kernel)
{
    p.n = columns.count;
    p.b = (const char *)p.b + columns.first * p.b_column * kernel->element_size;
    p.c = (char *)p.c + columns.first * p.c_column * kernel->element_size;
    return p;
}

/* Every block of terms after the first adds to what is in C. */
static gmm_problem terms_of(gmm_problem p, range terms, const gmm_kernel *kernel)
{
    p.k = terms.count;
    p.a = (const char *)p.a + terms.first * p.a_column * kernel->element_size;
    p.b = (const char *)p.b + terms.first * p.b_row * kernel->element_size;
    if (terms.first)
        p.beta = kernel->one;
    return p;
}

GMM_INLINE void use_packed_a(gmm_problem *p, const gmm_plan *plan, const gmm_kernel *kernel, char *workspace)
{
    kernel->pack_a(workspace + plan->a_offset, plan->a_stride, p);
    p->a = workspace + plan->a_offset;
    p->a_row = plan->a_stride;
    p->a_column = 1;
}

GMM_INLINE void use_packed_b(gmm_problem *p, const gmm_kernel *kernel, char *workspace)
{
    kernel->pack_b(workspace, p);
    p->b = workspace, p->b_column = p->k;
}

GMM_INLINE void use_staged_c(gmm_problem *p, const gmm_plan *plan, const gmm_kernel *kernel, char *workspace)
{
    p->c = workspace + plan->c_offset, p->c_row = plan->c_stride, p->c_column = 1;
    p->alpha = kernel->one, p->beta = kernel->zero;
}

static void run_packed(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel, char *workspace)
{
    for (size_t k = 0; k < p->k; k += plan->kc) {
        gmm_problem slab = terms_of(*p, block_at(k, plan->kc, p->k), kernel);
        if (plan->pack_a)
            use_packed_a(&slab, plan, kernel, workspace);
        for (size_t j = 0; j < p->n; j += plan->nc) {
            gmm_problem block = columns_of(slab, block_at(j, plan->nc, p->n), kernel);
            if (!plan->b_is_packed)
                use_packed_b(&block, kernel, workspace);
            if (plan->integers)
                plan->integers(&block, workspace + plan->scratch_offset);
            else
                kernel->multiply_packed(&block);
        }
    }
}

/* B stays where it lies. */
static void run_in_place(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                         char *workspace)
{
    for (size_t k = 0; k < p->k; k += plan->kc) {
        gmm_problem block = terms_of(*p, block_at(k, plan->kc, p->k), kernel);
        if (plan->pack_a)
            use_packed_a(&block, plan, kernel, workspace);
        if (plan->route == GMM_ROUTE_DOTS)
            kernel->dots(&block, plan->prefetch);
        else if (plan->route == GMM_ROUTE_ELEMENTS)
            kernel->multiply_elements(&block);
        else if (plan->route == GMM_ROUTE_DEEP)
            kernel->multiply_deep(&block);
        else
            (plan->prefetch ? kernel->multiply_streaming : kernel->multiply)(&block);
    }
}

static void run_outer(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel, char *workspace)
{
    for (size_t k = 0; k < p->k; k += plan->kc) {
        const gmm_problem slab = terms_of(*p, block_at(k, plan->kc, p->k), kernel);
        kernel->outer->multiply(&(gmm_outer_block){&slab, plan->nc, workspace + plan->a_offset,
                                                   plan->b_in_place ? NULL : workspace});
    }
}

static void run_block(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel, char *workspace)
{
    gmm_problem block = *p;
    if (plan->stage_c)
        use_staged_c(&block, plan, kernel, workspace);
    if (plan->route == GMM_ROUTE_OUTER)
        run_outer(plan, &block, kernel, workspace);
    else
        (plan->route == GMM_ROUTE_PACKED ? run_packed : run_in_place)(plan, &block, kernel, workspace);
    if (plan->stage_c)
        kernel->merge(p, block.c, block.c_row);
}

static void run_route(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel, char *workspace)
{
    /* These routes cut the columns inside the loop over k, so that a packed A serves them all. */
    const size_t width = plan->route == GMM_ROUTE_PACKED || plan->route == GMM_ROUTE_OUTER ? p->n : plan->nc;
    for (size_t i = 0; i < p->m; i += plan->mc) {
        const gmm_problem band = rows_of(*p, block_at(i, plan->mc, p->m), kernel);
        for (size_t j = 0; j < p->n; j += width) {
            const gmm_problem block = columns_of(band, block_at(j, width, p->n), kernel);
            run_block(plan, &block, kernel, workspace);
        }
    }
}

GMM_NOINLINE void run_on_stack(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel)
{
    _Alignas(GMM_CACHE_LINE) char workspace[GMM_STACK_WORKSPACE];
    run_route(plan, p, kernel, workspace);
}

/* What run_block does with a small product's plan, without its loops and copies. */
GMM_INLINE void run_whole(const gmm_plan *plan, gmm_problem *p, const gmm_kernel *kernel)
{
    _Alignas(GMM_CACHE_LINE) char workspace[GMM_STACK_WORKSPACE];
    if (plan->flip)
        *p = gmm_flipped(p);
    if (plan->route == GMM_ROUTE_ELEMENTS) {
        kernel->multiply_elements(p);
        return;
    }
    if (plan->route == GMM_ROUTE_DOTS) {
        if (plan->pack_a)
            use_packed_a(p, plan, kernel, workspace);
        kernel->dots(p, false);
        return;
    }
    const gmm_problem result = {
        .c = p->c, .c_row = p->c_row, .c_column = p->c_column, .alpha = p->alpha, .beta = p->beta};
    if (plan->stage_c)
        use_staged_c(p, plan, kernel, workspace);
    if (plan->route == GMM_ROUTE_PACKED) {
        use_packed_b(p, kernel, workspace);
        kernel->multiply_packed(p);
    } else {
        (plan->route == GMM_ROUTE_DEEP ? kernel->multiply_deep : kernel->multiply)(p);
    }
    if (plan->stage_c) {
        p->c = result.c, p->c_row = result.c_row, p->c_column = result.c_column;
        p->alpha = result.alpha, p->beta = result.beta;
        kernel->merge(p, workspace + plan->c_offset, plan->c_stride);
    }
}

void gmm_run_whole(const gmm_plan *plan, gmm_problem *p, const gmm_kernel *kernel)
{
    run_whole(plan, p, kernel);
}

bool gmm_run_small(gmm_problem *p, const gmm_kernel *kernel)
{
    gmm_plan plan;
    if (!gmm_plan_small(&plan, p, kernel))
        return false;
    run_whole(&plan, p, kernel);
    return true;
}

/* By value and side by side: a worker pays for each cache line that it fetches from the caller. */
typedef struct shared_work {
    gmm_problem problem;
    gmm_plan plan;
    const gmm_kernel *kernel;
    const gmm_machine *machine;
} shared_work;

static void run_without_workspace(const shared_work *work, const gmm_problem *part)
{
    if (work->plan.b_is_packed) {
        gmm_plan in_place = work->plan;
        in_place.pack_a = false, in_place.integers = NULL;
        run_on_stack(&in_place, part, work->kernel);
        return;
    }
    gmm_machine frugal = *work->machine;
    frugal.threads = 1, frugal.workspace_bytes = GMM_STACK_WORKSPACE;
    if (frugal.streaming_bytes)
        frugal.streaming_bytes = gmm_cpu_streaming_bytes();
    const gmm_problem upright = work->plan.flip ? gmm_flipped(part) : *part;
    const gmm_plan plan = gmm_make_plan(&upright, work->kernel, &frugal);
    const gmm_problem oriented = plan.flip ? gmm_flipped(&upright) : upright;
    run_on_stack(&plan, &oriented, work->kernel);
}

static range share_of(size_t size, size_t unit, size_t part, size_t parts)
{
    size_t units = gmm_divide_up(size, unit), each = units / parts, extra = units % parts;
    return block_at((part * each + gmm_min(part, extra)) * unit, (each + (part < extra)) * unit, size);
}

static void run_part(const void *context, size_t index)
{
    const shared_work *work = context;
    const gmm_plan *plan = &work->plan;
    const gmm_kernel *kernel = work->kernel;
    gmm_problem part = work->problem;
    if (plan->row_parts > 1)
        part = rows_of(part, share_of(part.m, plan->row_unit, index / plan->column_parts, plan->row_parts),
                       kernel);
    if (plan->column_parts > 1)
        part = columns_of(part,
                          share_of(part.n, plan->column_unit, index % plan->column_parts, plan->column_parts),
                          kernel);
    /* A worker keeps the vector length that it was born with, and the caller may have changed its own. */
    if (plan->route == GMM_ROUTE_OUTER && gmm_cpu_streaming_bytes() != work->machine->streaming_bytes) {
        run_without_workspace(work, &part);
        return;
    }
    if (plan->workspace_bytes <= GMM_STACK_WORKSPACE) {
        run_on_stack(plan, &part, kernel);
        return;
    }
    void *workspace = gmm_workspace_acquire(index);
    if (!workspace) {
        run_without_workspace(work, &part);
        return;
    }
    run_route(plan, &part, kernel, workspace);
    gmm_workspace_release(index, workspace);
}

void gmm_run_plan(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                  const gmm_machine *machine)
{
    const shared_work work = {plan->flip ? gmm_flipped(p) : *p, *plan, kernel, machine};
    size_t parts = plan->row_parts * plan->column_parts;
    if (parts == 1)
        run_part(&work, 0);
    else
        gmm_parallel(run_part, &work, parts);
}
