/* Explains a result as a sum or product of source lanes, by working it out again. */
#include "inspect/label/follow/quantity.h"

enum { MOST_ARGUMENTS = 3, SEGMENT_BYTES = 16, LARGEST_IMMEDIATE = 16 };

/* A result lane, and the last few operands of the text: of a list or tile, the member that it pairs with. */
typedef struct {
    working working;
    const port *result;
    unsigned lane, count;
    const port *arguments[MOST_ARGUMENTS]; /* the last first */
} task;

static void find_arguments(task *k, form_kind kind)
{
    const tracker *t = k->working.tracker;
    bool is_a64 = t->event->instruction->isa == ISA_A64;
    bool accumulates = kind == FORM_MULTIPLY_ADD || k->result->operand->bank == BANK_ZA;
    k->count = 0;
    for (unsigned end = t->source_count; end > 0 && k->count < MOST_ARGUMENTS;) {
        const operand *last = t->sources[end - 1].operand;
        if (is_a64 && last->use & USE_WRITTEN) {
            /* Otherwise it is read only for the lanes that a predicate leaves alone. */
            if (accumulates)
                k->arguments[k->count++] = k->result;
            return;
        }
        unsigned first = end - 1;
        while (is_a64 && first > 0 && t->sources[first - 1].operand->position == last->position)
            first--;
        k->arguments[k->count++] = &t->sources[first + k->result->member % (end - first)];
        end = first;
    }
}

static quantity read_lane(task *k, const port *source, unsigned lane)
{
    return quantity_read(&k->working, source, lane * source->operand->lane_bytes);
}

/* The lane of an argument that lines up with the result's. `index` counts from the first of `count`. */
static quantity aligned_lane(task *k, unsigned index, unsigned count)
{
    const port *source = k->arguments[count - 1 - index];
    const operand *o = source->operand, *result = k->result->operand;
    if (o->lanes <= 1)
        return read_lane(k, source, 0);
    if (k->working.tracker->event->instruction->isa == ISA_X86)
        return quantity_read(&k->working, source, k->lane * result->lane_bytes);
    return read_lane(k, source, o->lanes < result->lanes ? k->lane * o->lanes / result->lanes : k->lane);
}

static quantity signed_sum(task *k, const form *f, quantity x, quantity y)
{
    working *w = &k->working;
    return quantity_sum(w, quantity_negated(w, x, f->negates[0]), quantity_negated(w, y, f->negates[1]));
}

static quantity signed_multiply_add(task *k, const form *f, quantity x, quantity y, quantity z)
{
    working *w = &k->working;
    return quantity_multiply_add(w, quantity_negated(w, x, f->negates[0]), y,
                                 quantity_negated(w, z, f->negates[1]));
}

static quantity lanewise(task *k, const form *f)
{
    bool has_addend = f->kind == FORM_MULTIPLY_ADD;
    unsigned count = has_addend ? 3 : 2;
    quantity x = aligned_lane(k, has_addend && f->variant == 0, count);
    quantity y = aligned_lane(k, has_addend && f->variant != 2 ? 2 : 1, count);
    if (f->kind == FORM_ADD)
        return signed_sum(k, f, x, y);
    return signed_multiply_add(k, f, x, y, has_addend ? aligned_lane(k, f->variant, count) : (quantity){0});
}

static quantity outer_product(task *k, const form *f)
{
    quantity x = read_lane(k, k->arguments[1], k->result->member);
    quantity y = read_lane(k, k->arguments[0], k->lane);
    return signed_multiply_add(k, f, x, y, read_lane(k, k->result, k->lane));
}

/* SVE interleaves the sums of its two sources. Elsewhere each 16 bytes have the first's, then the second's.
 */
static quantity pairwise(task *k, const form *f)
{
    const operand *o = k->arguments[0]->operand;
    unsigned segment = o->name[0] == 'z' ? 2 : MAX(MIN(o->lanes, SEGMENT_BYTES / o->lane_bytes), 1U);
    unsigned inner = k->lane % segment * 2, first = k->lane - k->lane % segment + inner % segment;
    const port *source = k->arguments[k->count > 1 && inner < segment];
    quantity x = read_lane(k, source, first);
    return signed_sum(k, f, x, read_lane(k, source, first + 1));
}

/* Neighbours first, as the hardware does: the order decides the rounding. */
static quantity sum_as_tree(working *w, quantity *lanes, unsigned count)
{
    for (unsigned apart = 1; apart < count; apart *= 2)
        for (unsigned i = 0; i + apart < count; i += 2 * apart)
            lanes[i] = quantity_sum(w, lanes[i], lanes[i + apart]);
    return lanes[0];
}

static quantity reduction(task *k, const form *f)
{
    quantity lanes[MAX_LANES / NARROW] = {0};
    unsigned count = MIN(k->arguments[0]->operand->lanes, (unsigned)G_N_ELEMENTS(lanes));
    for (unsigned i = 0; i < count; i++)
        lanes[i] = read_lane(k, k->arguments[0], i);
    if (f->kind == FORM_TREE_SUM)
        return sum_as_tree(&k->working, lanes, count);
    quantity sum = read_lane(k, k->arguments[1], 0);
    for (unsigned i = 0; i < count; i++)
        sum = quantity_sum(&k->working, sum, lanes[i]);
    return sum;
}

/* The immediate's high four bits choose the products, and its low four the lanes that get their sum. */
static quantity dot_product(task *k, const form *f)
{
    quantity products[SEGMENT_BYTES / NARROW] = {0};
    unsigned count = SEGMENT_BYTES / number_bytes(k->working.type), inner = k->lane % count;
    for (unsigned i = 0; i < count && f->variant >> inner & 1; i++) {
        if (!(f->variant >> (4 + i) & 1))
            continue;
        quantity x = read_lane(k, k->arguments[1], k->lane - inner + i);
        quantity y = read_lane(k, k->arguments[0], k->lane - inner + i);
        products[i] = quantity_multiply_add(&k->working, x, y, (quantity){0});
    }
    return sum_as_tree(&k->working, products, count);
}

static quantity negation(task *k, const form *f)
{
    return quantity_negated(&k->working, aligned_lane(k, f->variant, k->count), true);
}

static quantity multiple(task *k, const form *f)
{
    quantity count = {.value = number_constant(k->working.type, f->variant)};
    return signed_multiply_add(k, f, aligned_lane(k, 0, 1), count, (quantity){0});
}

static const struct {
    quantity (*evaluate)(task *k, const form *f);
    unsigned arguments;
    making made;
} methods[] = {
    [FORM_NEGATE] = {negation, 1, MADE_OTHERWISE},
    [FORM_MULTIPLE] = {multiple, 1, MADE_BY_PRODUCT},
    [FORM_ADD] = {lanewise, 2, MADE_BY_SUM},
    [FORM_MULTIPLY] = {lanewise, 2, MADE_BY_PRODUCT},
    [FORM_MULTIPLY_ADD] = {lanewise, 3, MADE_BY_MULTIPLY_ADD},
    [FORM_OUTER_PRODUCT] = {outer_product, 3, MADE_BY_MULTIPLY_ADD},
    [FORM_PAIRWISE] = {pairwise, 1, MADE_BY_SUM},
    [FORM_TREE_SUM] = {reduction, 1, MADE_BY_SUM},
    [FORM_ORDERED_SUM] = {reduction, 2, MADE_BY_SUM},
    [FORM_DOT] = {dot_product, 2, MADE_BY_MULTIPLY_ADD},
};

/* `working` is large, and its inputs need no clearing. */
static bool begin(task *k, tracker *t, const port *result, unsigned position, bool is_float)
{
    unsigned lane_bytes = result->operand->lane_bytes;
    if ((lane_bytes != NARROW && lane_bytes != WIDE) || position % lane_bytes ||
        (t->where->known && is_float == (t->where->type == ELEMENT_I32)) || (t->form.is_scalar && position))
        return false;
    k->working.tracker = t;
    k->working.type = is_float ? real_type(lane_bytes) : ELEMENT_I32;
    k->result = result;
    k->lane = position / lane_bytes;
    return true;
}

static bool is_borne_out(task *k, const form *f, bool values_only, quantity *out)
{
    working *w = &k->working;
    find_arguments(k, f->kind);
    if (k->count < methods[f->kind].arguments)
        return false;
    w->count = 0;
    w->has_data = false;
    w->values_only = values_only;
    *out = methods[f->kind].evaluate(k, f);
    fingerprint seen = tracker_value(w->tracker, k->result->values->after,
                                     k->lane * k->result->operand->lane_bytes, number_bytes(w->type));
    return out->is_unseen || same_number(w->type, out->value, seen);
}

/* An int32 that is worked out in 64 bits has its carries in the top half. */
static unsigned write_lane(task *k, const form *f, quantity q)
{
    working *w = &k->working;
    tracker *t = w->tracker;
    unsigned lane_bytes = k->result->operand->lane_bytes, position = k->lane * lane_bytes;
    unsigned bytes = number_bytes(w->type);
    if (!w->has_data || !q.meaning || (t->fingerprints && number_is_zero(w->type, q.value)))
        return bytes;
    lineage from = {methods[f->kind].made, w->inputs, w->count};
    tracker_write(t, k->result, position, q.meaning, bytes, from);
    from.made = MADE_OTHERWISE;
    if (bytes < lane_bytes && bits_load(k->result->values->after[0] + position + bytes, bytes))
        tracker_write(t, k->result, position + bytes, meaning_piece(t->pool, q.meaning), bytes, from);
    return lane_bytes;
}

static bool has_narrow_sources(const tracker *t)
{
    const operand *last = t->sources[t->source_count - 1].operand;
    return last->lane_bytes < NARROW;
}

unsigned compute_by_form(tracker *t, const port *result, unsigned position)
{
    task k;
    quantity q;
    if (t->form.kind < FORM_NEGATE || has_narrow_sources(t) ||
        !begin(&k, t, result, position, t->form.is_float) || !is_borne_out(&k, &t->form, false, &q))
        return 0;
    return write_lane(&k, &t->form, q);
}

static unsigned try_form(task *k, form f)
{
    quantity q;
    if (!is_borne_out(k, &f, true, &q) || !k->working.has_data)
        return 0;
    is_borne_out(k, &f, false, &q);
    return write_lane(k, &f, q);
}

unsigned compute_by_search(tracker *t, const port *result, unsigned position)
{
    static const form pairings[] = {{.kind = FORM_ADD},
                                    {.kind = FORM_MULTIPLY},
                                    {FORM_MULTIPLY_ADD, .variant = 0},
                                    {FORM_MULTIPLY_ADD, .variant = 1},
                                    {FORM_MULTIPLY_ADD, .variant = 2}};
    task k;
    if (!begin(&k, t, result, position, t->where->type != ELEMENT_I32))
        return 0;
    unsigned bytes = 0;
    /* A sign flipped by exclusive or. All else is a guess unless there are fingerprints to test it. */
    find_arguments(&k, FORM_NEGATE);
    for (unsigned i = 0; !bytes && i < k.count && (t->fingerprints || t->form.kind == FORM_CLEAR); i++)
        bytes = try_form(&k, (form){FORM_NEGATE, .variant = i});
    if (!t->fingerprints)
        return bytes;
    for (unsigned i = 0; !bytes && i < 4 * G_N_ELEMENTS(pairings); i++)
        bytes =
            try_form(&k, (form){pairings[i / 4].kind, pairings[i / 4].variant, .negates = {i & 1, i & 2}});
    for (unsigned i = 4; !bytes && i <= 2 * LARGEST_IMMEDIATE + 1; i++)
        bytes = try_form(&k, (form){FORM_MULTIPLE, i / 2, .negates = {i & 1}});
    return bytes;
}
