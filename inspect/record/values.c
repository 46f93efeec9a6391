/* Packs the lanes of each operand, reading memory a run of active lanes at a time. */
#include "inspect/record/values.h"

#include <string.h>

enum { PACKED_ALIGNMENT = 8 };

static size_t packed_size(const operand *o)
{
    return ((size_t)o->lanes * o->lane_bytes + PACKED_ALIGNMENT - 1) / PACKED_ALIGNMENT * PACKED_ALIGNMENT;
}

static bool is_dense(const operand *o) { return !o->addresses && o->stride == o->lane_bytes; }

static void copy_register(const operand *o, const registers *state, uint8_t *to)
{
    const uint8_t *file = (const uint8_t *)state;
    size_t each = o->lane_bytes;
    if (is_dense(o)) {
        memcpy(to, file + location_offset(o->start), o->lanes * each);
        return;
    }
    for (unsigned lane = 0; lane < o->lanes; lane++)
        memcpy(to + lane * each, file + location_offset(operand_location(o, lane)), each);
}

static void copy_memory(const step_values *v, const operand *o, uint8_t *to)
{
    size_t each = o->lane_bytes;
    memset(to, 0, o->lanes * each);
    for (unsigned lane = 0, end; lane < o->lanes; lane = end) {
        end = lane + 1;
        if (!operand_active(o, lane))
            continue;
        while (is_dense(o) && end < o->lanes && operand_active(o, end))
            end++;
        v->read(v->context, operand_location(o, lane), to + lane * each, (end - lane) * each);
    }
}

static const uint8_t *copy_operand(step_values *v, const operand *o, const registers *state)
{
    uint8_t *to = v->bytes + v->bytes_used;
    v->bytes_used += packed_size(o);
    if (o->bank == BANK_MEMORY)
        copy_memory(v, o, to);
    else
        copy_register(o, state, to);
    return to;
}

static void make_room(step_values *v, const effects *e)
{
    size_t bytes = PACKED_ALIGNMENT;
    for (size_t i = 0; i < e->count; i++)
        bytes += 2 * packed_size(&e->operands[i]);
    if (bytes > v->byte_room) {
        v->bytes = g_realloc(v->bytes, bytes);
        v->byte_room = bytes;
    }
    if (e->count > v->operand_room) {
        v->operands = g_renew(operand_bytes, v->operands, e->count);
        v->operand_room = e->count;
    }
    v->bytes_used = 0;
}

void step_values_before(step_values *v, const effects *e, const registers *state)
{
    make_room(v, e);
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        bool is_wanted = o->bank != BANK_MEMORY || (o->use & USE_READ);
        v->operands[i] = (operand_bytes){.before = is_wanted ? copy_operand(v, o, state) : NULL};
    }
}

const operand_bytes *step_values_after(step_values *v, const effects *e, const registers *state)
{
    for (size_t i = 0; i < e->count; i++) {
        if (e->operands[i].use & USE_WRITTEN)
            v->operands[i].after = copy_operand(v, &e->operands[i], state);
    }
    return v->operands;
}

void step_values_clear(step_values *v)
{
    g_free(v->operands);
    g_free(v->bytes);
}
