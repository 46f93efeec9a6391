/* Works out the address of each lane that an A64 instruction loads or stores. */
#include "inspect/decode/a64/step.h"

#include <string.h>

/* DCZID_EL0 gives the size. It is this on Arm's own cores, and glibc uses `dc zva` at no other. */
enum { USUAL_BLOCK_BYTES = 64 };

void a64_add_address_registers(const a64_step *step, unsigned position)
{
    const a64_meaning *m = step->meaning;
    const a64_address *a = &m->statement.operands[position].address;
    /* To `adr z0.d, [z1.d, z2.d]`, which has a result and no access, they are plain sources. */
    unsigned use = m->traits & A64_WRITES ? USE_READ : USE_ADDRESS;
    a64_add_whole(step, &a->base, position, a->writes_back ? use | USE_WRITTEN : use);
    if (a->index.kind)
        a64_add_whole(step, &a->index, position, use);
}

/* Of a vector, the lane that starts at that byte. */
static uint64_t value_of(const registers *state, const a64_register *r, unsigned byte)
{
    if (r->kind != A64_Z)
        return a64_general_value(state, r);
    uint64_t value = 0;
    memcpy(&value, &state->vector[r->number][byte], MIN(r->lane_bytes, MIN(8U, MAX_VECTOR_BYTES - byte)));
    return value;
}

static uint64_t address_of(const a64_step *step, const operand *memory, unsigned byte)
{
    const a64_meaning *m = step->meaning;
    const a64_operand *text = &m->statement.operands[m->transfer.position];
    if (text->kind != A64_ADDRESS)
        return a64_target(m, step->pc);
    const a64_address *a = &text->address;
    uint64_t index = value_of(step->before, &a->index, byte);
    if (a->extension != A64_WHOLE)
        index = a->extension == A64_SXTW ? (uint64_t)(int32_t)index : (uint32_t)index;
    uint64_t unit = a->in_vectors ? (uint64_t)memory->lanes * memory->lane_bytes : 1;
    return value_of(step->before, &a->base, byte) + (index << a->shift) + (uint64_t)a->offset * unit;
}

static bool is_gather(const a64_meaning *m)
{
    const a64_operand *text = &m->statement.operands[m->transfer.position];
    return text->kind == A64_ADDRESS &&
           (text->address.base.kind == A64_Z || text->address.index.kind == A64_Z);
}

/* Every segment of the register gets the same bytes, under the first segment's predicate. */
static void repeat_segment(const a64_step *step, operand *memory, operand *data)
{
    unsigned period = MAX(step->meaning->transfer.period / memory->lane_bytes, 1U);
    unsigned filled = memory->lanes - memory->lanes % period;
    uint64_t first = data->active[0];
    memset(data->active, 0, sizeof data->active);
    for (unsigned lane = 0; lane < memory->lanes; lane++) {
        step->scratch->addresses[lane] = memory->start + (uint64_t)(lane % period) * memory->lane_bytes;
        data->active[lane / 64] |= (uint64_t)(lane < filled && first >> lane % period & 1) << lane % 64;
    }
    memory->addresses = step->scratch->addresses;
}

/* The memory of `data`, which is the given one of `count` registers. */
static operand memory_of(const a64_step *step, operand *data, unsigned member, unsigned count)
{
    const a64_transfer *t = &step->meaning->transfer;
    bool is_zero_register = data->bank == BANK_GENERAL && !data->lanes;
    operand o = {
        .name = g_intern_static_string("memory"),
        .bank = BANK_MEMORY,
        .use = t->use,
        .position = t->position,
        .lanes = is_zero_register ? 1 : data->lanes,
        .lane_bytes = t->lane_bytes ? t->lane_bytes : data->lane_bytes,
    };
    uint64_t apart = (uint64_t)o.lane_bytes * (t->interleaved ? 1 : o.lanes);
    o.start = address_of(step, &o, 0) + member * apart;
    o.stride = t->broadcast ? 0 : (int64_t)o.lane_bytes * (t->interleaved ? count : 1);
    if (t->period) {
        repeat_segment(step, &o, data);
    } else if (is_gather(step->meaning) && data->bank == BANK_VECTOR) {
        for (unsigned lane = 0; lane < o.lanes; lane++)
            step->scratch->addresses[lane] = address_of(step, &o, lane * data->lane_bytes);
        o.addresses = step->scratch->addresses;
    }
    memcpy(o.active, data->active, sizeof o.active);
    o.active[0] |= is_zero_register;
    return o;
}

static bool is_transferred(const a64_transfer *t, const operand *o)
{
    return o->position >= t->first && o->position < t->end && !(o->use & USE_ADDRESS);
}

void a64_add_memory(const a64_step *step)
{
    const a64_transfer *t = &step->meaning->transfer;
    unsigned known = step->operands->len, count = 0, member = 0;
    for (unsigned i = 0; i < known; i++)
        count += is_transferred(t, &g_array_index(step->operands, operand, i));
    for (unsigned i = 0; i < known; i++) {
        operand *data = &g_array_index(step->operands, operand, i);
        if (is_transferred(t, data)) {
            operand memory = memory_of(step, data, member++, count);
            g_array_append_val(step->operands, memory);
        }
    }
}

void a64_add_zeroed_block(const a64_step *step)
{
    uint64_t inside = a64_general_value(step->before, step->meaning->statement.operands[1].members);
    unsigned bytes = step->before->zeroed_block_bytes ? step->before->zeroed_block_bytes : USUAL_BLOCK_BYTES;
    unsigned each = MAX(bytes / MAX_LANES, 1U);
    a64_add(step, (operand){g_intern_static_string("memory"), BANK_MEMORY, USE_WRITTEN, .position = 1,
                            .lanes = bytes / each, .lane_bytes = each, .start = inside - inside % bytes,
                            .stride = each});
}
