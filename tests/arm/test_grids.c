/* test_grids BACKEND: every grid of tiles at this streaming length, between guard pages.
 *
 * The planner gives small products to NEON, and large ones are slow to emulate. So this hands small ones to
 * the outer-product kernel itself. Whole plans then follow, in the least workspace. */
#include "gemm/backend.h"
#include "gemm/routes.h"
#include "support/routes.h"

#include <stdio.h>
#include <sys/prctl.h>

typedef void runner(const product *p, const gmm_problem *problem);

static gmm_scalar scalar_of(number_type type, double value)
{
    return type == F32   ? (gmm_scalar){.f32 = (float)value}
           : type == F64 ? (gmm_scalar){.f64 = value}
                         : (gmm_scalar){.i32 = (uint32_t)(int32_t)value};
}

static bool is_right(runner *run, const product *p, workbench *w)
{
    prepare_product(p, w);
    gmm_problem problem = problem_of(p);
    problem.a = w->a.data, problem.b = w->b.data, problem.c = w->c.data;
    problem.alpha = scalar_of(p->type, p->alpha), problem.beta = scalar_of(p->type, p->beta);
    run(p, &problem);
    return result_is_right(p, w);
}

static _Alignas(GMM_CACHE_LINE) char a_panels[1 << 19], b_panels[1 << 19];

static void run_packed(const product *p, const gmm_problem *problem)
{
    kernel_of(p->type)->outer->multiply(&(gmm_outer_block){problem, problem->n, a_panels, b_panels});
}

static void run_in_place(const product *p, const gmm_problem *problem)
{
    kernel_of(p->type)->outer->multiply(&(gmm_outer_block){problem, problem->n, a_panels, NULL});
}

static void run_on_the_stack(const product *p, const gmm_problem *problem)
{
    gmm_machine machine = gmm_current_machine();
    machine.threads = 1, machine.workspace_bytes = GMM_STACK_WORKSPACE;
    const gmm_plan plan = gmm_make_plan(problem, kernel_of(p->type), &machine);
    if (plan.route == GMM_ROUTE_OUTER && plan.workspace_bytes <= machine.workspace_bytes)
        gmm_run_plan(&plan, problem, kernel_of(p->type), &machine);
    else
        complain(p, "the plan takes route %d, and %zu bytes", plan.route, plan.workspace_bytes);
}

/* Consecutive variants differ in form, scalars and padding. int32 is random, so that every digit counts. */
static product variant(number_type type, extent size, size_t number)
{
    product p = plain_product(type, number % COLUMN_MAJOR, size);
    p.random = type == I32;
    if (number % 3)
        p.alpha = number % 3 == 1 ? 1 : -2, p.beta = 0;
    p.padding[number % 3] = number % 5;
    return p;
}

static bool grids_are_right(number_type type, workbench *w)
{
    /* In tiles. The last ones make the walk take a second grid. */
    static const size_t grids[][2] = {{1, 1}, {1, 2}, {1, 3}, {1, 4}, {2, 1},
                                      {2, 2}, {4, 1}, {3, 3}, {1, 6}, {6, 1}};
    const size_t lanes = outer_lanes(type), rounds = lanes <= 16 ? 4 : 1;
    size_t number = 0;
    for (size_t round = 0; round < rounds; round++, number++)
        for (size_t i = 0; i < COUNT_OF(grids); i++, number++) {
            const size_t short_by[] = {lanes - 1, 0, 1, lanes - 1, lanes / 2};
            const extent size = {grids[i][0] * lanes - short_by[number % 5],
                                 grids[i][1] * lanes - short_by[(number + 3) % 5], 17 + number % 7};
            product p = variant(type, size, number);
            if (!is_right(run_packed, &p, w))
                return false;
            p.form &= ~TRANSPOSE_B;
            if (!is_right(run_in_place, &p, w))
                return false;
        }
    return true;
}

/* Transposing takes k a tile at a time, and four tiles at a time. */
static bool depths_are_right(number_type type, workbench *w)
{
    const size_t lanes = outer_lanes(type);
    const size_t depths[] = {1, lanes, lanes + 1, 3 * lanes - 1, 4 * lanes - 1, 4 * lanes, 4 * lanes + 1};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const product p = variant(type, (extent){2, 3, depths[i]}, TRANSPOSE_B + COLUMN_MAJOR * i);
        if (!is_right(run_packed, &p, w))
            return false;
    }
    return true;
}

static bool fits_the_least_workspace(number_type type, workbench *w)
{
    const size_t beyond_a_grid = gmm_max(2 * outer_lanes(type) + 1, 61);
    const product p = variant(type, (extent){beyond_a_grid, beyond_a_grid, 9}, type);
    return is_right(run_on_the_stack, &p, w);
}

/* The workers are born with one length, and the caller then takes a shorter one. */
static bool survives_a_change_of_length(workbench *w)
{
    const product p = plain_product(F32, 0, (extent){131, 9, 131});
    glass_set_num_threads(2);
    return check_product(&p, w) && prctl(PR_SME_SET_VL, 16) >= 0 && check_product(&p, w);
}

int main(int argc, char **argv)
{
    if (argc != 2 || glass_set_backend(argv[1]) != GLASS_OK || !outer_lanes(F64)) {
        fputs("usage: test_grids sme|sme2, on a CPU that has it and F64F64\n", stderr);
        return 2;
    }
    workbench w = open_workbench(USUAL_CAPACITY);
    bool right = true;
    for (number_type type = F32; type < TYPE_COUNT; type++)
        right &=
            grids_are_right(type, &w) && depths_are_right(type, &w) && fits_the_least_workspace(type, &w);
    right &= survives_a_change_of_length(&w);
    close_workbench(&w);
    return !right;
}
