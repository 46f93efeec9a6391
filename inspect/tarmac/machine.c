/* Applies register records, and keeps track of which bytes they have given and of the vector lengths. */
#include "inspect/tarmac/machine.h"

#include <string.h>

enum { NEON_BYTES = 16, SVCR_SM = 1, SVCR_ZA = 2 };

static const size_t stack_offset = offsetof(registers, general) + A64_SP * sizeof(uint64_t);

machine *machine_new(void)
{
    machine *m = g_new0(machine, 1);
    m->state.isa = ISA_A64;
    m->state.vector_bytes = NEON_BYTES;
    m->stack = ANY_STACK;
    return m;
}

static void apply_lengths(machine *m)
{
    registers *s = &m->state;
    s->vector_bytes = m->lengths[s->streaming] ? m->lengths[s->streaming] : NEON_BYTES;
    s->streaming_bytes = m->lengths[true];
}

void machine_measure(machine *m, const tarmac_target *t)
{
    if (!t->vector_bytes)
        return;
    /* An excerpt that uses ZA started after its smstart. */
    if (t->family == FAMILY_ZA && !m->is_mode_known)
        m->state.streaming = m->state.za_on = true;
    m->lengths[t->family == FAMILY_ZA || m->state.streaming] = t->vector_bytes;
    apply_lengths(m);
}

void machine_set_mode(machine *m, unsigned bits)
{
    m->is_mode_known = true;
    m->state.streaming = bits & SVCR_SM;
    m->state.za_on = bits & SVCR_ZA;
    apply_lengths(m);
}

void machine_use_stack(machine *m, int stack)
{
    if (stack == ANY_STACK || stack == m->stack)
        return;
    /* Before the first instruction, a plain SP is the one in use. */
    if (m->stack != ANY_STACK || m->is_stack_known[stack]) {
        m->state.general[A64_SP] = m->stacks[stack];
        memset(m->known + stack_offset, m->is_stack_known[stack], sizeof(uint64_t));
    }
    m->stack = stack;
}

static void put(machine *m, const register_write *w)
{
    uint8_t *file = (uint8_t *)&m->state;
    const unsigned cell = w->target.cell_bytes;
    if (!w->states && !cell) {
        memcpy(file + w->target.offset, w->bytes, w->count);
        memset(m->known + w->target.offset, 1, w->count);
        return;
    }
    for (size_t i = 0; i < w->count; i++) {
        size_t at = w->target.offset + (cell ? (i - i % cell) * MAX_VECTOR_BYTES + i % cell : i);
        if (w->states && w->states[i] == BYTE_UNTOUCHED)
            continue;
        m->known[at] = !w->states || w->states[i] == BYTE_GIVEN;
        file[at] = w->bytes[i];
    }
}

void machine_write(machine *m, const register_write *w)
{
    const tarmac_target *t = &w->target;
    m->is_recorded[t->family] = true;
    if (t->family == FAMILY_MODE) {
        if (!w->states)
            machine_set_mode(m, w->bytes[0]);
        return;
    }
    if (t->family == FAMILY_STACK) {
        int stack = t->stack == ANY_STACK ? m->stack : t->stack;
        if (stack != ANY_STACK) {
            memcpy(&m->stacks[stack], w->bytes, sizeof(uint64_t));
            m->is_stack_known[stack] = !w->states;
        }
        if (m->stack != ANY_STACK && stack != m->stack)
            return;
    }
    if (t->family == FAMILY_MASK)
        m->learnt_predicates &= ~(1U << (t->offset - offsetof(registers, mask)) / sizeof m->state.mask[0]);
    machine_measure(m, t);
    put(m, w);
}

bool machine_knows(const machine *m, const operand *o)
{
    const uint8_t *known = m->known + location_offset(o->start);
    if (o->stride == o->lane_bytes)
        return !memchr(known, 0, (size_t)o->lanes * o->lane_bytes);
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (memchr(known + lane * o->stride, 0, o->lane_bytes))
            return false;
    }
    return true;
}

void machine_forget(machine *m, const operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (operand_active(o, lane))
            memset(m->known + location_offset(operand_location(o, lane)), 0, o->lane_bytes);
    }
}

void machine_zero(machine *m, size_t offset, size_t bytes)
{
    memset((uint8_t *)&m->state + offset, 0, bytes);
    memset(m->known + offset, 1, bytes);
}
