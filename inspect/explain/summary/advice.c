/* Rules that turn a pass's counts into advice. Each gives its evidence, and is silent where it has none. */
#include "inspect/explain/summary/stages.h"

/* Two multiply-add units with a latency of four cycles take eight sums to fill. Half of that is let pass. */
enum { ENOUGH_SUMS = 4, NEON_BYTES = 16, AVX_BYTES = 32, AVX512_BYTES = 64 };

static const char *plural(unsigned count) { return count == 1 ? "" : "s"; }
static const char *multiplies(unsigned count) { return count == 1 ? "multiply" : "multiplies"; }

static char *on_order(const evidence *known) { return advise_on_order(known->hot); }

static char *on_tiles(const evidence *known)
{
    const pass_counts *c = &known->hot->counts;
    if (c->tiles_used >= MIN(c->tiles, ENOUGH_SUMS))
        return NULL;
    return g_strdup_printf(
        "only %u of the %u ZA tiles %s in use, so an outer product waits for the last one into "
        "its tile: keep a 2x2 block of tiles, which takes four vectors for four outer products",
        c->tiles_used, c->tiles, c->tiles_used == 1 ? "is" : "are");
}

static char *on_scalar_code(const evidence *known)
{
    const pass *p = known->hot;
    if (p->e->descriptions[p->multiply].is_vector || p->counts.lanes != 1)
        return NULL;
    return g_strdup(
        "the loop is scalar, so each multiply forms one term: use intrinsics, or let the compiler "
        "vectorise an inner loop over adjacent elements of C, with -O3 and restrict pointers");
}

static bool wastes_most_lanes(const pass *p)
{
    const pass_counts *c = &p->counts;
    return p->seen && p->e->ending == STREAM_ENDED && c->useful_lanes && 2 * c->useful_lanes < c->lanes;
}

/* Lanes may also be lost to a faulty sum, so a loop must be seen to take short steps. */
static char *on_short_steps(const evidence *known)
{
    const pass *p = known->hot;
    const pass_counts *c = &p->counts;
    if (!wastes_most_lanes(p) || pass_lane_extent(p) < c->lanes)
        return NULL;
    axis along = p->e->sightings[p->multiply].along;
    for (int loop = p->loop; loop != NONE; loop = p->e->listing->loops[loop].parent) {
        const loop_sighting *s = &p->e->loops[loop];
        if (s->over == along && s->advance && s->advance < c->lanes)
            return g_strdup_printf(
                "%c steps by %zu, so at most %u of a multiply's %u lanes reach C: step by a "
                "whole vector",
                " ijk"[along], s -> advance, c -> useful_lanes, c -> lanes);
    }
    return NULL;
}

static char *on_thin_shape(const evidence *known)
{
    const pass *p = known->hot;
    const pass_counts *c = &p->counts;
    if (!known->shape_is_chosen || !wastes_most_lanes(p))
        return NULL;
    shape size = p->e->scene.size;
    size_t longest = MAX(size.k, MAX(size.m, size.n)), side = MIN(size.m, size.n),
           extent = pass_lane_extent(p);
    bool is_thin = c->tiles ? 4 * side * side < c->lanes && longest * longest >= c->lanes
                            : extent && 2 * extent < c->lanes && longest >= c->lanes;
    if (!is_thin)
        return NULL;
    return g_strdup_printf(
        "at %zux%zux%zu, at most %u of a multiply's %u lanes reach C: if such shapes matter, "
        "give them a path whose vectors run along the longest size",
        size.m, size.n, size.k, c->useful_lanes, c->lanes);
}

static bool stores_sum(const pass *p, int entry)
{
    return (p->parts[entry] & (PART_STORE | PART_SPILL)) == PART_STORE &&
           pass_is_fed_by(p, entry, PART_CARRY);
}

static char *on_c_in_memory(const evidence *known)
{
    const pass *p = known->hot;
    bool over_k = p->seen && p->e->loops[p->loop].over == AXIS_K;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        if (!stores_sum(p, entry) || !pass_address_is_fixed(p, entry))
            continue;
        return g_strdup_printf(
            "%s is %s in every pass%s: add up in a local variable, and store it after the loop",
            p->seen ? "C" : "the same sum", p->counts.accumulators ? "stored" : "loaded and stored",
            over_k ? " of the k loop" : "");
    }
    return NULL;
}

static char *on_latency(const evidence *known)
{
    const pass *p = known->hot;
    unsigned sums = p->counts.accumulators;
    if (!p->slow_sums || p->counts.tiles || p->counts.gathers || sums >= ENOUGH_SUMS)
        return NULL;
    if (p->sums_by_lane)
        return g_strdup(
            "products are formed a vector at a time but added lane by lane, each addition waiting for "
            "the last: keep a vector of sums, which a compiler may do only with -ffast-math");
    if (sums == 1)
        return g_strdup("there is one accumulator, so each addition waits for the last: work on 8 or more "
                        "independent sums at once");
    return g_strdup_printf("there are only %u accumulators, so additions wait for each other: work on 8 or "
                           "more independent sums at once",
                           sums);
}

/* A reloaded pointer or count costs next to nothing. */
static char *on_spills(const evidence *known)
{
    const pass *p = known->hot;
    unsigned stores = 0, reloads = 0;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        if (p->parts[entry] & PART_SPILL && pass_operand(p, entry, BANK_VECTOR, USE_READ | USE_WRITTEN))
            *(p->parts[entry] & PART_STORE ? &stores : &reloads) += 1;
    }
    if (!stores && 4 * reloads <= p->counts.multiply_adds)
        return NULL;
    return g_strdup_printf(
        "vector registers go through the stack, with %u store%s and %u reload%s a pass: %s", stores,
        plural(stores), reloads, plural(reloads),
        p->counts.multiply_adds >= 2 * ENOUGH_SUMS
            ? "make the tile smaller, until its sums and operands fit in the registers"
            : "build with optimisation, and keep the sums in variables whose address is not taken");
}

static bool is_built_for_avx(const pass *p)
{
    return p->e->listing->entries[p->multiply].decoded->mnemonic[0] == 'v';
}

static char *on_narrow_vectors(const evidence *known)
{
    const pass *p = known->hot;
    const operand *result = pass_operand(p, p->multiply, BANK_VECTOR, USE_WRITTEN);
    if (!result || !p->e->descriptions[p->multiply].is_vector)
        return NULL;
    size_t extent = pass_lane_extent(p);
    if (known->shape_is_chosen && extent && extent < 2 * (size_t)p->counts.lanes)
        return NULL;
    unsigned bytes = result->lanes * result->lane_bytes;
    if (p->e->listing->isa == ISA_A64)
        return bytes < NEON_BYTES
                   ? g_strdup("the multiplies are 64 bits wide, where NEON has 128: use whole registers")
                   : NULL;
    if (bytes < AVX_BYTES)
        return g_strdup_printf(
            "the multiplies are 128 bits wide, where AVX2 has 256: use ymm registers%s",
            is_built_for_avx(p) ? "" : ", which a compiler may do with -march=x86-64-v3 or later");
    if (bytes < AVX512_BYTES && known->has_avx512)
        return g_strdup(
            "the multiplies are 256 bits wide, in a kernel built for AVX-512: try zmm registers, or "
            "-mprefer-vector-width=512");
    return NULL;
}

static char *on_traffic(const evidence *known)
{
    const pass *p = known->hot;
    const pass_counts *c = &p->counts;
    unsigned loads = 0, stores = 0;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        loads += (p->parts[entry] & (PART_LOAD | PART_SPILL)) == PART_LOAD;
        if (!stores_sum(p, entry) || pass_address_is_fixed(p, entry))
            continue;
        if (p->seen && p->e->sightings[entry].touches_stack)
            return g_strdup("the sums are in an array in the stack, and go to memory in every pass: give the "
                            "tile a fixed size that fits in the registers, and unroll its loops");
        stores++;
    }
    /* A matrix times a vector has nothing to reuse, and a single term nothing to add up. */
    shape size = p->e->scene.size;
    bool is_thin = p->seen && MIN(size.k, MIN(size.m, size.n)) == 1;
    bool is_heavy = stores ? loads >= c->multiply_adds : 2 * loads > 3 * c->multiply_adds;
    if (c->tiles || c->gathers || is_thin || !is_heavy)
        return NULL;
    g_autofree char *and_stores = stores ? g_strdup_printf(" and %u store%s", stores, plural(stores)) : NULL;
    return g_strdup_printf(
        "a pass takes %u load%s%s for %u %s: keep a tile of C, several rows by several "
        "columns, in registers through the k loop, so that each load serves several multiplies",
        loads, plural(loads), stores ? and_stores : "", c->multiply_adds, multiplies(c->multiply_adds));
}

static char *on_unfused(const evidence *known)
{
    const pass *p = known->hot;
    unsigned unfused = 0;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        const description *d = &p->e->descriptions[entry];
        const int *to = listing_consumers(p->e->listing, entry);
        unfused += p->parts[entry] & PART_MULTIPLY && d->operation == OPERATION_MULTIPLY && d->is_float &&
                   to[0] != NONE && to[1] == NONE && pass_operation(p, to[0]) == OPERATION_ADD;
    }
    /* In a chain that latency binds, a fused one is no faster, and compilers split it on purpose. */
    if (2 * unfused <= p->counts.multiply_adds || (p->slow_sums && p->counts.accumulators < ENOUGH_SUMS))
        return NULL;
    return g_strdup_printf(
        "%u %s a separate addition: a fused multiply-add does both at once (an FMA intrinsic, or "
        "%s-ffp-contract=fast)",
        unfused, unfused == 1 ? "multiply has" : "multiplies each have",
        p->e->listing->isa == ISA_X86 ? "-mfma and " : "");
}

/* The faults of an edge loop say nothing of the kernel. */
static char *on_edges(const evidence *known)
{
    const listing *l = known->hot->e->listing;
    shape size = known->hot->e->scene.size;
    return g_strdup_printf(
        "at %zux%zux%zu most terms are formed outside the widest loop, which starts at line %d: "
        "to judge that one, give a --shape of whole tiles",
        size.m, size.n, size.k, l->entries[l->loops[known->main->loop].head].line);
}

void advise(const evidence *known, GPtrArray *advice)
{
    static char *(*const rules[])(const evidence *) = {
        on_order,   on_tiles,  on_scalar_code,    on_short_steps, on_thin_shape, on_c_in_memory,
        on_latency, on_spills, on_narrow_vectors, on_traffic,     on_unfused};
    if (known->main) {
        g_ptr_array_add(advice, on_edges(known));
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        char *text = rules[i](known);
        if (text)
            g_ptr_array_add(advice, text);
    }
}
