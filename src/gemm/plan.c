/* Every threshold of the library. Costs are in vector multiply-adds. */
#include "gemm/plan.h"

enum {
    L1_BYTES = 32 * 1024,
    ROOMY_WORKSPACE = 2 << 20,  /* enough for a block of each of A, B and C */
    DEPTH_BYTES = 2048,         /* of a row of A in one block: long enough to hide loading and storing C */
    LONG_DEPTH_BYTES = 16384,   /* where the other operand is narrow enough to stay in L2 all the same */
    THIN_ROWS = 24,             /* up to here, a pass over B to pack it costs more than it saves */
    THIN_STREAMS = 16,          /* rows of B read at once: what hardware prefetchers can follow */
    DOT_ROWS = 48,              /* beyond this, transposing B is repaid */
    TRANSPOSE_COST = 8,         /* for each vector */
    LANE_SUM_COST = 6,          /* for each element of C */
    STAGING_COST = 12,          /* for each vector of C that is transposed into place */
    STAGED_ROWS = 1536,         /* enough to repay packing B again, and few enough to stay near */
    STAGED_COLUMNS = 512,       /* at most, so that the workspace holds enough rows to repay packing */
    WORK_PER_THREAD = 6 * 1024, /* about two microseconds, several times what handing it over costs */
    STREAMING_COST = 3          /* for each vector of an operand, which tells in thin products */
};

/* For the outer route. These are estimates: no SME hardware has timed them. */
enum {
    OUTER_LEAST_SIZE = 8, /* thinner, nearly all of a tile is idle or stored at once */
    OUTER_LEAST_TERMS =
        32 * 32 * 32, /* NEON does as many in about the time of packing and two mode switches */
    OUTER_SPEEDUP = 16,
    OUTER_DEPTH = 1024
};

gmm_problem gmm_flipped(const gmm_problem *p)
{
    gmm_problem f = *p;
    f.m = p->n, f.n = p->m;
    f.a = p->b, f.a_row = p->b_column, f.a_column = p->b_row;
    f.b = p->a, f.b_row = p->a_column, f.b_column = p->a_row;
    f.c_row = p->c_column, f.c_column = p->c_row;
    return f;
}

/* Lanes are a power of two, and a division would show in small products. */
static double vectors(size_t elements, const gmm_kernel *kernel)
{
    return (double)(ptrdiff_t)((elements + kernel->lanes - 1) >> __builtin_ctzl(kernel->lanes));
}

/* A tile that reads a transposed A in place uses a few bytes of each cache line, and a page for each step. */
static bool a_needs_packing(const gmm_problem *p, const gmm_kernel *kernel)
{
    return p->a_column != 1 && p->m > THIN_ROWS &&
           p->k * p->a_column * kernel->element_size > 2 * (size_t)L1_BYTES;
}

static double tiles_cost(const gmm_problem *p, const gmm_kernel *kernel)
{
    const double across = vectors(p->n, kernel), down = vectors(p->m, kernel);
    double step = ((double)gmm_max(p->m, 2) + (p->b_column == 1 ? 0 : TRANSPOSE_COST)) * across;
    if (a_needs_packing(p, kernel))
        step += TRANSPOSE_COST * down;
    return step * (double)p->k +
           (p->c_column == 1 ? 0 : STAGING_COST * down * across * (double)kernel->lanes);
}

static double dots_cost(const gmm_problem *p, const gmm_kernel *kernel)
{
    double packing = p->a_column == 1 ? 0 : TRANSPOSE_COST * vectors(p->m, kernel) * (double)p->k;
    double columns = (double)gmm_max(p->n, kernel->dot_columns);
    return (double)p->m * columns *
               ((p->m > 2 * kernel->dot_rows ? 1.5 : 1.125) * vectors(p->k, kernel) + LANE_SUM_COST) +
           packing;
}

static bool dots_can_run(const gmm_problem *p) { return p->b_row == 1 && p->m <= DOT_ROWS; }

static gmm_route route_by_tiles(const gmm_problem *p, const gmm_kernel *kernel, const gmm_machine *machine)
{
    if (p->b_column != 1)
        return GMM_ROUTE_PACKED;
    size_t b_bytes = p->k * p->n * kernel->element_size;
    if (p->m <= THIN_ROWS)
        return b_bytes > machine->l2_bytes / 2 && p->n > kernel->columns ? GMM_ROUTE_THIN : GMM_ROUTE_DIRECT;
    if (p->b_row <= kernel->columns && p->a_column == 1 && p->m <= 4 * (size_t)THIN_ROWS)
        return GMM_ROUTE_DIRECT; /* B is as good as a panel already */
    /* The direct route walks A and C once for each strip of columns. */
    bool all_in_l2 = (p->m * (p->k + p->n)) * kernel->element_size + b_bytes <= machine->l2_bytes / 2;
    return all_in_l2 && (b_bytes <= L1_BYTES || p->m <= 2 * (size_t)THIN_ROWS) ? GMM_ROUTE_DIRECT
                                                                               : GMM_ROUTE_PACKED;
}

/* A flipped C is staged in the workspace, unless it is a contiguous vector. */
static bool flipped_tiles_can_run(const gmm_problem *flipped, const gmm_machine *machine)
{
    bool thin = flipped->b_column == 1 && flipped->m <= THIN_ROWS;
    return thin || (flipped->n <= STAGED_COLUMNS && machine->workspace_bytes >= ROOMY_WORKSPACE);
}

static bool outer_pays(const gmm_problem *p)
{
    return gmm_min(gmm_min(p->m, p->n), p->k) >= OUTER_LEAST_SIZE &&
           (double)p->m * (double)p->n * (double)p->k >= OUTER_LEAST_TERMS;
}

static void choose_route(gmm_plan *plan, const gmm_problem *p, const gmm_problem *flipped,
                         const gmm_kernel *kernel, const gmm_machine *machine)
{
    plan->route = route_by_tiles(p, kernel, machine);
    double best = tiles_cost(p, kernel);
    if (flipped_tiles_can_run(flipped, machine) && tiles_cost(flipped, kernel) < best) {
        bool thin = flipped->b_column == 1 && flipped->m <= THIN_ROWS;
        plan->route = thin ? GMM_ROUTE_THIN : GMM_ROUTE_PACKED;
        plan->flip = true, best = tiles_cost(flipped, kernel);
    }
    if (dots_can_run(p) && dots_cost(p, kernel) < best)
        plan->route = GMM_ROUTE_DOTS, plan->flip = false, best = dots_cost(p, kernel);
    if (dots_can_run(flipped) && flipped->m < p->m && dots_cost(flipped, kernel) < best)
        plan->route = GMM_ROUTE_DOTS, plan->flip = true;
}

/* The size of equal blocks, in whole units and at most `most`, that cover `size`. */
static size_t even_block(size_t size, size_t most, size_t unit)
{
    if (size <= most)
        return size;
    most = gmm_max(most / unit, 1) * unit;
    return gmm_round_up(gmm_divide_up(size, gmm_divide_up(size, most)), unit);
}

/* An odd number of cache lines, so that the rows of a tile fall into different sets. */
static size_t packed_stride(size_t kc, size_t element_size)
{
    return (gmm_divide_up(kc * element_size, GMM_CACHE_LINE) | 1) * GMM_CACHE_LINE / element_size;
}

/* What the panels leave of the workspace goes to as many rows of the packed A and the staged C as fit. */
static void band_packed(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                        const gmm_machine *machine)
{
    const size_t size = kernel->element_size;
    plan->pack_a = a_needs_packing(p, kernel) && machine->workspace_bytes >= ROOMY_WORKSPACE;
    plan->stage_c = p->c_column != 1;
    plan->a_stride = plan->pack_a ? packed_stride(plan->kc, size) : 0;
    plan->c_stride = plan->stage_c ? packed_stride(p->n, size) : 0;
    if (plan->pack_a || plan->stage_c) {
        size_t room =
            (machine->workspace_bytes - plan->a_offset) / ((plan->a_stride + plan->c_stride) * size);
        plan->mc =
            even_block(p->m, plan->stage_c ? gmm_min(room, STAGED_ROWS) : room, kernel->rows * kernel->lanes);
    }
    plan->c_offset = plan->a_offset + plan->mc * plan->a_stride * size;
    plan->workspace_bytes = plan->c_offset + plan->mc * plan->c_stride * size;
}

static void block_packed(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                         const gmm_machine *machine)
{
    const size_t size = kernel->element_size, width = (size_t)vectors(p->n, kernel) * kernel->lanes;
    const size_t budget =
        gmm_min(machine->l2_bytes / 2, gmm_max(machine->workspace_bytes / 4, GMM_STACK_WORKSPACE));
    plan->a_offset = width * p->k * size;
    if (plan->a_offset > gmm_min(budget, L1_BYTES)) {
        size_t depth = gmm_min(gmm_max(DEPTH_BYTES / size, budget / (width * size)), LONG_DEPTH_BYTES / size);
        if (p->a_column != 1)
            depth = DEPTH_BYTES / size;
        depth = gmm_min(depth, budget / (gmm_min(width, kernel->columns) * size));
        plan->kc = even_block(p->k, depth, kernel->lanes);
        size_t part_width = gmm_divide_up(gmm_divide_up(p->n, plan->column_unit), plan->column_parts);
        part_width = gmm_min(part_width * plan->column_unit, width);
        plan->nc = even_block(part_width, budget / (plan->kc * size), kernel->columns);
        plan->a_offset = plan->nc * plan->kc * size;
    }
    plan->a_offset = gmm_round_up(plan->a_offset, GMM_CACHE_LINE);
    band_packed(plan, p, kernel, machine);
}

static void block_thin(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                       const gmm_machine *machine)
{
    const size_t size = kernel->element_size;
    bool streams = p->k * p->n * size > machine->l2_bytes / 2 && p->n > kernel->columns;
    /* Rows that lie a multiple of 2 KB apart compete for the eight ways of one L1 set. */
    bool aliased = p->b_row * size % 2048 == 0 && p->m <= kernel->rows;
    plan->kc = even_block(p->k, !streams ? DEPTH_BYTES / size : aliased ? THIN_STREAMS / 2 : THIN_STREAMS, 1);
    plan->stage_c = p->c_column != 1;
    /* C is read and written at every step of kc, so its block must stay near. */
    size_t c_bytes = gmm_min(machine->l2_bytes / 4, machine->workspace_bytes);
    plan->nc = even_block(p->n, c_bytes / (p->m * size), kernel->columns);
    plan->c_stride = plan->nc;
    plan->workspace_bytes = plan->stage_c ? p->m * plan->nc * size : 0;
}

static void block_dots(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                       const gmm_machine *machine)
{
    const size_t size = kernel->element_size;
    plan->pack_a = p->a_column != 1;
    size_t a_bytes = gmm_min(machine->l2_bytes / 4, plan->pack_a ? machine->workspace_bytes : SIZE_MAX);
    size_t row_bytes = gmm_min(a_bytes / p->m - 2 * (size_t)GMM_CACHE_LINE, LONG_DEPTH_BYTES);
    plan->kc = even_block(p->k, row_bytes / size, kernel->lanes);
    if (plan->pack_a) {
        plan->a_stride = packed_stride(plan->kc, size);
        plan->workspace_bytes = p->m * plan->a_stride * size;
    }
}

/* A strip of B, four vectors wide at least where that fits, stays in L2 while all the packed A passes it.
 * Even the stack holds two panels of each operand, at the longest vectors and with four passes. */
static void block_outer(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                        const gmm_machine *machine)
{
    const size_t size = kernel->element_size, passes = kernel->outer->passes;
    const size_t lanes = machine->streaming_bytes / size, pair_bytes = 2 * machine->streaming_bytes;
    const size_t b_budget = gmm_min(machine->l2_bytes, machine->workspace_bytes) / 2;
    const size_t depth =
        gmm_min(b_budget / (2 * pair_bytes), machine->workspace_bytes / 2 / (passes * pair_bytes));
    plan->kc =
        even_block(p->k, gmm_min(depth, OUTER_DEPTH) / GMM_PANEL_STEPS * GMM_PANEL_STEPS, GMM_PANEL_STEPS);
    const size_t steps = gmm_round_up(plan->kc, GMM_PANEL_STEPS);
    /* With one row of grids, each element of B is used once. */
    plan->b_in_place = p->b_column == 1 && p->m <= 2 * lanes;
    if (!plan->b_in_place) {
        plan->nc = even_block(p->n, b_budget / (steps * pair_bytes) * 2 * lanes, 2 * lanes);
        plan->a_offset = gmm_round_up(gmm_round_up(plan->nc, lanes) * steps * size, GMM_CACHE_LINE);
    }
    const size_t a_pairs = (machine->workspace_bytes - plan->a_offset) / (passes * steps * pair_bytes);
    plan->mc = even_block(p->m, a_pairs * 2 * lanes, 2 * lanes);
    plan->workspace_bytes = plan->a_offset + passes * gmm_round_up(plan->mc, lanes) * steps * size;
}

/* Picks the grid whose largest part is quickest. A part pays for its sums, and for reading its A and its B.
 */
static void share_out(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                      const gmm_machine *machine)
{
    const bool dots = plan->route == GMM_ROUTE_DOTS, outer = plan->route == GMM_ROUTE_OUTER;
    size_t threads = (p->m | p->n | p->k) < 64 ? 1 : machine->threads;
    plan->row_parts = plan->column_parts = plan->row_unit = 1;
    plan->column_unit = gmm_max(kernel->lanes, GMM_CACHE_LINE / kernel->element_size);
    if (threads == 1)
        return;
    if (outer)
        plan->row_unit = plan->column_unit = 2 * machine->streaming_bytes / kernel->element_size;
    double work = (dots ? dots_cost(p, kernel) : tiles_cost(p, kernel)) * (outer ? 1.0 / OUTER_SPEEDUP : 1) +
                  STREAMING_COST * vectors(p->k, kernel) * (double)(p->m + p->n);
    if (work < (double)threads * WORK_PER_THREAD)
        threads = (size_t)(work / WORK_PER_THREAD);
    const double b_cost = (plan->route == GMM_ROUTE_DIRECT ? 1 : 4) * (p->b_column == 1 ? 2 : 3);
    const double a_cost = p->a_column == 1 ? 2 : 12;
    const size_t units = gmm_divide_up(p->n, plan->column_unit);
    const size_t most_down = gmm_divide_up(p->m, gmm_max(kernel->dot_rows, plan->row_unit));
    double best = 0;
    for (size_t down = 1; down <= threads && down <= most_down; down++) {
        size_t across = gmm_max(gmm_min(threads / down, units), 1);
        double rows = (double)gmm_divide_up(p->m, down);
        double columns = (double)gmm_min(gmm_divide_up(units, across) * plan->column_unit, p->n);
        /* Side by side, parts share the cache lines of C along their border. */
        double border = across > 1 ? 64.0 * (double)kernel->lanes * rows / (double)p->k : 0;
        double cost = rows * columns + b_cost * columns + a_cost * rows + border;
        if (down == 1 || cost < best)
            best = cost, plan->row_parts = down, plan->column_parts = across;
    }
}

gmm_plan gmm_make_plan(const gmm_problem *p, const gmm_kernel *kernel, const gmm_machine *machine)
{
    gmm_plan plan = {.route = GMM_ROUTE_DIRECT};
    const bool tiny = gmm_is_tiny(p);
    const gmm_problem flipped = gmm_flipped(p);
    if (gmm_outer_lanes(kernel, machine) && outer_pays(p))
        plan.route = GMM_ROUTE_OUTER;
    else if (!tiny)
        choose_route(&plan, p, &flipped, kernel, machine);
    if (plan.flip)
        p = &flipped;
    plan.mc = p->m, plan.nc = p->n, plan.kc = p->k;
    share_out(&plan, p, kernel, machine);
    if (plan.route == GMM_ROUTE_PACKED)
        block_packed(&plan, p, kernel, machine);
    else if (plan.route == GMM_ROUTE_THIN)
        block_thin(&plan, p, kernel, machine);
    else if (plan.route == GMM_ROUTE_DOTS)
        block_dots(&plan, p, kernel, machine);
    else if (plan.route == GMM_ROUTE_OUTER)
        block_outer(&plan, p, kernel, machine);
    else if (p->k * kernel->element_size > DEPTH_BYTES)
        plan.kc = even_block(
            p->k, machine->l2_bytes / 8 / (gmm_min(p->n, kernel->columns) * kernel->element_size), 1);
    return plan;
}
