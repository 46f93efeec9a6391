/* The rules for faults that one instruction commits: each stops at the first that does. */
#include "inspect/check/blame/rules.h"

#include <string.h>

static bool blame_latest(const course *c, const char *deed)
{
    return course_blame(c, c->step.event->step, deed);
}

static bool is_forbidden(const course *c, uint64_t address, const uint8_t *stored, unsigned bytes)
{
    factor cell;
    size_t row, column;
    if (!course_cell(c, address, &cell))
        return false;
    const staged_matrix *m = &c->scene->matrices[cell.matrix];
    const bool is_inside = staged_element(m, cell.index, &row, &column);
    const bool is_wanted =
        c->inquest->finding->kind == FAULT_MODIFIES_INPUT ? is_inside && cell.matrix <= MATRIX_B : !is_inside;
    const uint8_t *on_entry = c->scene->data[cell.matrix][0];
    return is_wanted && memcmp(on_entry + (int64_t)(address - m->address), stored, bytes) != 0;
}

bool blame_store(inquest *q)
{
    g_autoptr(course) c = course_start(q, &q->finding->trial, COURSE_BARE);
    while (c && course_next(c)) {
        const event *e = c->step.event;
        for (size_t i = 0; i < e->effects.count; i++) {
            const operand *o = &e->effects.operands[i];
            const uint8_t *after = o->bank == BANK_MEMORY ? e->values[i].after[0] : NULL;
            for (unsigned lane = 0; after && o->use & USE_WRITTEN && lane < o->lanes; lane++) {
                if (operand_active(o, lane) &&
                    is_forbidden(c, operand_location(o, lane), after + (size_t)lane * o->lane_bytes,
                                 o->lane_bytes))
                    return blame_latest(c, "makes the first such store");
            }
        }
    }
    return false;
}

/* The runs have different inputs, so what differs between them comes from the matrices. */
static bool holds_data(const event *e, size_t i)
{
    const operand *o = &e->effects.operands[i];
    const uint8_t *const *bytes = o->use & USE_WRITTEN ? e->values[i].after : e->values[i].before;
    return o->use & (USE_READ | USE_WRITTEN) && o->bank != BANK_FLAGS && bytes[0] && bytes[1] &&
           memcmp(bytes[0], bytes[1], o->lane_bytes) != 0;
}

static bool narrows(const course *c)
{
    static const char *const conversions[] = {"cvt", NULL};
    static const char *const cuts[] = {"movsx", "movzx", "cwde", "sxt",  "uxt", "ldrh", "ldrsh",
                                       "ldrb",  "ldrsb", "xtn",  "pack", "wd",  NULL};
    static const char *const to_float[] = {"2ss", "2ps", NULL};
    const bool converts = course_is_named(c, conversions), is_whole = c->scene->type == ELEMENT_I32;
    if (!converts && !(is_whole && course_is_named(c, cuts)))
        return false;
    const event *e = c->step.event;
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        /* A float is as wide as an int32, and yet too narrow for it. */
        const bool is_float =
            is_whole && converts && o->use & USE_WRITTEN && o->bank == BANK_VECTOR &&
            (e->instruction->isa == ISA_X86 ? course_is_named(c, to_float) : o->lane_bytes == sizeof(float));
        if (holds_data(e, i) && (is_float || o->lane_bytes < element_size(c->scene->type)))
            return true;
    }
    return false;
}

bool blame_narrowing(inquest *q)
{
    g_autoptr(course) c = course_start(q, &q->finding->trial, COURSE_BARE);
    while (c && course_next(c)) {
        if (narrows(c))
            return blame_latest(c, "is the first to use the narrower type");
    }
    return false;
}

bool blame_old_value(inquest *q)
{
    const finding *f = q->finding;
    g_autoptr(course) c = f->has_element ? course_start(q, &f->trial, COURSE_BARE) : NULL;
    const uint64_t address = c ? course_address(c, MATRIX_C, f->row, f->column) : 0;
    while (c && course_next(c)) {
        if (course_touches(c, USE_READ, address))
            return blame_latest(c, "reads the element's old value");
        if (course_touches(c, USE_WRITTEN, address))
            break;
    }
    return false;
}

static bool is_a(const holding *h, meaning_kind kind)
{
    return h && h->meaning && meaning_kind_of(h->meaning) == kind;
}

/* Whether the latest step made an unexplained value out of explained ones and something that is not 0. */
static bool adds_junk(const course *c)
{
    static const char *const sums[] = {"add", "mla", "mad", "mopa", NULL};
    bool is_obscure = false, has_junk = false;
    for (const labelled_operand *o = c->step.operands; o < c->step.operands + c->step.count; o++) {
        for (unsigned lane = 0; o->holds_elements && lane < o->lanes; lane++) {
            static const uint8_t zeros[sizeof(double)];
            const unsigned use = o->operand->use;
            is_obscure |= use & USE_WRITTEN && o->after && o->after[lane] &&
                          o->after[lane]->step == c->step.event->step &&
                          is_a(o->after[lane], MEANING_UNKNOWN);
            has_junk |=
                use & USE_READ && o->values->before[0] && o->lane_bytes <= sizeof zeros &&
                memcmp(o->values->before[0] + (size_t)lane * o->lane_bytes, zeros, o->lane_bytes) != 0;
        }
    }
    return is_obscure && has_junk && course_is_named(c, sums);
}

/* The earliest load of scratch as it was on entry that the holding was made from. */
static uint64_t first_scratch_load(const holding *result)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    uint64_t first = 0;
    if (result)
        g_ptr_array_add(pending, (void *)result);
    while (pending->len) {
        const holding *h = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        for (const holding *const *s = h->sources; s < h->sources + h->source_count; s++) {
            if (is_a(*s, MEANING_CELL) && !(*s)->step && meaning_cell((*s)->meaning).matrix == MATRIX_SCRATCH)
                first = first ? MIN(first, h->step) : h->step;
            if (*s && g_hash_table_add(seen, (void *)*s))
                g_ptr_array_add(pending, (void *)*s);
        }
    }
    return first;
}

bool blame_unset(inquest *q)
{
    const finding *f = q->finding;
    g_autoptr(course) c = f->has_element ? course_start(q, &f->trial, COURSE_WITH_HISTORY) : NULL;
    if (!c)
        return false;
    uint64_t junk = 0;
    for (bool is_clean = true; course_next(c); is_clean = labeller_unexplained(c->labeller) == 0)
        junk = is_clean && adds_junk(c) ? c->step.event->step : junk;
    const holding *result = labeller_holding(c->labeller, course_address(c, MATRIX_C, f->row, f->column));
    return course_blame(c, first_scratch_load(result), "reads scratch that was never written") ||
           (is_a(result, MEANING_UNKNOWN) && course_blame(c, junk, "is the first to add to such a value"));
}
