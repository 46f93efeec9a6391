/* Notes what a mask or predicate kept from being loaded, multiplied, added or stored, and where it was set.
 */
#include "inspect/why/follower.h"

#include <string.h>

typedef struct {
    follower *follower;
    const labelled_step *step;
    const labelled_operand *masks[2]; /* an outer product has one for its rows and one for its columns */
} masked_step;

static void *key_of(const operand *o) { return GSIZE_TO_POINTER(location_offset(o->start)); }

static void note(const masked_step *m, unsigned which, masking *out)
{
    const operand *mask = m->masks[which]->operand;
    const moment *set = g_hash_table_lookup(m->follower->setters, key_of(mask));
    if (!out->name)
        *out = (masking){moment_of_event(m->step->event), set ? *set : (moment){0}, mask->name};
}

/* x86 has a bit for each lane, and Arm one for each byte. */
static bool is_off(const labelled_operand *mask, const event *e, const labelled_operand *data, unsigned lane)
{
    const uint8_t *bits = mask->values->before[0];
    const unsigned byte = lane * data->lane_bytes;
    const unsigned bit = e->instruction->isa == ISA_X86 ? byte / data->operand->lane_bytes : byte;
    return bits && mask->operand->bank == BANK_MASK && !(bits[bit / 8] >> bit % 8 & 1);
}

static size_t line_of(const follower *f, factor cell)
{
    const strides step = f->scene->matrices[cell.matrix].step;
    return (size_t)cell.index / MAX(step.row, step.column);
}

/* A mask that rightly ends one row also covers the start of the next, which it was never meant to load. */
static void watch_load(const masked_step *m, const operand *memory)
{
    follower *f = m->follower;
    factor first, cell;
    size_t k;
    if (!follower_cell_at(f, operand_location(memory, 0), &first))
        return;
    for (unsigned lane = 0; lane < memory->lanes; lane++) {
        if (!operand_active(memory, lane) && follower_cell_at(f, operand_location(memory, lane), &cell) &&
            follower_needs(f, cell, &k) && (memory->addresses || line_of(f, cell) == line_of(f, first)))
            note(m, 0, &f->pairs[k].load[cell.matrix]);
    }
}

static bool is_data(const labelled_operand *o)
{
    return o->operand->use & USE_READ && o->before &&
           (o->operand->bank == BANK_VECTOR || o->operand->bank == BANK_ZA);
}

/* The stored registers and their memory operands come in the same order. */
static void watch_store(const masked_step *m, const operand *memory, size_t index)
{
    const labelled_operand *data = m->step->operands, *end = data + m->step->count;
    while (data < end && !(is_data(data) && index-- == 0))
        data++;
    for (unsigned lane = 0; data < end && lane < data->lanes; lane++) {
        const unsigned place = lane * data->lane_bytes / data->operand->lane_bytes;
        carrier *c = g_hash_table_lookup(m->follower->carrier_of, data->before[lane]);
        if (c && place < memory->lanes && !operand_active(memory, place))
            note(m, 0, &c->masked);
    }
}

static void watch_addends(const masked_step *m, const labelled_operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        carrier *c = g_hash_table_lookup(m->follower->carrier_of, o->before[lane]);
        const bool is_kept = c && o->operand->use & USE_WRITTEN && o->after[lane] == c->holding;
        if (c && !is_kept && is_off(m->masks[0], m->step->event, o, lane))
            note(m, 0, &c->masked);
    }
}

static bool holds_factor(const follower *f, const labelled_operand *o, unsigned lane, factor *cell, size_t *k)
{
    return holding_factor(o->before[lane], cell) && follower_needs(f, *cell, k);
}

static void watch_factors(const masked_step *m, const labelled_operand *first, const labelled_operand *second)
{
    follower *f = m->follower;
    const bool is_outer = m->masks[1] != NULL;
    for (unsigned i = 0; i < first->lanes; i++) {
        factor cells[2];
        size_t k[2];
        if (!holds_factor(f, first, i, &cells[0], &k[0]))
            continue;
        for (unsigned j = is_outer ? 0 : i; j < second->lanes && (is_outer || j == i); j++) {
            if (!holds_factor(f, second, j, &cells[1], &k[1]) || k[0] != k[1] ||
                cells[0].matrix == cells[1].matrix)
                continue;
            if (is_off(m->masks[0], m->step->event, first, i))
                note(m, 0, &f->pairs[k[0]].multiply);
            else if (is_outer && is_off(m->masks[1], m->step->event, second, j))
                note(m, 1, &f->pairs[k[0]].multiply);
        }
    }
}

static bool is_named_like(const instruction *in, const char *const *parts)
{
    while (*parts && !strstr(in->mnemonic, *parts))
        parts++;
    return *parts != NULL;
}

/* Only of these is it known that a lane's mask bit decides about that same lane of the sources. */
static void watch_arithmetic(const masked_step *m)
{
    static const char *const products[] = {"mul", "mad", "mla", "mop", NULL};
    static const char *const sums[] = {"add", "sub", NULL};
    const bool multiplies = is_named_like(m->step->event->instruction, products);
    if (!multiplies && !is_named_like(m->step->event->instruction, sums))
        return;
    const labelled_operand *end = m->step->operands + m->step->count;
    for (const labelled_operand *o = m->step->operands; o < end; o++) {
        if (!is_data(o) || o->operand->bank == BANK_ZA)
            continue;
        watch_addends(m, o);
        for (const labelled_operand *other = o + 1; multiplies && other < end; other++) {
            if (is_data(other))
                watch_factors(m, o, other);
        }
    }
}

static void watch_governed(const masked_step *m)
{
    size_t stores = 0;
    for (size_t i = 0; i < m->step->count; i++) {
        const operand *o = m->step->operands[i].operand;
        if (o->bank == BANK_MEMORY && o->use & USE_WRITTEN)
            watch_store(m, o, stores++);
        else if (o->bank == BANK_MEMORY && o->use & USE_READ)
            watch_load(m, o);
    }
    watch_arithmetic(m);
}

void masks_watch(follower *f, const labelled_step *step)
{
    const labelled_operand *end = step->operands + step->count;
    masked_step m = {f, step, {NULL}};
    for (const labelled_operand *o = step->operands; o < end; o++) {
        if (o->operand->use & USE_GOVERNING)
            m.masks[m.masks[0] != NULL] = o;
    }
    if (m.masks[0])
        watch_governed(&m);
    for (const labelled_operand *o = step->operands; o < end; o++) {
        const moment now = moment_of_event(step->event);
        if (o->operand->use & USE_WRITTEN &&
            (o->operand->bank == BANK_MASK || o->operand->bank == BANK_VECTOR))
            g_hash_table_insert(f->setters, key_of(o->operand), g_memdup2(&now, sizeof now));
    }
}
