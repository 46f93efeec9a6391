/* The planner's second half: the route, its blocks and its threads. With choice.h, it holds every threshold.
 */
#include "gemm/plan.h"
#include "gemm/choice.h"
#include "platform/platform.h"

enum {
    ROOMY_WORKSPACE = 2 << 20,  /* enough for a block of each of A, B and C */
    DEPTH_BYTES = 2048,         /* of a row of A in one block: long enough to hide loading and storing C */
    LONG_DEPTH_BYTES = 16384,   /* where the other operand is narrow enough to stay in L2 all the same */
    THIN_STREAMS = 16,          /* rows of B read at once: what hardware prefetchers can follow */
    NEAR_STREAMS = 64,          /* where B is likely to be in the last cache */
    FAR_CACHES = 8,             /* times the size of L2 */
    STAGED_ROWS = 1536,         /* enough to repay packing B again, and few enough to stay near */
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

/* For the integer kernel. Recasting B is repaid by the rows of A, and recasting A by the columns of B. */
enum { INTEGER_LEAST_ROWS = 64, INTEGER_LEAST_COLUMNS = 64, INTEGER_LEAST_DEPTH = 64 };

static gmm_route route_by_tiles(const gmm_problem *p, const gmm_kernel *kernel, const gmm_machine *machine)
{
    if (p->b_column != 1)
        return GMM_ROUTE_PACKED;
    size_t b_bytes = p->k * p->n * kernel->element_size;
    if (p->m <= GMM_THIN_ROWS)
        return b_bytes > machine->l2_bytes / 2 && p->n > kernel->columns ? GMM_ROUTE_THIN : GMM_ROUTE_DIRECT;
    if (p->b_row <= kernel->columns && p->a_column == 1 && p->m <= 4 * (size_t)GMM_THIN_ROWS)
        return GMM_ROUTE_DIRECT; /* B is as good as a panel already */
    /* The direct route walks A and C once for each strip of columns. */
    bool all_in_l2 = (p->m * (p->k + p->n)) * kernel->element_size + b_bytes <= machine->l2_bytes / 2;
    return all_in_l2 && (b_bytes <= GMM_L1_BYTES || p->m <= 2 * (size_t)GMM_THIN_ROWS) ? GMM_ROUTE_DIRECT
                                                                                       : GMM_ROUTE_PACKED;
}

static bool outer_pays(const gmm_problem *p)
{
    return gmm_min(gmm_min(p->m, p->n), p->k) >= OUTER_LEAST_SIZE &&
           (double)p->m * (double)p->n * (double)p->k >= OUTER_LEAST_TERMS;
}

static gmm_route route_of(gmm_choice choice, const gmm_problem *p, const gmm_kernel *kernel,
                          const gmm_machine *machine)
{
    static const gmm_route routes[] = {[GMM_BY_DEEP_TILE] = GMM_ROUTE_DEEP,
                                       [GMM_BY_DOTS] = GMM_ROUTE_DOTS,
                                       [GMM_BY_ELEMENTS] = GMM_ROUTE_ELEMENTS};
    if (choice.method != GMM_BY_TILES)
        return routes[choice.method];
    if (choice.flip)
        return p->b_column == 1 && p->m <= GMM_THIN_ROWS ? GMM_ROUTE_THIN : GMM_ROUTE_PACKED;
    return route_by_tiles(p, kernel, machine);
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

static gmm_integer_kernel *integer_kernel(const gmm_problem *p, const gmm_kernel *kernel,
                                          const gmm_machine *machine)
{
    if (p->m < INTEGER_LEAST_ROWS || p->n < INTEGER_LEAST_COLUMNS || p->k < INTEGER_LEAST_DEPTH ||
        machine->workspace_bytes < ROOMY_WORKSPACE)
        return NULL;
    const bool vnni = kernel->multiply_integers_vnni && machine->features & GMM_CPU_AVX512_VNNI;
    return vnni ? kernel->multiply_integers_vnni : kernel->multiply_integers;
}

/* Blocks are whole pairs of panels, and their quarters of k whole vectors. */
static void block_integers(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                           const gmm_machine *machine)
{
    const size_t width = machine->l2_bytes / 2 / (GMM_INTEGER_DEPTH * kernel->element_size);
    plan->kc = even_block(p->k, GMM_INTEGER_DEPTH, 4 * kernel->lanes);
    plan->nc = even_block(p->n, gmm_min(width, GMM_INTEGER_WIDTH), 2 * kernel->columns);
    const size_t panels = gmm_round_up(plan->nc, kernel->lanes) * plan->kc * kernel->element_size;
    plan->scratch_offset = plan->b_is_packed ? 0 : gmm_round_up(panels, GMM_CACHE_LINE);
    plan->a_offset = plan->scratch_offset + GMM_INTEGER_SCRATCH;
}

/* What the panels leave of the workspace goes to as many rows of the packed A and the staged C as fit. */
static void band_packed(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                        const gmm_machine *machine)
{
    const size_t size = kernel->element_size;
    plan->pack_a = plan->integers
                       ? p->a_column != 1
                       : gmm_a_needs_packing(p, kernel) && machine->workspace_bytes >= ROOMY_WORKSPACE;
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
    plan->integers = integer_kernel(p, kernel, machine);
    if (plan->integers) {
        block_integers(plan, p, kernel, machine);
        band_packed(plan, p, kernel, machine);
        return;
    }
    const size_t size = kernel->element_size, width = gmm_round_up(p->n, kernel->lanes);
    const size_t budget =
        gmm_min(machine->l2_bytes / 2, gmm_max(machine->workspace_bytes / 4, GMM_STACK_WORKSPACE));
    plan->a_offset = width * p->k * size;
    if (plan->a_offset > gmm_min(budget, GMM_L1_BYTES)) {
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
    plan->a_offset = plan->b_is_packed ? 0 : gmm_round_up(plan->a_offset, GMM_CACHE_LINE);
    band_packed(plan, p, kernel, machine);
}

static void block_thin(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                       const gmm_machine *machine)
{
    const size_t size = kernel->element_size;
    const size_t b_bytes = p->k * p->n * size;
    const bool is_walked_once = b_bytes > machine->l2_bytes / 2 && p->n > kernel->columns;
    plan->prefetch = is_walked_once && b_bytes > FAR_CACHES * machine->l2_bytes;
    /* Rows that lie a multiple of 2 KB apart compete for the eight ways of one L1 set. */
    bool aliased = p->b_row * size % 2048 == 0 && p->m <= kernel->rows;
    const size_t streams = aliased                       ? THIN_STREAMS / 2
                           : plan->prefetch || p->m == 1 ? THIN_STREAMS
                                                         : NEAR_STREAMS;
    plan->kc = even_block(p->k, is_walked_once ? streams : DEPTH_BYTES / size, 1);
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
    plan->prefetch = p->k * p->n * size > (p->m == 1 ? FAR_CACHES : 1) * machine->l2_bytes;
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
static void share_out(gmm_plan *plan, const gmm_problem *p, float work, const gmm_kernel *kernel,
                      const gmm_machine *machine)
{
    const bool outer = plan->route == GMM_ROUTE_OUTER;
    size_t threads = (p->m | p->n | p->k) < 64 || plan->route == GMM_ROUTE_DEEP ? 1 : machine->threads;
    plan->row_parts = plan->column_parts = plan->row_unit = 1;
    plan->column_unit =
        plan->b_is_packed ? kernel->columns : gmm_max(kernel->lanes, GMM_CACHE_LINE / kernel->element_size);
    if (threads == 1)
        return;
    if (outer)
        plan->row_unit = plan->column_unit = 2 * machine->streaming_bytes / kernel->element_size;
    work = work / (outer ? (float)OUTER_SPEEDUP : 1) +
           STREAMING_COST * gmm_units(p->k, kernel->lanes) * gmm_real_of(p->m + p->n);
    if (work < gmm_real_of(threads * WORK_PER_THREAD))
        threads = (size_t)(work / WORK_PER_THREAD);
    if (threads <= 1)
        return;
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

static void block_deep(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel)
{
    plan->stage_c = p->c_column != 1;
    plan->c_stride = p->n;
    plan->workspace_bytes = plan->stage_c ? p->m * p->n * kernel->element_size : 0;
}

static void block_direct(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                         const gmm_machine *machine)
{
    const size_t strip_bytes = gmm_min(p->n, kernel->columns) * kernel->element_size;
    if (p->k * kernel->element_size > DEPTH_BYTES)
        plan->kc = even_block(p->k, machine->l2_bytes / 8 / strip_bytes, 1);
}

gmm_plan gmm_make_plan(const gmm_problem *p, const gmm_kernel *kernel, const gmm_machine *machine)
{
    gmm_plan plan = {.mc = p->m, .nc = p->n, .kc = p->k, .row_parts = 1, .column_parts = 1};
    if (gmm_is_tiny(p) || gmm_plan_small(&plan, p, kernel))
        return plan;
    const bool outer = gmm_outer_lanes(kernel, machine) && outer_pays(p);
    /* Staging a C this small would save less than finding the memory costs. */
    const bool is_roomy = machine->workspace_bytes >= ROOMY_WORKSPACE && (p->m | p->n | p->k) >= 64;
    const gmm_choice choice = outer ? (gmm_choice){GMM_BY_TILES, false, gmm_tiles_cost(p, kernel)}
                                    : gmm_choose(p, kernel, is_roomy);
    const gmm_problem flipped = gmm_flipped(p);
    if (choice.flip)
        p = &flipped;
    plan = (gmm_plan){.flip = choice.flip, .mc = p->m, .nc = p->n, .kc = p->k};
    plan.route = outer ? GMM_ROUTE_OUTER : route_of(choice, p, kernel, machine);
    share_out(&plan, p, choice.cost, kernel, machine);
    switch (plan.route) {
    case GMM_ROUTE_PACKED: block_packed(&plan, p, kernel, machine); break;
    case GMM_ROUTE_THIN: block_thin(&plan, p, kernel, machine); break;
    case GMM_ROUTE_DOTS: block_dots(&plan, p, kernel, machine); break;
    case GMM_ROUTE_OUTER: block_outer(&plan, p, kernel, machine); break;
    case GMM_ROUTE_DEEP: block_deep(&plan, p, kernel); break;
    case GMM_ROUTE_DIRECT: block_direct(&plan, p, kernel, machine); break;
    default: break;
    }
    return plan;
}

gmm_keeping gmm_plan_keeping(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                             const gmm_machine *machine)
{
    if (p->n < kernel->lanes / 2 && p->k > kernel->lanes)
        return GMM_KEEP_COLUMNS;
    /* A single panel is a plain matrix, and other routes make panels of their own kind. */
    if (p->n <= kernel->columns || gmm_make_plan(p, kernel, machine).route == GMM_ROUTE_OUTER)
        return GMM_KEEP_ROWS;
    *plan = (gmm_plan){.route = GMM_ROUTE_PACKED, .b_is_packed = true, .mc = p->m, .nc = p->n, .kc = p->k};
    gmm_problem untransposed = *p;
    untransposed.b_column = 1;
    share_out(plan, &untransposed, gmm_tiles_cost(&untransposed, kernel), kernel, machine);
    block_packed(plan, &untransposed, kernel, machine);
    return GMM_KEEP_PANELS;
}

size_t gmm_batch_parts(const gmm_plan *plan, const gmm_problem *p, size_t count, const gmm_kernel *kernel,
                       const gmm_machine *machine)
{
    enum { CALL_COST = 20, EVEN_SHARE = 4 };
    const bool shares_each_product = plan->row_parts * plan->column_parts > 1;
    if (shares_each_product && count % machine->threads && count < EVEN_SHARE * machine->threads)
        return 1;
    const float each = CALL_COST + gmm_real_of(p->m) * gmm_units(p->n, kernel->lanes) * gmm_real_of(p->k);
    const float worth = each * (float)count / WORK_PER_THREAD;
    const size_t parts = worth < gmm_real_of(machine->threads) ? (size_t)worth : machine->threads;
    return gmm_max(gmm_min(parts, count), 1);
}
