/* sweep [--quick] [BACKEND...]: multiplies every partial tile on every route, between guard pages.
 *
 * By default it takes every back end that this CPU runs. --quick, for emulators, takes every height and every
 * width of a tile, but not every pair, and one input for each size. Exit status 1: a wrong result, or a route
 * not reached. 2: bad usage.
 */
#include "gemm/choice.h"
#include "support/routes.h"
#include "support/sweeping.h"

#include <stdio.h>
#include <string.h>

static bool quick;
static product_check *check_size = is_right_on_any_input;

/* The sizes from `first` on: `span` of them along m, n and k. */
typedef struct box {
    product first;
    extent span;
} box;

static size_t volume(const box *b) { return b->span.m * b->span.n; }

/* Each pair of m and n has one k, and neighbours differ in it. */
static product member(const box *b, size_t index)
{
    const size_t i = index / b->span.n, j = index % b->span.n;
    const extent from = b->first.size;
    return plain_product(b->first.type, b->first.form,
                         (extent){from.m + i, from.n + j, from.k + (i + j) % b->span.k});
}

static bool sweep_box(const box *b, workbench *w)
{
    const size_t shorter = gmm_min(b->span.m, b->span.n);
    for (size_t index = 0; index < volume(b); index++) {
        const size_t i = index / b->span.n, j = index % b->span.n;
        if (quick && i % shorter != j % shorter)
            continue;
        const product p = member(b, index);
        if (!check_size((i + j / 2) % 2 ? mirrored(p) : p, w))
            return false;
    }
    return true;
}

static extent tile_of(number_type type, gmm_route route)
{
    const gmm_kernel *kernel = kernel_of(type);
    if (route == GMM_ROUTE_OUTER)
        return (extent){outer_lanes(type), outer_lanes(type), 2 * (size_t)GMM_PANEL_STEPS};
    if (route == GMM_ROUTE_DOTS)
        return (extent){gmm_min(kernel->dot_rows, kernel->lanes - 1), kernel->dot_columns, kernel->lanes};
    return (extent){gmm_max(kernel->rows, kernel->narrow_rows), kernel->columns, kernel->lanes};
}

static bool takes_only(const box *b, gmm_route route, bool flip)
{
    for (size_t index = 0; index < volume(b); index++) {
        const product p = member(b, index);
        const gmm_plan plan = plan_of(&p, 1);
        if (plan.route != route || plan.flip != flip)
            return false;
    }
    return true;
}

/* Finds a tile's worth of neighbouring sizes that all take the route. */
static bool find_box(box *b, number_type type, unsigned form, gmm_route route, bool flip)
{
    const extent tile = tile_of(type, route);
    b->span = flip ? (extent){tile.n, tile.m, tile.k} : tile;
    for (size_t i = 0; candidate_size(i); i++) {
        b->first = plain_product(type, form, *candidate_size(i));
        /* With short vectors, dot products are chosen only for fewer rows than fill one. */
        if (route == GMM_ROUTE_DOTS)
            *(flip ? &b->first.size.n : &b->first.size.m) = 1;
        if (takes_only(b, route, flip))
            return true;
    }
    return false;
}

static bool sweep_route(number_type type, gmm_route route, workbench *w)
{
    bool reached = false;
    for (unsigned form = 0; form < COLUMN_MAJOR; form++)
        for (int flip = 0; flip < 2; flip++) {
            box b;
            if (!find_box(&b, type, form, route, flip))
                continue;
            if (!sweep_box(&b, w))
                return false;
            reached = true;
        }
    if (!reached)
        fprintf(stderr, "%s %s: no sizes cover the partial tiles of route %d\n", glass_get_backend(),
                type_name(type), route);
    return reached;
}

/* Too few sizes take this route to fill a box. */
static bool sweep_deep_tiles(number_type type, workbench *w)
{
    const size_t lanes = kernel_of(type)->lanes;
    const box b = {plain_product(type, 0, (extent){1, 1, GMM_DEEP_STEPS}), {GMM_DEEP_SUMS, 2 * lanes, 4}};
    return sweep_box(&b, w);
}

static bool sweep_kernel(number_type type, workbench *w)
{
    const extent tile = tile_of(type, GMM_ROUTE_DIRECT);
    bool right = true;
    /* From 1x1x1 to just past two tiles, by whichever route. */
    for (unsigned form = 0; form < COLUMN_MAJOR && right; form++) {
        const box smallest = {plain_product(type, form, (extent){1, 1, 1}),
                              {2 * tile.m + 1, 2 * tile.n + 1, 2 * tile.k + 1}};
        right = sweep_box(&smallest, w);
    }
    /* Those sizes took in the plain loop, which has no tiles. */
    for (gmm_route route = 0; route < GMM_ROUTE_COUNT && right; route++)
        if (must_reach(type, route) && route != GMM_ROUTE_ELEMENTS)
            right = route == GMM_ROUTE_DEEP ? sweep_deep_tiles(type, w) : sweep_route(type, route, w);
    return right;
}

static bool sweep_backend(void)
{
    workbench w = open_workbench(USUAL_CAPACITY);
    bool right = true;
    glass_set_num_threads(1);
    for (number_type type = F32; type < TYPE_COUNT && right; type++)
        right = sweep_kernel(type, &w);
    close_workbench(&w);
    return conclude_sweep(right && (quick || holds_on_this_backend(1, check_size)) &&
                          holds_on_this_backend(4, check_size));
}

int main(int argc, char **argv)
{
    quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    if (quick)
        check_size = is_right_on_one_input;
    const int first = 1 + quick;
    for (int i = first; i < argc; i++) {
        const glass_status status = glass_backend_status(argv[i]);
        if (status != GLASS_OK) {
            fprintf(stderr, "sweep: %s: %s\nusage: sweep [--quick] [BACKEND...]\n", argv[i],
                    glass_status_text(status));
            return 2;
        }
    }
    bool right = true;
    for (int i = first; i < argc; i++)
        right &= glass_set_backend(argv[i]) == GLASS_OK && sweep_backend();
    for (size_t backend = 0; first == argc && next_backend(&backend);)
        right &= sweep_backend();
    return !right;
}
