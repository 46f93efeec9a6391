/* Searches a ladder of sizes with the planner, so that tests follow when a threshold moves. */
#include "support/routes.h"

#include "gemm/call.h"
#include "gemm/choice.h"

#include <stdio.h>
#include <stdlib.h>

const gmm_kernel *kernel_of(number_type type)
{
    return gmm_current_backend()->kernels[type == F32   ? GMM_TYPE_F32
                                          : type == F64 ? GMM_TYPE_F64
                                                        : GMM_TYPE_I32];
}

size_t outer_lanes(number_type type)
{
    const gmm_machine machine = gmm_current_machine();
    return gmm_outer_lanes(kernel_of(type), &machine);
}

bool must_reach(number_type type, gmm_route route)
{
    return (route == GMM_ROUTE_OUTER) == (outer_lanes(type) > 0);
}

product mirrored(product p)
{
    product mirror = p;
    mirror.form = (~p.form & COLUMN_MAJOR) | (p.form & TRANSPOSE_A ? TRANSPOSE_B : 0) |
                  (p.form & TRANSPOSE_B ? TRANSPOSE_A : 0);
    mirror.size = (extent){p.size.n, p.size.m, p.size.k};
    mirror.padding[0] = p.padding[1];
    mirror.padding[1] = p.padding[0];
    return mirror;
}

gmm_problem problem_of(const product *p)
{
    const bool by_columns = p->form & COLUMN_MAJOR;
    const bool transpose_a = p->form & TRANSPOSE_A, transpose_b = p->form & TRANSPOSE_B;
    const extent size = p->size;
    const gmm_call call = {.layout = by_columns ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR,
                           .trans_a = transpose_a ? GLASS_TRANS : GLASS_NO_TRANS,
                           .trans_b = transpose_b ? GLASS_TRANS : GLASS_NO_TRANS,
                           .m = size.m,
                           .n = size.n,
                           .k = size.k,
                           .lda = (by_columns != transpose_a ? size.m : size.k) + p->padding[0],
                           .ldb = (by_columns != transpose_b ? size.k : size.n) + p->padding[1],
                           .ldc = (by_columns ? size.m : size.n) + p->padding[2]};
    return gmm_as_row_major(&call, NULL, NULL, NULL);
}

gmm_plan plan_of(const product *p, size_t threads)
{
    const gmm_problem problem = problem_of(p);
    gmm_machine machine = gmm_current_machine();
    machine.threads = threads;
    return gmm_make_plan(&problem, kernel_of(p->type), &machine);
}

/* Filling and comparing an element takes about as long as eight terms of the plain loop. */
static size_t cost_of(const extent *x)
{
    return x->m * x->n * x->k + 8 * (x->m * x->k + x->k * x->n + x->m * x->n);
}

static int by_cost(const void *first, const void *second)
{
    const extent *x = first, *y = second;
    if (cost_of(x) != cost_of(y))
        return cost_of(x) < cost_of(y) ? -1 : 1;
    return x->m != y->m ? (x->m < y->m ? -1 : 1) : (x->n > y->n) - (x->n < y->n);
}

const extent *candidate_size(size_t index)
{
    /* Every product has edges. None is 1, which makes a transposed operand an ordinary one. */
    static const size_t steps[] = {2, 3, 11, 27, 53, 77, 151, 301, 601, 1201, 4501};
    enum { STEPS = COUNT_OF(steps), MOST_COST = 4 << 20 };
    static extent sizes[STEPS * STEPS * STEPS];
    static size_t count;
    if (!count) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            sizes[count] = (extent){steps[i % STEPS], steps[i / STEPS % STEPS], steps[i / STEPS / STEPS]};
            count += cost_of(&sizes[count]) <= MOST_COST;
        }
        qsort(sizes, count, sizeof *sizes, by_cost);
    }
    return index < count ? &sizes[index] : NULL;
}

/* Equal for row-major products that run the same branches. */
static unsigned kind_of(const product *p, size_t threads)
{
    const gmm_problem problem = problem_of(p);
    const gmm_plan plan = plan_of(p, threads);
    const bool traits[] = {p->form & TRANSPOSE_A,
                           p->form & TRANSPOSE_B,
                           gmm_is_tiny(&problem),
                           plan.whole,
                           plan.prefetch,
                           plan.flip,
                           plan.pack_a,
                           plan.stage_c,
                           plan.b_in_place,
                           plan.integers != NULL,
                           plan.workspace_bytes > GMM_STACK_WORKSPACE,
                           plan.nc < (plan.flip ? p->size.m : p->size.n),
                           plan.kc < p->size.k,
                           plan.row_parts > 1,
                           plan.column_parts > 1};
    unsigned kind = plan.route;
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        kind = kind << 1 | traits[i];
    return kind;
}

path_list *find_paths(number_type type, size_t threads)
{
    path_list *list = allocate(1, sizeof *list);
    unsigned kinds[MOST_PATHS];
    for (size_t i = 0; candidate_size(i); i++)
        for (unsigned form = 0; form < COLUMN_MAJOR; form++) {
            const product p = plain_product(type, form, *candidate_size(i));
            const unsigned kind = kind_of(&p, threads);
            size_t known = 0;
            while (known < list->count && kinds[known] != kind)
                known++;
            if (known < list->count)
                continue;
            if (list->count == MOST_PATHS)
                abort();
            kinds[known] = kind;
            list->products[list->count++] = (known + type) % 2 ? mirrored(p) : p;
        }
    return list;
}

/* With several threads, a route counts only where they share the product. Two of them are for less work. */
static bool reaches_every_route(const path_list *list, size_t threads)
{
    bool reached[GMM_ROUTE_COUNT] = {[GMM_ROUTE_DEEP] = threads > 1, [GMM_ROUTE_ELEMENTS] = threads > 1};
    for (size_t i = 0; i < list->count; i++) {
        const gmm_plan plan = plan_of(&list->products[i], threads);
        reached[plan.route] |= threads == 1 || plan.row_parts * plan.column_parts > 1;
    }
    for (int route = 0; route < GMM_ROUTE_COUNT; route++)
        if (!reached[route] && must_reach(list->products[0].type, route)) {
            fprintf(stderr, "%s %s: no size of the ladder takes route %d on %zu threads\n",
                    glass_get_backend(), type_name(list->products[0].type), route, threads);
            return false;
        }
    return true;
}

bool holds_on_this_backend(size_t threads, product_check *check)
{
    workbench w = open_workbench(USUAL_CAPACITY);
    bool holds = true;
    for (number_type type = F32; type < TYPE_COUNT && holds; type++) {
        path_list *list = find_paths(type, threads);
        holds = reaches_every_route(list, threads);
        for (size_t i = 0; i < list->count && holds; i++) {
            glass_set_num_threads(threads);
            holds = check(list->products[i], &w);
        }
        free(list);
    }
    close_workbench(&w);
    return holds;
}

bool holds_on_every_route(size_t threads, product_check *check)
{
    bool holds = true;
    for (size_t backend = 0; next_backend(&backend);)
        holds &= holds_on_this_backend(threads, check);
    return holds;
}
