/* sweep_outer BACKEND BITS [--no-i32]: sweeps the outer-product route of an SME back end, with sizes scaled
 * to the streaming vector length and few enough for an emulator. Exit status 1: a wrong result, or a path not
 * reached. 2: bad usage, or this CPU's length is not BITS. */
#include "support/routes.h"
#include "support/sweeping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMS = COLUMN_MAJOR, DEEPEST = 2048 };

static bool takes_outer_route(const product *p) { return plan_of(p, 1).route == GMM_ROUTE_OUTER; }

/* Grows a size until the planner sends it this way, in steps that keep its edges: k by the inner loop's eight
 * steps, and if that does not help, the shorter side by four tiles. */
static product grown(number_type type, unsigned form, extent size)
{
    const size_t four_tiles = 4 * outer_lanes(type);
    product p = plain_product(type, form, (extent){size.m, size.n, DEEPEST});
    while (!takes_outer_route(&p) && gmm_min(p.size.m, p.size.n) < DEEPEST)
        *(p.size.m < p.size.n ? &p.size.m : &p.size.n) += four_tiles;
    for (p.size.k = size.k; !takes_outer_route(&p) && p.size.k < DEEPEST;)
        p.size.k += 8;
    return p;
}

static bool check_size(number_type type, unsigned form, extent size, workbench *w)
{
    const product p = grown(type, form, size);
    if (!takes_outer_route(&p))
        return complain(&p, "the outer route is not taken");
    return is_right_on_one_input((p.size.m + p.size.k) % 2 ? mirrored(p) : p, w);
}

/* Up to 5 x 5 tiles hold every grid, and 7 rows hold one after another. Each round has other transposes, so
 * that B is both packed and read in place. Along the way the last tile takes every height and every width,
 * and k every remainder of the inner loop. Long vectors, being slow, get fewer sizes. */
static bool sweep_grids(number_type type, workbench *w)
{
    enum { ACROSS = 5 };
    const size_t lanes = outer_lanes(type), down = lanes <= 16 ? 7 : 5, grids = down * ACROSS;
    const size_t count = lanes <= 16 ? FORMS * grids : gmm_max(2 * grids, lanes);
    for (size_t i = 0; i < count; i++) {
        const size_t grid = i % grids;
        const extent size = {grid % down * lanes + 1 + i * 5 % lanes,
                             grid / down * lanes + 1 + (i * 3 + i / lanes) % lanes, 8 + i % 9};
        if (!check_size(type, (i / grids + grid * TRANSPOSE_A) % FORMS, size, w))
            return false;
    }
    return true;
}

/* A lone row or column of tiles, whole, since above it may have been too thin for the route and so grown. */
static bool sweep_lines(number_type type, workbench *w)
{
    const size_t lanes = outer_lanes(type);
    for (size_t length = lanes; length <= 4 * lanes; length += lanes)
        if (!check_size(type, 0, (extent){lanes, length, 9}, w) ||
            !check_size(type, TRANSPOSE_B, (extent){lanes, length, 9}, w) ||
            !check_size(type, 0, (extent){length, lanes, 9}, w))
            return false;
    return true;
}

/* A transposition passes through four tiles side by side: k ends in each of them, and in a second round. */
static bool sweep_depths(number_type type, workbench *w)
{
    enum { TILES = 5 };
    const size_t lanes = outer_lanes(type);
    for (size_t i = 0; i < (size_t)TILES * FORMS; i++) {
        const size_t k = i / FORMS * lanes + 1 + i * 7 % lanes;
        if (!check_size(type, i % FORMS, (extent){lanes + 1, lanes + 2, k}, w))
            return false;
    }
    return true;
}

typedef bool plan_trait(const gmm_plan *plan, const extent *size);

static bool cuts_every_size(const gmm_plan *plan, const extent *size)
{
    return plan->mc < size->m && plan->nc < size->n && plan->kc < size->k;
}

static bool shares_rows(const gmm_plan *plan, const extent *size)
{
    return plan->row_parts > 1 && size->m % plan->row_unit;
}

static bool shares_columns(const gmm_plan *plan, const extent *size)
{
    return plan->column_parts > 1 && size->n % plan->column_unit;
}

/* Checks the first size of the ladder whose plan has the trait, with each pair of transposes. */
static bool sweep_trait(number_type type, size_t threads, plan_trait *trait, workbench *w)
{
    glass_set_num_threads(threads);
    for (unsigned form = 0; form < FORMS; form++) {
        product p;
        gmm_plan plan;
        size_t rung = 0;
        do {
            if (!candidate_size(rung)) {
                fprintf(stderr, "%s %s: no size of the ladder is cut as wanted on %zu threads\n",
                        glass_get_backend(), type_name(type), threads);
                return false;
            }
            p = plain_product(type, form, *candidate_size(rung++));
            plan = plan_of(&p, threads);
        } while (plan.route != GMM_ROUTE_OUTER || !trait(&plan, &p.size));
        if (!is_right_on_one_input(p, w))
            return false;
    }
    return true;
}

static bool sweep_type(number_type type, workbench *w)
{
    glass_set_num_threads(1);
    pretended_workspace_bytes = 0;
    if (!sweep_grids(type, w) || !sweep_lines(type, w) || !sweep_depths(type, w) ||
        !sweep_trait(type, 3, shares_rows, w) || !sweep_trait(type, 3, shares_columns, w))
        return false;
    pretended_workspace_bytes = GMM_STACK_WORKSPACE;
    return sweep_trait(type, 1, cuts_every_size, w);
}

int main(int argc, char **argv)
{
    /* Enough that no depth above is cut short. */
    pretended_l2_bytes = 1 << 20;
    const bool no_i32 = argc == 4 && strcmp(argv[3], "--no-i32") == 0;
    if (argc != 3 + no_i32 || glass_set_backend(argv[1]) != GLASS_OK ||
        outer_lanes(F32) * 32 != strtoul(argv[2], NULL, 10)) {
        fputs("usage: sweep_outer sme|sme2 BITS [--no-i32], on a CPU with that back end and vector length\n",
              stderr);
        return 2;
    }
    workbench w = open_workbench(USUAL_CAPACITY);
    bool right = true;
    for (number_type type = F32; type < TYPE_COUNT && right; type++)
        right = (no_i32 && type == I32) || sweep_type(type, &w);
    close_workbench(&w);
    return !conclude_sweep(right);
}
