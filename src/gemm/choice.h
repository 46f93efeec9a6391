/* The planner's first half: which kernel suits a product, and which way round. It is inline, because a small
 * product pays for every call. Costs are in cycles of a CPU that does one vector multiply-add in each. */
#ifndef GLASSMM_GEMM_CHOICE_H
#define GLASSMM_GEMM_CHOICE_H

#include "gemm/plan.h"

enum {
    GMM_L1_BYTES = 32 * 1024,
    GMM_NEAR_BYTES = 512 * 1024,
    GMM_STRIDED_STEPS = 64,
    GMM_THIN_ROWS = 24,       /* up to here, a pass over B to pack it costs more than it saves */
    GMM_DOT_ROWS = 48,        /* beyond this, transposing B is repaid */
    GMM_DEEP_STEPS = 24,      /* fewer overlap with the next call */
    GMM_STAGED_COLUMNS = 512, /* at most, so that the workspace holds enough rows to repay packing */
    GMM_FEW_TERMS = 32,       /* a plain loop is done before a choice is made */
    GMM_SMALL_COST = 4096,    /* below this, neither blocks nor threads pay */
#ifdef __aarch64__
    GMM_TINY_SIZE = 32 /* SME pays beyond */
#else
    GMM_TINY_SIZE = 64
#endif
};

typedef enum gmm_method { GMM_BY_TILES, GMM_BY_DEEP_TILE, GMM_BY_DOTS, GMM_BY_ELEMENTS } gmm_method;

typedef struct gmm_choice {
    gmm_method method;
    bool flip; /* computed as C^T = B^T * A^T */
    float cost;
} gmm_choice;

/* Tiles in place are best for it, and choosing would cost as much as running it. */
GMM_INLINE bool gmm_is_tiny(const gmm_problem *p)
{
    return p->b_column == 1 && (p->m | p->n | p->k) < GMM_TINY_SIZE &&
           (p->k <= 8 || (p->n >= 8 && (p->m > GMM_DEEP_SUMS || p->k < GMM_DEEP_STEPS)));
}

/* C^T = B^T * A^T. Field by field: a wider load of fields that were just stored would stall. */
GMM_INLINE gmm_problem gmm_flipped(const gmm_problem *p)
{
    return (gmm_problem){.m = p->n,
                         .n = p->m,
                         .k = p->k,
                         .a = p->b,
                         .b = p->a,
                         .c = p->c,
                         .a_row = p->b_column,
                         .a_column = p->b_row,
                         .b_row = p->a_column,
                         .b_column = p->a_row,
                         .c_row = p->c_column,
                         .c_column = p->c_row,
                         .alpha = p->alpha,
                         .beta = p->beta};
}

/* Signed, which converts in one instruction. */
GMM_INLINE float gmm_real_of(size_t count) { return (float)(ptrdiff_t)count; }

/* Units are powers of two, and a division would show. */
GMM_INLINE float gmm_units(size_t count, size_t unit)
{
    return gmm_real_of((count + unit - 1) >> __builtin_ctzl(unit));
}

GMM_INLINE float gmm_larger(float x, float y) { return x > y ? x : y; }

/* By squares, or by elements where either side is short. */
GMM_INLINE float gmm_transposing_cost(size_t rows, size_t columns, size_t lanes)
{
    if (gmm_min(rows, columns) <= lanes / 4)
        return 1.25F * gmm_real_of(rows) * gmm_real_of(columns) + 30;
    return 7 * gmm_real_of(lanes) * gmm_units(rows, lanes) * gmm_units(columns, lanes) + 30;
}

/* A tile that reads a transposed A in place uses a few bytes of a cache line for each step. That is harmless
 * while the lines stay in L1 for the tiles below, and either there are few of them or A is near and read
 * once. */
GMM_INLINE bool gmm_a_needs_packing(const gmm_problem *p, const gmm_kernel *kernel)
{
    const size_t step_bytes = p->a_column * kernel->element_size;
    if (p->a_column == 1 || p->m <= GMM_THIN_ROWS || p->k * step_bytes <= 2 * (size_t)GMM_L1_BYTES)
        return false;
    const bool shares_sets = step_bytes % 512 == 0, is_near = p->k * step_bytes <= GMM_NEAR_BYTES;
    return shares_sets || (p->k > GMM_STRIDED_STEPS &&
                           !(is_near && p->n <= kernel->columns && p->k <= 4 * (size_t)GMM_STRIDED_STEPS));
}

GMM_INLINE float gmm_tiles_cost(const gmm_problem *p, const gmm_kernel *kernel)
{
    const size_t lanes = kernel->lanes;
    const float rows = gmm_real_of(p->m), vectors = gmm_units(p->n, lanes);
    const float width =
        kernel->narrow_lanes ? gmm_larger(gmm_units(p->n, kernel->narrow_lanes) / 2, 0.75F) : vectors;
    float cost = gmm_larger(rows, 1.75F) * width * gmm_real_of(p->k) + 3 * rows * vectors;
    if (p->b_column != 1)
        cost += gmm_transposing_cost(p->n, p->k, lanes);
    if (gmm_a_needs_packing(p, kernel))
        cost += gmm_transposing_cost(p->m, p->k, lanes);
    if (p->c_column != 1)
        cost += gmm_real_of(p->n) * (2 * gmm_real_of(p->m / 4) + 1.25F * gmm_real_of(p->m % 4)) + 40;
    return cost;
}

GMM_INLINE float gmm_dots_cost(const gmm_problem *p, const gmm_kernel *kernel)
{
    const float rows = gmm_real_of(p->m), columns = 2 * gmm_units(p->n, 2);
    const float lane_sums = (p->c_column == 1 ? 2.5F : 3) * rows + 1;
    const float width = p->k <= kernel->narrow_lanes ? 0.65F : 1;
    const float cost = width * columns * ((1.1F * rows + 0.65F) * gmm_units(p->k, kernel->lanes) + lane_sums);
    return p->a_column == 1 ? cost : cost + gmm_transposing_cost(p->k, p->m, kernel->lanes);
}

GMM_INLINE float gmm_elements_cost(const gmm_problem *p)
{
    return gmm_real_of(p->m) * gmm_real_of(p->n) * (1.5F * gmm_real_of(p->k) + 1);
}

GMM_INLINE bool gmm_is_deep(const gmm_problem *p, const gmm_kernel *kernel)
{
    const size_t vectors = p->n > kernel->lanes ? 2 : 1;
    return p->b_column == 1 && p->k >= GMM_DEEP_STEPS && p->n <= 2 * kernel->lanes &&
           p->m * vectors <= GMM_DEEP_SUMS;
}

GMM_INLINE void gmm_consider(gmm_choice *best, gmm_method method, bool flip, float cost)
{
    if (cost < best->cost)
        *best = (gmm_choice){method, flip, cost};
}

/* A flipped C is staged in the workspace: a few rows of it, or with a `roomy` workspace a few columns. */
GMM_INLINE gmm_choice gmm_choose(const gmm_problem *p, const gmm_kernel *kernel, bool roomy)
{
    const gmm_problem f = gmm_flipped(p);
    gmm_choice best = {gmm_is_deep(p, kernel) ? GMM_BY_DEEP_TILE : GMM_BY_TILES, false,
                       gmm_tiles_cost(p, kernel)};
    if ((f.b_column == 1 && f.m <= GMM_THIN_ROWS) || (f.n <= GMM_STAGED_COLUMNS && roomy))
        gmm_consider(&best, gmm_is_deep(&f, kernel) ? GMM_BY_DEEP_TILE : GMM_BY_TILES, true,
                     gmm_tiles_cost(&f, kernel));
    if (p->b_row == 1 && p->m <= GMM_DOT_ROWS)
        gmm_consider(&best, GMM_BY_DOTS, false, gmm_dots_cost(p, kernel));
    if (f.b_row == 1 && f.m <= GMM_DOT_ROWS)
        gmm_consider(&best, GMM_BY_DOTS, true, gmm_dots_cost(&f, kernel));
    gmm_consider(&best, GMM_BY_ELEMENTS, p->m > p->n, gmm_elements_cost(p));
    return best;
}

/* The whole plan for a product that needs no blocks, no threads and no memory but the stack. False for
 * others. */
GMM_INLINE bool gmm_plan_small(gmm_plan *plan, const gmm_problem *given, const gmm_kernel *kernel)
{
    const bool few =
        (given->m | given->n | given->k) <= GMM_FEW_TERMS && given->m * given->n * given->k <= GMM_FEW_TERMS;
    const gmm_choice choice = few ? (gmm_choice){GMM_BY_ELEMENTS, false, 0} : gmm_choose(given, kernel, true);
    if (choice.cost >= GMM_SMALL_COST)
        return false;
    const gmm_problem p = choice.flip ? gmm_flipped(given) : *given;
    const size_t size = kernel->element_size, round = kernel->lanes - 1, width = (p.n + round) & ~round;
    *plan = (gmm_plan){.flip = choice.flip,
                       .whole = true,
                       .mc = p.m,
                       .nc = p.n,
                       .kc = p.k,
                       .row_parts = 1,
                       .column_parts = 1};
    if (choice.method == GMM_BY_ELEMENTS) {
        plan->route = GMM_ROUTE_ELEMENTS;
    } else if (choice.method == GMM_BY_DOTS) {
        plan->route = GMM_ROUTE_DOTS, plan->pack_a = p.a_column != 1, plan->a_stride = (p.k + round) & ~round;
        plan->workspace_bytes = plan->pack_a ? p.m * plan->a_stride * size : 0;
    } else {
        plan->route = choice.method == GMM_BY_DEEP_TILE ? GMM_ROUTE_DEEP
                      : p.b_column == 1                 ? GMM_ROUTE_DIRECT
                                                        : GMM_ROUTE_PACKED;
        plan->stage_c = p.c_column != 1, plan->c_stride = width;
        plan->c_offset = p.b_column == 1 ? 0 : p.k * width * size;
        plan->workspace_bytes = plan->c_offset + (plan->stage_c ? p.m * width * size : 0);
    }
    return plan->workspace_bytes <= GMM_STACK_WORKSPACE;
}

#endif
