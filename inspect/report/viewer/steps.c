/* Parts what a step shares with other passes of its loop from what is its own: the numbers in its labels, its
 * addresses, and how long ago its sources were written. */
#include "inspect/report/viewer/steps.h"

/* These are the page's too: see packed.d.ts. */
enum { MADE_KEPT = MADE_OTHERWISE + 1, STEP_MULTIPLIES = 1, STEP_STORES = 2 };
typedef enum {
    VALUES_NONE,
    VALUES_INTEGER,
    VALUES_POINTER,
    VALUES_FLOAT,
    VALUES_DERIVED,
    VALUES_MASK
} value_kind;

step_packer step_packer_new(const scene *where)
{
    return (step_packer){.where = where,
                         .seen = g_array_new(FALSE, FALSE, sizeof(seen_instruction)),
                         .names = json_array(),
                         .indexes = g_hash_table_new(NULL, NULL),
                         .values = g_string_new(NULL),
                         .tuples = tuples_new(),
                         .labels = label_packer_new(where),
                         .ledger = ledger_new()};
}

void step_packer_clear(step_packer *p)
{
    g_array_unref(p->seen);
    json_decref(p->names);
    g_hash_table_unref(p->indexes);
    g_string_free(p->values, TRUE);
    tuples_clear(&p->tuples);
    label_packer_clear(&p->labels);
    ledger_clear(&p->ledger);
    const numbers lists[] = {p->forms, p->arguments, p->own_arguments, p->ages, p->stack};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_free(lists[i].items);
}

/* Gives `next` to a key that has no index yet. */
static size_t index_of(step_packer *p, const void *key, size_t next)
{
    void *index;
    if (g_hash_table_lookup_extended(p->indexes, key, NULL, &index))
        return GPOINTER_TO_SIZE(index);
    g_hash_table_insert(p->indexes, (void *)key, GSIZE_TO_POINTER(next));
    return next;
}

static int64_t count_execution(step_packer *p, const event *e)
{
    const size_t index = index_of(p, e->instruction, p->seen->len);
    if (index == p->seen->len)
        g_array_append_vals(p->seen, &(seen_instruction){e->instruction, e->place, 0}, 1);
    g_array_index(p->seen, seen_instruction, index).executions++;
    return (int64_t)index;
}

static int64_t add_argument(step_packer *p, int64_t number)
{
    numbers_add(&p->own_arguments, number);
    return (int64_t)p->own_arguments.count - 1;
}

/* The argument that says how long ago that step was. */
static int64_t age_argument(step_packer *p, uint64_t step)
{
    const int64_t age = (int64_t)(p->step - step);
    for (size_t i = 0; i < p->ages.count; i++) {
        if (p->own_arguments.items[p->ages.items[i]] == age)
            return p->ages.items[i];
    }
    numbers_add(&p->ages, add_argument(p, age));
    return p->ages.items[p->ages.count - 1];
}

static void push_label(step_packer *p, const holding *h)
{
    label_pack(&p->labels, meaning_held(h), p->step, &p->own_arguments, &p->stack);
}

static void push_source(step_packer *p, const holding *h)
{
    lane_place place;
    if (ledger_find(&p->ledger, h, &place)) {
        numbers_add(&p->stack, age_argument(p, place.step));
        numbers_add(&p->stack, place.write);
        numbers_add(&p->stack, place.lane);
    } else {
        numbers_add(&p->stack, -1);
        push_label(p, h);
    }
}

static int64_t pack_lane(step_packer *p, const holding *h, bool is_active, bool is_written)
{
    const size_t start = p->stack.count;
    const bool is_kept = h && h->step != p->step;
    numbers_add(&p->stack, is_active);
    numbers_add(&p->stack, !h || !is_written ? -1 : is_kept ? MADE_KEPT : (int)h->made);
    push_label(p, h);
    if (is_written && is_kept)
        push_source(p, h);
    for (unsigned i = 0; is_written && h && !is_kept && i < h->source_count; i++)
        push_source(p, h->sources[i]);
    return tuples_take(&p->tuples, &p->stack, start);
}

static int64_t pack_lanes(step_packer *p, const labelled_operand *o, const lane_set *mask, bool is_written)
{
    const size_t start = p->stack.count;
    const holding *const *held = is_written ? o->after : o->before;
    for (unsigned lane = 0; lane < (mask ? mask->count : o->lanes); lane++) {
        const holding *h = !mask && lane_exists(o, lane) ? held[lane] : NULL;
        numbers_add(&p->stack, pack_lane(p, h, mask ? mask->on[lane] : lane_is_active(o, lane), is_written));
    }
    return tuples_take(&p->tuples, &p->stack, start);
}

static void push_name(step_packer *p, const operand *o)
{
    const size_t index = index_of(p, o->name, json_array_size(p->names));
    if (index == json_array_size(p->names))
        json_array_append_new(p->names, json_string(o->name));
    numbers_add(&p->stack, (int64_t)index);
    numbers_add(&p->stack, o->bank);
    numbers_add(&p->stack, o->bank <= BANK_MASK ? register_number(o) : 0);
}

static void push_place(step_packer *p, const labelled_operand *o)
{
    const bank where = o->operand->bank;
    const location first = where == BANK_MEMORY ? lane_location(o, 0)
                           : where == BANK_ZA   ? REGISTER_LOCATION(za)
                                                : 0;
    numbers_add(&p->stack, where == BANK_MEMORY ? (int64_t)(first >> 32) : 0);
    numbers_add(&p->stack, where == BANK_MEMORY ? add_argument(p, (uint32_t)first) : -1);
    const size_t start = p->stack.count;
    for (unsigned lane = 0; (where == BANK_MEMORY || where == BANK_ZA) && lane < o->lanes; lane++)
        numbers_add(&p->stack, (int64_t)(lane_location(o, lane) - first));
    numbers_add(&p->stack, tuples_take(&p->tuples, &p->stack, start));
}

static int64_t pack_operand(step_packer *p, const labelled_operand *o, value_kind kind, int64_t lanes)
{
    const size_t start = p->stack.count;
    push_name(p, o->operand);
    numbers_add(&p->stack, o->lane_bytes);
    numbers_add(&p->stack, kind);
    numbers_add(&p->stack, lanes);
    push_place(p, o);
    return tuples_take(&p->tuples, &p->stack, start);
}

static int64_t pack_write(step_packer *p, const labelled_step *step, const labelled_operand *o)
{
    lane_set mask;
    const bool is_mask = mask_lanes(step, o, &mask);
    const number_type type = lane_type(p->where, step, o);
    const bool is_derived = ledger_add(&p->ledger, o, type.is_float && !is_mask);
    const value_kind kind = is_mask                ? VALUES_MASK
                            : is_derived           ? VALUES_DERIVED
                            : !o->values->after[0] ? VALUES_NONE
                            : type.is_float        ? VALUES_FLOAT
                            : type.may_point       ? VALUES_POINTER
                                                   : VALUES_INTEGER;
    if (kind >= VALUES_INTEGER && kind <= VALUES_FLOAT)
        g_string_append_len(p->values, (const char *)o->values->after[0], (gssize)o->lanes * o->lane_bytes);
    if (o->operand->bank == BANK_ZA)
        p->za_bytes = MAX(p->za_bytes, o->lanes * o->lane_bytes);
    return pack_operand(p, o, kind, pack_lanes(p, o, is_mask ? &mask : NULL, true));
}

static bool is_shown(const labelled_operand *o, unsigned uses)
{
    return o->operand->use & uses && o->operand->bank != BANK_FLAGS && o->lanes;
}

static bool lies_in_c(const scene *where, uint64_t address)
{
    const staged_matrix *c = &where->matrices[MATRIX_C];
    const uint64_t index = (address - c->address) / element_size(where->type);
    size_t row, column;
    return index < c->extent && staged_element(c, (ptrdiff_t)index, &row, &column);
}

static int64_t deeds_of(const step_packer *p, const labelled_operand *written)
{
    int64_t deeds = 0;
    for (unsigned lane = 0; lane < written->lanes; lane++) {
        const holding *h = written->after[lane];
        if (h && h->step == p->step && (h->made == MADE_BY_PRODUCT || h->made == MADE_BY_MULTIPLY_ADD))
            deeds |= STEP_MULTIPLIES;
        if (written->operand->bank == BANK_MEMORY && lane_is_active(written, lane) &&
            (!p->where->known || lies_in_c(p->where, lane_location(written, lane))))
            deeds |= STEP_STORES;
    }
    return deeds;
}

static int64_t pack_writes(step_packer *p, const labelled_step *step, int64_t *deeds)
{
    const size_t start = p->stack.count;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (is_shown(o, USE_WRITTEN)) {
            *deeds |= deeds_of(p, o);
            numbers_add(&p->stack, pack_write(p, step, o));
        }
    }
    return tuples_take(&p->tuples, &p->stack, start);
}

static int64_t pack_reads(step_packer *p, const labelled_step *step)
{
    const size_t start = p->stack.count;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (!is_shown(o, USE_READ | USE_ADDRESS | USE_GOVERNING))
            continue;
        const int64_t lanes = o->operand->bank == BANK_MEMORY ? pack_lanes(p, o, NULL, false)
                                                              : tuples_index(&p->tuples, NULL, 0);
        numbers_add(&p->stack, pack_operand(p, o, VALUES_NONE, lanes));
    }
    return tuples_take(&p->tuples, &p->stack, start);
}

void step_pack(step_packer *p, const labelled_step *step)
{
    const event *e = step->event;
    p->step = e->step;
    p->own_arguments.count = p->ages.count = 0;
    p->vector_bytes = MAX(p->vector_bytes, e->state->vector_bytes);
    ledger_begin_step(&p->ledger);

    const size_t values_before = p->values->len;
    int64_t deeds = 0;
    const int64_t writes = pack_writes(p, step, &deeds), reads = pack_reads(p, step);
    const int64_t form[] = {count_execution(p, e),
                            deeds,
                            (int64_t)p->own_arguments.count,
                            (int64_t)(p->values->len - values_before),
                            writes,
                            reads};
    numbers_add(&p->forms, tuples_index(&p->tuples, form, G_N_ELEMENTS(form)));
    for (size_t i = 0; i < p->own_arguments.count; i++)
        numbers_add(&p->arguments, p->own_arguments.items[i]);
}
