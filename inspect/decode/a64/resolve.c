/* Turns an A64 instruction's register operands, named and implied, into lanes. */
#include "inspect/decode/a64/predicate.h"
#include "inspect/decode/a64/step.h"

enum { NEON_BYTES = 16, FFR = 16, LINK = 30, SVCR_SM = 1, SVCR_ZA = 2 };

static void activate_all(operand *o)
{
    for (unsigned word = 0; word * 64 < o->lanes; word++)
        o->active[word] = UINT64_MAX >> (64 - MIN(o->lanes - word * 64, 64U));
}

operand *a64_add(const a64_step *step, operand o)
{
    activate_all(&o);
    g_array_append_val(step->operands, o);
    return &g_array_index(step->operands, operand, step->operands->len - 1);
}

uint64_t a64_general_value(const registers *state, const a64_register *r)
{
    uint64_t value = r->kind == A64_GENERAL ? state->general[r->number] : 0;
    return r->lane_bytes == 4 ? (uint32_t)value : value;
}

/* Where a register lies, as single bytes. */
static operand bytes_of(const registers *state, const a64_register *r)
{
    size_t number = r->number;
    operand o = {.name = r->name, .lane_bytes = 1, .stride = 1};
    if (r->kind == A64_NEON || r->kind == A64_Z) {
        o.bank = BANK_VECTOR;
        o.start = REGISTER_LOCATION(vector) + number * sizeof state->vector[0];
        o.lanes = MAX(state->vector_bytes, (unsigned)NEON_BYTES);
    } else if (r->kind == A64_PREDICATE || r->kind == A64_COUNTER) {
        o.bank = BANK_MASK;
        o.start = REGISTER_LOCATION(mask) + number * sizeof state->mask[0];
        o.lanes = state->vector_bytes / 8;
    } else if (r->kind == A64_ZT0) {
        o.bank = BANK_ZT0;
        o.start = REGISTER_LOCATION(zt0);
        o.lanes = sizeof state->zt0;
    } else {
        o.bank = BANK_GENERAL;
        o.start = REGISTER_LOCATION(general) + number * sizeof state->general[0];
        o.lanes = r->kind == A64_GENERAL ? sizeof state->general[0] : 0;
    }
    return o;
}

static operand *add_part(const a64_step *step, const a64_register *r, unsigned position, const a64_role *role)
{
    operand o = bytes_of(step->before, r);
    unsigned size = o.lanes;
    o.use = role->use;
    o.position = position;
    o.start += role->offset;
    o.lane_bytes = role->lane_bytes;
    o.stride = role->stride;
    o.lanes = role->offset >= size ? 0 : role->lanes ? role->lanes : size / role->stride;
    if (role->use & USE_WRITTEN && (r->kind == A64_GENERAL || r->kind == A64_NEON))
        o.cleared_bytes = size - MIN(size, role->offset + o.lanes * o.lane_bytes);
    return a64_add(step, o);
}

operand *a64_add_whole(const a64_step *step, const a64_register *r, unsigned position, unsigned use)
{
    unsigned bytes = MAX(r->lane_bytes, 1U);
    return add_part(step, r, position,
                    &(a64_role){use, .lane_bytes = bytes, .stride = bytes, .lanes = r->lanes});
}

void a64_apply_gate(const a64_step *step, unsigned position, unsigned member, operand *o)
{
    const a64_role *role = &step->meaning->roles[position];
    if (!role->gate)
        return;
    const a64_operand *gate = &step->meaning->statement.operands[role->gate];
    uint64_t on[MAX_LANES / 64];
    if (gate->members[0].kind == A64_COUNTER)
        a64_counter_lanes(step->before, gate->members[0].number, role->gate_bytes, member, on);
    else
        a64_predicate_lanes(step->before, gate->members[0].number, role->gate_bytes, on);
    for (size_t word = 0; word < G_N_ELEMENTS(on); word++)
        o->active[word] &= role->inverted ? ~on[word] : on[word];
}

/* Under p0/z the lanes that are off are written too. Done last, since memory takes its lanes from these. */
static void write_zeroed_lanes(const a64_step *step)
{
    const a64_statement *s = &step->meaning->statement;
    if (!a64_kind_at(s, 1) || s->operands[1].qualifier != 'z')
        return;
    for (unsigned i = 0; i < step->operands->len; i++) {
        operand *o = &g_array_index(step->operands, operand, i);
        if (o->position == 0)
            activate_all(o);
    }
}

static void add_registers(const a64_step *step, unsigned position)
{
    const a64_operand *text = &step->meaning->statement.operands[position];
    for (unsigned member = 0; member < text->count; member++) {
        operand *o = add_part(step, &text->members[member], position, &step->meaning->roles[position]);
        a64_apply_gate(step, position, member, o);
        if (text->subscript.present)
            o->cleared_bytes = 0;
    }
}

/* An insert keeps the other lanes of a NEON register, yet like any NEON write it clears the rest of Z. */
static void add_cleared_tops(const a64_step *step)
{
    const a64_statement *s = &step->meaning->statement;
    if (a64_kind_at(s, 0) != A64_NEON || !s->operands[0].subscript.present ||
        !(step->meaning->roles[0].use & USE_WRITTEN) || step->before->vector_bytes <= NEON_BYTES)
        return;
    for (unsigned member = 0; member < s->operands[0].count; member++) {
        operand top = bytes_of(step->before, &s->operands[0].members[member]);
        top.use = USE_WRITTEN;
        top.position = s->count;
        top.start += NEON_BYTES;
        top.cleared_bytes = top.lanes - NEON_BYTES;
        top.lanes = 0;
        a64_add(step, top);
    }
}

static operand *add_implied(const a64_step *step, const char *name, a64_register r, unsigned use)
{
    r.name = g_intern_string(name);
    return a64_add_whole(step, &r, step->meaning->statement.count, use);
}

/* Entering or leaving streaming mode zeroes Z, P and FFR, at any length. Turning ZA on zeroes it and ZT0. */
static void add_mode_change(const a64_step *step)
{
    const a64_meaning *m = step->meaning;
    unsigned old = step->before->streaming * SVCR_SM | step->before->za_on * SVCR_ZA;
    const char *which = a64_word_at(&m->statement, 0);
    unsigned named = *which == 's' ? SVCR_SM : *which == 'z' ? SVCR_ZA : SVCR_SM | SVCR_ZA;
    uint64_t wanted = m->special == A64_STARTS_MODE ? old | named : old & ~named;
    if (m->special == A64_SETS_MODE)
        wanted = a64_general_value(step->before, m->statement.operands[1].members);

    for (unsigned i = 0; (old ^ wanted) & SVCR_SM && i <= 32 + FFR; i++) {
        bool is_vector = i < 32;
        char name[8];
        g_snprintf(name, sizeof name, is_vector ? "z%u" : "p%u", i % 32);
        a64_register r = {.kind = is_vector ? A64_Z : A64_PREDICATE, .number = i % 32};
        operand *o = add_implied(step, i == 32 + FFR ? "ffr" : name, r, USE_WRITTEN);
        o->cleared_bytes = MAX_VECTOR_BYTES / (is_vector ? 1 : 8) - o->lanes;
    }
    if (~old & wanted & SVCR_ZA) {
        a64_add_all_of_za(step, m->statement.count, USE_WRITTEN);
        add_implied(step, "zt0", (a64_register){.kind = A64_ZT0}, USE_WRITTEN);
    }
}

static unsigned implied_use(const a64_meaning *m, a64_trait reads, a64_trait writes)
{
    return (m->traits & reads ? USE_READ : 0) | (m->traits & writes ? USE_WRITTEN : 0);
}

static void add_all_implied(const a64_step *step)
{
    const a64_meaning *m = step->meaning;
    unsigned use = implied_use(m, A64_READS_FLAGS, A64_WRITES_FLAGS);
    if (use)
        a64_add(step, (operand){g_intern_static_string("nzcv"), BANK_FLAGS, use, m->statement.count,
                                .lanes = 1, .lane_bytes = 8, .start = REGISTER_LOCATION(flags), .stride = 8});
    use = implied_use(m, A64_READS_LINK, A64_WRITES_LINK);
    if (use)
        add_implied(step, "x30", (a64_register){.kind = A64_GENERAL, .number = LINK, .lane_bytes = 8}, use);
    use = implied_use(m, A64_READS_FFR, A64_WRITES_FFR);
    if (use)
        add_implied(step, "ffr", (a64_register){.kind = A64_PREDICATE, .number = FFR}, use);
    add_cleared_tops(step);

    if (m->special == A64_ZEROES_BLOCK)
        a64_add_zeroed_block(step);
    else if (m->special == A64_STARTS_MODE || m->special == A64_STOPS_MODE || m->special == A64_SETS_MODE)
        add_mode_change(step);
}

bool a64_resolve(const a64_meaning *m, uint64_t pc, const registers *before, a64_scratch *scratch,
                 GArray *operands)
{
    if (!m->traits)
        return false;
    const a64_step step = {m, pc, before, scratch, operands};
    const a64_statement *s = &m->statement;
    for (unsigned i = 0; i < s->count; i++) {
        a64_register_kind kind = a64_kind_at(s, i);
        if (kind == A64_TILE || kind == A64_ROW || kind == A64_COLUMN || kind == A64_ARRAY) {
            if (before->streaming_bytes < NEON_BYTES)
                return false;
            a64_add_za(&step, i);
        } else if (kind) {
            add_registers(&step, i);
        } else if (s->operands[i].kind == A64_ADDRESS) {
            a64_add_address_registers(&step, i);
        }
        if (kind && s->operands[i].subscript.selector.kind)
            a64_add_whole(&step, &s->operands[i].subscript.selector, i, USE_ADDRESS);
        if (m->transfer.use && i == m->transfer.position)
            a64_add_memory(&step);
    }
    write_zeroed_lanes(&step);
    add_all_implied(&step);
    return m->complete;
}
