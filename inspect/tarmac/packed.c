/* Copies lanes out of the registers, and out of an instruction's memory records. */
#include "inspect/tarmac/packed.h"

#include <string.h>

enum { ALIGNMENT = 8 };

static size_t size_of(const operand *o)
{
    return ((size_t)o->lanes * o->lane_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static uint8_t *take_room(packed_values *v, const operand *o)
{
    v->bytes_used += size_of(o);
    return v->bytes + v->bytes_used - size_of(o);
}

static const uint8_t *pack_register(packed_values *v, const operand *o, const machine *m)
{
    if (!machine_knows(m, o))
        return NULL;
    const uint8_t *from = (const uint8_t *)&m->state + location_offset(o->start);
    uint8_t *to = take_room(v, o);
    const size_t each = o->lane_bytes;
    if (o->stride == o->lane_bytes)
        return memcpy(to, from, o->lanes * each);
    for (unsigned lane = 0; lane < o->lanes; lane++)
        memcpy(to + lane * each, from + lane * o->stride, each);
    return to;
}

void packed_before(packed_values *v, const effects *e, const machine *m)
{
    size_t bytes = ALIGNMENT;
    for (size_t i = 0; i < e->count; i++)
        bytes += 2 * size_of(&e->operands[i]);
    if (bytes > v->byte_room) {
        v->byte_room = bytes;
        v->bytes = g_realloc(v->bytes, bytes);
    }
    if (e->count >= v->operand_room) {
        v->operand_room = e->count + 1;
        v->operands = g_renew(operand_values, v->operands, v->operand_room);
    }
    v->bytes_used = 0;
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        v->operands[i] = (operand_values){.before = {o->bank == BANK_MEMORY ? NULL : pack_register(v, o, m)}};
    }
}

/* The register that the nth operand of memory is loaded into or stored from, or e->count. */
static size_t partner_of(const effects *e, const operand *memory, size_t nth)
{
    if (memory->use != USE_READ && memory->use != USE_WRITTEN)
        return e->count;
    size_t registers_count = 0, memory_count = 0, found = e->count;
    unsigned use = memory->use == USE_READ ? USE_WRITTEN : USE_READ;
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (o->bank == BANK_MEMORY)
            memory_count++;
        else if (o->position < memory->position && o->use & use && registers_count++ == nth)
            found = i;
    }
    bool fits = found < e->count && registers_count == memory_count &&
                e->operands[found].lanes == memory->lanes &&
                e->operands[found].lane_bytes >= memory->lane_bytes;
    return fits ? found : e->count;
}

/* What the records lack is taken from the register on the other side of the transfer. */
static const uint8_t *pack_memory(packed_values *v, const effects *e, const operand *o, size_t nth,
                                  const tarmac_group *g, bool is_store)
{
    uint8_t *to = take_room(v, o);
    const size_t each = o->lane_bytes;
    memset(to, 0, o->lanes * each);
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (!operand_active(o, lane) ||
            group_read(g, is_store, operand_location(o, lane), to + lane * each, each))
            continue;
        size_t partner = partner_of(e, o, nth);
        if (partner == e->count)
            return NULL;
        const uint8_t *from = is_store ? v->operands[partner].before[0] : v->operands[partner].after[0];
        if (!from)
            return NULL;
        memcpy(to + lane * each, from + (size_t)lane * e->operands[partner].lane_bytes, each);
    }
    return to;
}

bool packed_after(packed_values *v, const effects *e, const machine *m, const tarmac_group *g)
{
    bool is_whole = true;
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (o->bank == BANK_MEMORY || !(o->use & USE_WRITTEN))
            continue;
        v->operands[i].after[0] = pack_register(v, o, m);
        is_whole &= v->operands[i].after[0] || o->bank == BANK_FLAGS ||
                    o->start == REGISTER_LOCATION(general[A64_SP]);
    }
    for (size_t i = 0, nth = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (o->bank != BANK_MEMORY)
            continue;
        if (o->use & USE_READ)
            v->operands[i].before[0] = pack_memory(v, e, o, nth, g, false);
        if (o->use & USE_WRITTEN)
            is_whole &= (v->operands[i].after[0] = pack_memory(v, e, o, nth, g, true)) != NULL;
        nth++;
    }
    return is_whole;
}

void packed_clear(packed_values *v)
{
    g_free(v->operands);
    g_free(v->bytes);
}
