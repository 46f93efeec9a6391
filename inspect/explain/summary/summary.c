/* Chooses the hot loop, and gathers what is known of it. */
#include "inspect/explain/summary/stages.h"

/* At the small shape of a trace, the edges may form this many times the terms of the main loop. */
enum { EDGE_ALLOWANCE = 16 };

static bool is_innermost(const pass *p)
{
    const listing *l = p->e->listing;
    for (size_t i = (size_t)p->loop + 1; i < l->loop_count; i++) {
        if (l->loops[i].parent == p->loop)
            return false;
    }
    return true;
}

/* Of the loops that multiply elements. */
static GPtrArray *find_passes(const explanation *e, bool seen)
{
    GPtrArray *passes = g_ptr_array_new_with_free_func((GDestroyNotify)pass_free);
    for (size_t loop = 0; (!seen || e->sightings) && loop < e->listing->loop_count; loop++) {
        g_autoptr(pass) p = pass_new(e, (int)loop, seen);
        if (p->counts.multiply_adds)
            g_ptr_array_add(passes, g_steal_pointer(&p));
    }
    return passes;
}

/* The lanes that a pass multiplies. A length that is not known is taken as the least. */
static unsigned capacity(const pass *p)
{
    unsigned least = p->counts.tiles ? 16 : 4;
    return p->counts.multiply_adds * (p->counts.lanes ? p->counts.lanes : least);
}

/* A loop that only scales or stores C multiplies too, but adds nothing up. */
static bool adds_up(const pass *p)
{
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        if (p->parts[entry] & PART_CARRY && pass_operation(p, entry) != OPERATION_MULTIPLY &&
            !operation_moves_data(pass_operation(p, entry)))
            return true;
    }
    return false;
}

static unsigned likeness(const pass *p)
{
    return (is_innermost(p) ? 4 : 0) + (p->counts.accumulators ? 2 : 0) + adds_up(p);
}

static bool looks_hotter(const pass *a, const pass *b)
{
    /* A vector loop that goes through memory still outranks its scalar remainder. */
    if (likeness(a) != likeness(b) && (likeness(a) | 2) != (likeness(b) | 2))
        return likeness(a) > likeness(b);
    return capacity(a) != capacity(b) ? capacity(a) > capacity(b) : likeness(a) > likeness(b);
}

static const pass *likeliest(const GPtrArray *passes, uint64_t least_terms)
{
    const pass *best = NULL;
    for (size_t i = 0; i < passes->len; i++) {
        const pass *p = passes->pdata[i];
        if (p->terms_seen >= least_terms && (!best || looks_hotter(p, best)))
            best = p;
    }
    return best;
}

static const pass *busiest(const GPtrArray *passes, bool shape_is_chosen)
{
    const pass *best = NULL;
    for (size_t i = 0; i < passes->len; i++) {
        const pass *p = passes->pdata[i];
        if (!best || p->terms_seen > best->terms_seen)
            best = p;
    }
    if (!best || shape_is_chosen)
        return best;
    const pass *widest = likeliest(passes, best->terms_seen / EDGE_ALLOWANCE);
    return capacity(widest) > capacity(best) ? widest : best;
}

/* Lanes that are off only because a small shape was picked for the trace are no fault of the kernel's. */
static pass_counts fair_counts(const evidence *known)
{
    pass_counts c = known->hot->counts;
    size_t extent = pass_lane_extent(known->hot);
    if (!known->shape_is_chosen && extent && extent < c.lanes) {
        c.useful_lanes = 0;
        c.terms = known->hot->lanes_in_all;
    }
    return c;
}

summary *summary_new(const explanation *e, const request *r, subject *s)
{
    summary *out = g_new0(summary, 1);
    out->loop = NONE;
    out->advice = g_ptr_array_new_with_free_func(g_free);
    bool is_native = s && !runner_is_emulated(s->runner);
    if (is_native)
        out->speed = measure_speed(s);

    evidence known = {.shape_is_chosen = (r && r->shape_count) || (s && convention_is_fixed(&s->convention)),
                      .has_avx512 = s && s->program->target == TARGET_AVX512};
    g_autoptr(GPtrArray) seen = find_passes(e, true);
    g_autoptr(GPtrArray) read = find_passes(e, false);
    const pass *by_reading = likeliest(read, 0), *by_running = busiest(seen, known.shape_is_chosen);
    known.hot = by_running ? by_running : by_reading;
    if (!known.hot)
        return out;
    if (by_reading && by_reading->loop != known.hot->loop && capacity(by_reading) > capacity(known.hot))
        known.main = by_reading;

    out->loop = known.hot->loop;
    out->counts = fair_counts(&known);
    out->estimate = estimate_pass(known.hot, r ? r->cflags : NULL, is_native);
    advise(&known, out->advice);
    return out;
}

void summary_free(summary *s)
{
    if (!s)
        return;
    g_free(s->estimate.cpu);
    g_free(s->estimate.caveat);
    g_free(s->speed.caveat);
    g_ptr_array_unref(s->advice);
    g_free(s);
}
