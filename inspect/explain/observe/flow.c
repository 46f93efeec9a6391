/* Follows results forwards to where they matter: C, an address, or a branch. */
#include "inspect/explain/observe/run.h"

enum { GRAIN = 4 };

static int writer_at(const run *r, location at)
{
    if (location_is_register(at) && location_offset(at) < sizeof(registers))
        return r->register_writers[location_offset(at) / GRAIN] - 1;
    return GPOINTER_TO_INT(g_hash_table_lookup(r->memory_writers, GSIZE_TO_POINTER(at / GRAIN))) - 1;
}

static void set_writer(run *r, location at, int writer)
{
    if (location_is_register(at) && location_offset(at) < sizeof(registers))
        r->register_writers[location_offset(at) / GRAIN] = writer + 1;
    else
        g_hash_table_insert(r->memory_writers, GSIZE_TO_POINTER(at / GRAIN), GINT_TO_POINTER(writer + 1));
}

static feeding feeding_of(const operand *o)
{
    return o->bank == BANK_FLAGS    ? FEEDS_FLAGS
           : o->use & USE_GOVERNING ? FEEDS_MASK
           : o->use & USE_ADDRESS   ? FEEDS_ADDRESS
                                    : FEEDS_VALUE;
}

static void add_dependencies(run *r, const operand *o, int *latest)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (o->bank == BANK_MEMORY && !operand_active(o, lane))
            continue;
        for (unsigned at = 0; at < o->lane_bytes; at += GRAIN) {
            const dependency d = {writer_at(r, operand_location(o, lane) + at), feeding_of(o)};
            if (d.execution != NONE && d.execution != *latest)
                g_array_append_val(r->dependencies, d);
            *latest = d.execution;
        }
    }
}

/* `vpxor a, a, a` and `vpcmpeqd a, a, a` name a register whose value does not matter. */
static bool ignores(const run *r, int entry, const operand *o)
{
    const operation op = entry == NONE ? OPERATION_UNKNOWN : r->out->descriptions[entry].operation;
    return !(o->use & (USE_GOVERNING | USE_ADDRESS)) && o->bank != BANK_MEMORY &&
           (op == OPERATION_ZERO || (op == OPERATION_CONSTANT && o->bank == BANK_VECTOR));
}

void flow_record(run *r, const labelled_step *step, execution *x)
{
    const effects *e = &step->event->effects;
    int latest = NONE;
    x->first_dependency = r->dependencies->len;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        const bool keeps_some = o->bank != BANK_MASK && o->lanes * o->lane_bytes < GRAIN;
        latest = o->bank == BANK_ZA ? latest : NONE;
        if ((o->use != USE_WRITTEN || keeps_some) && !ignores(r, x->entry, o))
            add_dependencies(r, o, &latest);
    }
    x->dependencies = r->dependencies->len - x->first_dependency;
    x->flows = step->event->instruction->flow == FLOW_BRANCH ? TO_BRANCH : 0;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        for (unsigned lane = 0; o->use & USE_WRITTEN && lane < o->lanes; lane++) {
            for (unsigned at = 0; operand_active(o, lane) && at < o->lane_bytes; at += GRAIN)
                set_writer(r, operand_location(o, lane) + at, (int)r->executions->len);
        }
        const location rest = o->start + (uint64_t)o->lanes * o->lane_bytes;
        for (unsigned at = 0; o->use & USE_WRITTEN && at < o->cleared_bytes; at += GRAIN)
            set_writer(r, rest + at, (int)r->executions->len);
    }
}

static const dependency *dependencies_of(const run *r, const execution *x)
{
    return &g_array_index(r->dependencies, dependency, x->first_dependency);
}

/* What is left in the general registers is the caller's. In a cut run, anything may yet be needed. */
static void need_what_is_left(run *r)
{
    const size_t first = r->is_cut ? 0 : offsetof(registers, general);
    const size_t end = r->is_cut ? sizeof(registers) : offsetof(registers, vector);
    for (size_t at = first; at < end; at += GRAIN) {
        const int writer = writer_at(r, REGISTER_SPACE | at);
        if (writer != NONE)
            run_execution(r, (size_t)writer)->is_needed = true;
    }
    for (size_t i = 0; i < r->executions->len; i++) {
        execution *x = run_execution(r, i);
        const operation op = x->entry == NONE ? OPERATION_UNKNOWN : r->out->descriptions[x->entry].operation;
        /* A load of no data from the stack may be restoring one of the caller's vector registers. */
        const bool restores = op == OPERATION_LOAD && !x->rows && r->out->sightings[x->entry].touches_stack;
        x->is_needed |= (r->is_cut && x->stores) || restores || op == OPERATION_UNKNOWN ||
                        op == OPERATION_MODE || op == OPERATION_PREFETCH || op == OPERATION_UPKEEP;
    }
}

static unsigned flows_through(const execution *x, feeding as)
{
    if (as == FEEDS_MASK)
        return TO_MASK;
    if (as == FEEDS_FLAGS)
        return x->flows & TO_BRANCH;
    if (as == FEEDS_ADDRESS && x->tracks[TRACK_PLACE].count)
        return x->place_matrix == NONE ? TO_OTHER_ADDRESS : 1U << x->place_matrix;
    return x->rows ? 0 : x->flows & ~(unsigned)TO_MASK;
}

static void follow_back(run *r)
{
    for (size_t i = r->executions->len; i-- > 0;) {
        const execution *x = run_execution(r, i);
        for (unsigned n = 0; n < x->dependencies; n++) {
            const dependency d = dependencies_of(r, x)[n];
            execution *source = run_execution(r, (size_t)d.execution);
            source->is_needed |= x->is_needed;
            source->flows |= flows_through(x, d.as);
        }
        if (x->entry != NONE) {
            r->records[x->entry].is_needed |= x->is_needed;
            r->records[x->entry].flows |= x->flows;
        }
    }
}

static void mark_ancestors(GHashTable *fates, GPtrArray *waiting, fate mark)
{
    while (waiting->len) {
        holding *h = g_ptr_array_steal_index_fast(waiting, waiting->len - 1);
        if (!h || g_hash_table_contains(fates, h))
            continue;
        g_hash_table_insert(fates, h, GINT_TO_POINTER(mark));
        for (unsigned i = 0; i < h->source_count; i++)
            g_ptr_array_add(waiting, (holding *)h->sources[i]);
    }
}

static void find_fates(run *r)
{
    g_autoptr(GHashTable) fates = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (size_t i = 0; i < r->executions->len; i++) {
        const execution *x = run_execution(r, i);
        for (unsigned n = 0; x->stores && x->place_matrix == MATRIX_C && n < x->rows * x->columns; n++)
            g_ptr_array_add(waiting, (holding *)run_lane(r, x->first_lane + n));
    }
    mark_ancestors(fates, waiting, FATE_REACHED);
    for (size_t i = 0; r->is_cut && i < r->lanes->len; i++) {
        const holding *h = run_lane(r, i);
        if (h && labeller_holding(r->labels, h->at) == h)
            g_ptr_array_add(waiting, (holding *)h);
    }
    mark_ancestors(fates, waiting, FATE_PENDING);
    r->fates = g_malloc(r->lanes->len + 1);
    for (size_t i = 0; i < r->lanes->len; i++)
        r->fates[i] = (uint8_t)GPOINTER_TO_INT(g_hash_table_lookup(fates, run_lane(r, i)));
}

/* If the run was cut in a loop's first pass, what that loop's counters feed has had only one value. */
static bool find_unproven(run *r)
{
    const listing *l = r->out->listing;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int));
    for (int p = r->is_cut ? r->pass : NONE; p != NONE; p = run_pass(r, p)->parent) {
        for (int entry = 0; run_pass(r, p)->number == 0 && entry < (int)l->count; entry++) {
            if (l->entries[entry].loop == run_pass(r, p)->loop && !r->records[entry].executions->len)
                g_array_append_val(waiting, entry);
        }
    }
    for (guint i = 0; i < waiting->len; i++) {
        for (const int *user = listing_consumers(l, g_array_index(waiting, int, i)); *user != NONE; user++) {
            if (r->out->descriptions[*user].operation == OPERATION_ZERO)
                continue;
            if (!r->records[*user].is_unproven && !r->records[*user].has_data)
                g_array_append_val(waiting, *user);
            r->records[*user].is_unproven = true;
        }
    }
    return waiting->len > 0;
}

static bool computes(const description *d)
{
    return d->operation == OPERATION_ADD || d->operation == OPERATION_MULTIPLY ||
           d->operation == OPERATION_WIDE_MULTIPLY || d->operation == OPERATION_MULTIPLY_ADD ||
           d->operation == OPERATION_OUTER_PRODUCT || d->operation == OPERATION_SHIFT_LEFT ||
           d->operation == OPERATION_SHIFT_RIGHT;
}

/* A zero is idle only if all that takes it is idle too, and so is a result whose flags are used. */
static bool wake_sources(run *r)
{
    record *records = r->records;
    bool woke = false;
    for (size_t i = r->executions->len; i-- > 0;) {
        const execution *x = run_execution(r, i);
        if (!x->is_needed || (x->entry != NONE && records[x->entry].is_idle))
            continue;
        for (unsigned n = 0; n < x->dependencies; n++) {
            const dependency d = dependencies_of(r, x)[n];
            const int entry = run_execution(r, (size_t)d.execution)->entry;
            if (entry != NONE && records[entry].is_idle &&
                (!records[entry].ever_nonzero || d.as == FEEDS_FLAGS)) {
                records[entry].is_idle = false;
                woke = true;
            }
        }
    }
    return woke;
}

static void find_idle(run *r, bool has_unproven)
{
    for (size_t entry = 0; entry < r->out->listing->count; entry++) {
        record *of = &r->records[entry];
        /* An unmoved index may also be read from the stack, where the listing does not follow it. */
        const bool is_doubtful = !of->has_data && (of->is_unproven || (has_unproven && !of->in_vector));
        const bool is_trivial = of->has_result && computes(&r->out->descriptions[entry]) && !is_doubtful &&
                                (!of->ever_nonzero || !of->ever_new);
        of->is_idle = of->executions->len && (is_trivial || (!of->is_needed && !r->is_cut));
    }
    while (wake_sources(r))
        continue;
}

void flow_follow(run *r)
{
    need_what_is_left(r);
    follow_back(r);
    find_fates(r);
    find_idle(r, find_unproven(r));
}
