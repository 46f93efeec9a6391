/* Copies steps, and walks a value's history back to its loads. */
#include "inspect/report/trace/feeders.h"

#include "inspect/report/trace/lanes.h"

#include <string.h>

/* Hands out a block piece by piece; without a block, it only measures. */
typedef struct {
    char *block;
    size_t used;
} packer;

static void *pack(packer *p, const void *from, size_t bytes)
{
    if (!from)
        return NULL;
    void *copy = p->block ? memcpy(p->block + p->used, from, bytes) : NULL;
    p->used += (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    return copy;
}

static labelled_operand pack_operand(packer *p, labelled_operand o)
{
    operand decoded = *o.operand;
    operand_values values = {0};
    const size_t holdings = o.lanes * sizeof(holding *);
    decoded.addresses = pack(p, decoded.addresses, decoded.lanes * sizeof(uint64_t));
    values.after[0] = pack(p, o.values->after[0], (size_t)o.lanes * o.lane_bytes);
    o.before = (const holding *const *)pack(p, o.after ? (const void *)o.before : NULL, holdings);
    o.after = (const holding *const *)pack(p, (const void *)o.after, holdings);
    o.operand = pack(p, &decoded, sizeof decoded);
    o.values = pack(p, &values, sizeof values);
    return o;
}

static labelled_step *pack_step(packer *p, const labelled_step *step)
{
    event e = {
        .step = step->event->step, .instruction = step->event->instruction, .place = step->event->place};
    labelled_step *copy = pack(p, step, sizeof *step);
    const event *event_copy = pack(p, &e, sizeof e);
    labelled_operand *operands = pack(p, step->operands, step->count * sizeof *operands);
    for (size_t i = 0; i < step->count; i++) {
        const labelled_operand o = pack_operand(p, step->operands[i]);
        if (operands)
            operands[i] = o;
    }
    if (copy)
        *copy = (labelled_step){event_copy, operands, step->count};
    return copy;
}

static bool makes_data(const labelled_step *step)
{
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        for (unsigned lane = 0; lane < o->lanes; lane++) {
            if (lane_is_new(o, lane) && meaning_kind_of(lane_meaning(o, lane)) != MEANING_ADDRESS)
                return true;
        }
    }
    return false;
}

labelled_step *step_keep(const labelled_step *step)
{
    if (!makes_data(step))
        return NULL;
    packer measure = {0};
    pack_step(&measure, step);
    return pack_step(&(packer){.block = g_malloc(measure.used)}, step);
}

const holding *step_own_sum(const labelled_step *step, size_t row, size_t column)
{
    const holding *found = NULL;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        for (unsigned lane = 0; lane < o->lanes; lane++) {
            own_sum sum;
            if (lane_is_new(o, lane) && meaning_is_own_sum(lane_meaning(o, lane), &sum) && sum.row == row &&
                sum.column == column)
                found = o->after[lane];
        }
    }
    return found;
}

GHashTable *feeders_of(const holding *result)
{
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (holding *)result);
    while (waiting->len) {
        holding *h = g_ptr_array_steal_index_fast(waiting, waiting->len - 1);
        if (!h || !g_hash_table_add(seen, h))
            continue;
        for (unsigned i = 0; i < h->source_count; i++)
            g_ptr_array_add(waiting, (holding *)h->sources[i]);
    }
    return seen;
}
