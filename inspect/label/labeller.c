/* Takes a step in four moves: settle what the operands hold, explain each result, enter the results in the
 * shadow, and show the operands as lanes. The rules are in follow/. */
#include "inspect/label/labeller.h"

#include "inspect/label/follow/tracker.h"

/* What a step needs for each operand. */
typedef struct {
    port port;
    const held *first_written;
    const holding *before[MAX_LANES], *after[MAX_LANES];
} slot;

struct labeller {
    event_source *source;
    tracker tracker;
    GHashTable *forms; /* by instruction */
    event event;
    uint64_t steps, unexplained;

    size_t room; /* of each of these */
    slot *slots;
    port *sources;
    labelled_operand *views;
};

labeller *labeller_new(event_source *source, bool history)
{
    labeller *l = g_new0(labeller, 1);
    l->source = source;
    l->forms = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    l->tracker = (tracker){.where = &source->scene,
                           .pool = meaning_pool_new(&source->scene),
                           .shadow = shadow_new(history),
                           .fingerprints = source->fingerprints && source->runs >= 2,
                           .event = &l->event,
                           .written = g_ptr_array_new()};
    if (l->tracker.fingerprints) {
        l->tracker.runs[0] = source->runs - 2;
        l->tracker.runs[1] = source->runs - 1;
    }
    return l;
}

void labeller_keep_sources(labeller *l) { shadow_keep_sources(l->tracker.shadow); }

void labeller_free(labeller *l)
{
    if (!l)
        return;
    meaning_pool_free(l->tracker.pool);
    shadow_free(l->tracker.shadow);
    catalogue_free(l->tracker.catalogue);
    g_ptr_array_unref(l->tracker.written);
    g_hash_table_unref(l->forms);
    g_free(l->slots);
    g_free(l->sources);
    g_free(l->views);
    g_free(l);
}

static form known_form(labeller *l, const instruction *in)
{
    form *f = g_hash_table_lookup(l->forms, in);
    if (!f) {
        f = g_new(form, 1);
        *f = form_of(in);
        g_hash_table_insert(l->forms, (gpointer)in, f);
    }
    return *f;
}

/* Not flags or predicates, nor the registers that a push or a string move counts in. Compilers do park
 * values in x86's mask registers. */
static bool carries_data(const tracker *t, const operand *o)
{
    if (o->bank == BANK_FLAGS || o->use & (USE_ADDRESS | USE_GOVERNING))
        return false;
    if (o->bank == BANK_MASK)
        return t->event->instruction->isa == ISA_X86 && t->form.kind == FORM_MOVE;
    return !(t->form.kind == FORM_MOVE && o->bank == BANK_GENERAL && o->use == (USE_READ | USE_WRITTEN));
}

/* The x87 and MMX registers are not recorded, so what is stored from them may be anything. */
static bool stores_unrecorded(const event *e)
{
    const char *name = e->instruction->mnemonic;
    return !e->effects.complete && e->instruction->isa == ISA_X86 &&
           (g_str_has_prefix(name, "fst") || g_str_has_prefix(name, "fist") || g_str_has_prefix(name, "mov"));
}

/* Returns whether any source depends on the matrices. */
static bool open_operands(labeller *l)
{
    tracker *t = &l->tracker;
    const effects *e = &l->event.effects;
    if (e->count > l->room) {
        l->room = e->count;
        l->slots = g_renew(slot, l->slots, l->room);
        l->sources = g_renew(port, l->sources, l->room);
        l->views = g_renew(labelled_operand, l->views, l->room);
    }
    t->sources = l->sources;
    t->source_count = t->result_count = 0;
    t->reads_scalar = false;
    bool has_data = stores_unrecorded(&l->event);
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        port *p = &l->slots[i].port;
        *p = (port){o, &l->event.values[i], o->lanes * o->lane_bytes, t->result_count};
        bool carries = carries_data(t, o);
        t->result_count += carries && o->use & USE_WRITTEN;
        if (carries && o->use & USE_READ) {
            l->sources[t->source_count++] = *p;
            has_data |= origin_settle(t, p);
        } else if (o->use & USE_ADDRESS) {
            origin_settle(t, p);
        }
    }
    return has_data;
}

/* The decoder counts such a lane as written, and its zero would pass for an element or product that is zero.
 */
static bool is_zeroed_by_mask(const tracker *t, const port *result, unsigned position)
{
    form_kind kind = t->form.kind;
    if (!t->form.zeroes || (kind != FORM_MOVE && kind < FORM_NEGATE) || (t->form.is_scalar && position))
        return false;
    unsigned lane = position / result->operand->lane_bytes;
    for (size_t i = 0; i < t->event->effects.count; i++) {
        const uint8_t *mask = t->event->values[i].before[0];
        if (t->event->effects.operands[i].use & USE_GOVERNING && mask)
            return !(mask[lane / 8] >> lane % 8 & 1);
    }
    return false;
}

static unsigned explain_sourceless(tracker *t, const port *result, unsigned position, unsigned room)
{
    unsigned width = MIN(room, number_bytes(t->where->type));
    fingerprint value = tracker_value(t, result->values->after, position, width);
    /* Every number that is out of range is stored as the same integer. */
    bool overflows = g_str_has_prefix(t->event->instruction->mnemonic, "fist") &&
                     value.run[0] == UINT64_C(1) << (8 * width - 1);
    if (!overflows && (t->fingerprints ? !varies(value) : !value.run[0]))
        return width;
    return tracker_write(t, result, position, meaning_unknown(t->pool), width,
                         (lineage){.made = MADE_OTHERWISE});
}

/* With fingerprints, what is the same in every run holds nothing. A single run shows that only of a zero, and
 * not even then if it comes from a shuffle, which may have moved an element that happens to be zero. */
static unsigned explain(tracker *t, const port *result, unsigned position, unsigned room)
{
    if (is_zeroed_by_mask(t, result, position))
        return result->operand->lane_bytes - position % result->operand->lane_bytes;
    if (!t->source_count)
        return explain_sourceless(t, result, position, room);
    unsigned bytes = compute_by_form(t, result, position);
    bytes = bytes ? bytes : copy_converted(t, result, position);
    bytes = bytes ? bytes : copy_by_place(t, result, position);
    if (bytes)
        return bytes;

    unsigned size = number_bytes(t->where->type);
    unsigned width = MIN(room, position % size ? to_boundary(position) : size);
    fingerprint value = tracker_value(t, result->values->after, position, width);
    bool is_plain = t->fingerprints ? !varies(value) : !value.run[0];
    if (is_plain && (t->fingerprints || (t->form.kind != FORM_OTHER && t->form.kind != FORM_SHUFFLE)))
        return width;
    if (t->fingerprints || t->form.kind < FORM_NEGATE)
        bytes = copy_by_value(t, result, position);
    if (bytes || is_plain)
        return bytes ? bytes : width;
    bytes = compute_by_search(t, result, position);
    bytes = bytes ? bytes : copy_unchanged(t, result, position);
    return bytes ? bytes
                 : tracker_write(t, result, position, meaning_unknown(t->pool), width,
                                 (lineage){.made = MADE_OTHERWISE});
}

static void explain_result(tracker *t, const port *result, bool has_data)
{
    for (unsigned position = 0; position < result->size;) {
        unsigned room = port_room(result, position, true), count = t->written->len;
        if (!room) {
            position += result->operand->lane_bytes;
            continue;
        }
        unsigned bytes = has_data ? explain(t, result, position, room) : MIN(room, to_boundary(position));
        content constant;
        if (t->written->len == count &&
            origin_constant(t, result->values->after, position, room, t->reads_scalar, &constant)) {
            bytes = constant.bytes;
            g_ptr_array_add(t->written, tracker_hold(t, result, position, &constant, 0, bytes,
                                                     (lineage){.made = MADE_OTHERWISE}));
        }
        position += bytes;
    }
}

static void erase_result(shadow *s, const operand *o)
{
    bool is_dense = !o->addresses && o->stride == o->lane_bytes;
    for (unsigned lane = 0, end; lane < o->lanes; lane = end) {
        end = lane + 1;
        if (!operand_active(o, lane))
            continue;
        while (is_dense && end < o->lanes && operand_active(o, end))
            end++;
        shadow_erase(s, operand_location(o, lane), (end - lane) * o->lane_bytes);
    }
    if (o->cleared_bytes)
        shadow_erase(s, o->start + (uint64_t)o->lanes * o->lane_bytes, o->cleared_bytes);
}

static void explain_results(labeller *l, bool has_data)
{
    tracker *t = &l->tracker;
    g_ptr_array_set_size(t->written, 0);
    for (size_t i = 0; i < l->event.effects.count; i++) {
        const port *p = &l->slots[i].port;
        const operand *o = p->operand;
        unsigned first = t->written->len;
        bool carries = carries_data(t, o);
        if (o->use & USE_WRITTEN && p->values->after[0] && (carries || o->bank == BANK_GENERAL))
            explain_result(t, p, has_data && carries);
        l->slots[i].first_written = t->written->len > first ? g_ptr_array_index(t->written, first) : NULL;
    }
}

static void enter_results(labeller *l)
{
    tracker *t = &l->tracker;
    const effects *e = &l->event.effects;
    for (size_t i = 0; i < e->count; i++)
        if (e->operands[i].use & USE_WRITTEN)
            erase_result(t->shadow, &e->operands[i]);
    for (unsigned i = 0; i < t->written->len; i++) {
        held *h = g_ptr_array_index(t->written, i);
        l->unexplained += meaning_kind_of(h->public.meaning) == MEANING_UNKNOWN;
        tracker_put(t, h);
    }
}

stream_state labeller_next(labeller *l, labelled_step *out, GError **error)
{
    stream_state state = l->source->next(l->source, &l->event, error);
    if (state != STREAM_GOING)
        return state;
    tracker *t = &l->tracker;
    size_t count = l->event.effects.count;
    l->steps++;
    if (!t->where->known)
        shadow_trim(t->shadow, t->pool);
    shadow_sweep(t->shadow);
    t->form = known_form(l, l->event.instruction);

    explain_results(l, open_operands(l));
    for (size_t i = 0; i < count; i++)
        l->views[i] = view_before(t, &l->slots[i].port, l->slots[i].first_written, l->slots[i].before);
    enter_results(l);
    for (size_t i = 0; i < count; i++)
        if (l->views[i].operand->use & USE_WRITTEN)
            view_after(t, &l->slots[i].port, &l->views[i], l->slots[i].after);
    *out = (labelled_step){&l->event, l->views, count};
    return STREAM_GOING;
}

const holding *labeller_holding(const labeller *l, location at)
{
    const held *h = shadow_part(l->tracker.shadow, at, 1).held;
    return h ? &h->public : NULL;
}

uint64_t labeller_steps(const labeller *l) { return l->steps; }
uint64_t labeller_unexplained(const labeller *l) { return l->unexplained; }
