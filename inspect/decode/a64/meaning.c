/* Gives each operand of an A64 statement its role. Done once for an instruction, however often it runs. */
#include "inspect/decode/a64/meaning.h"

#include <string.h>

static bool is(const a64_meaning *m, const char *mnemonic)
{
    return strcmp(m->statement.mnemonic, mnemonic) == 0;
}

static bool starts(const a64_meaning *m, const char *prefix)
{
    return g_str_has_prefix(m->statement.mnemonic, prefix);
}

static flow flow_of(const a64_meaning *m)
{
    if (m->traits & A64_WRITES_LINK && !(m->traits & A64_READS_LINK))
        return FLOW_CALL;
    if (is(m, "b") || is(m, "br") || starts(m, "bra"))
        return FLOW_JUMP;
    if (starts(m, "b.") || starts(m, "bc.") || starts(m, "cb") || is(m, "tbz") || is(m, "tbnz"))
        return FLOW_BRANCH;
    if (starts(m, "ret") || is(m, "eret"))
        return FLOW_RETURN;
    return is(m, "svc") || is(m, "hvc") || is(m, "smc") || is(m, "hlt") ? FLOW_SYSTEM_CALL : FLOW_NEXT;
}

/* The mnemonic ends in the size of a lane in memory, if that is not the register's: ldrsh, ld1w. */
static void lay_out_memory(const char *mnemonic, a64_transfer *t)
{
    char last = mnemonic[strlen(mnemonic) - 1];
    const char *digit = strpbrk(mnemonic, "1234");
    t->lane_bytes = last == 'w' ? 4 : digit || last == 'b' || last == 'h' ? a64_letter_bytes(last) : 0;
    if (!digit)
        return;
    t->interleaved = *digit != '1';
    t->period = strstr(digit, "rq") ? 16 : strstr(digit, "ro") ? 32 : 0;
    t->broadcast = digit[1] == 'r' && !t->period;
}

static void assign_transfer(a64_meaning *m)
{
    const a64_statement *s = &m->statement;
    a64_transfer *t = &m->transfer;
    while (t->position < s->count && s->operands[t->position].kind == A64_REGISTERS)
        t->position++;
    if (t->position == 0 || t->position == s->count || s->operands[t->position].kind == A64_WORD) {
        m->complete = false;
        return;
    }
    bool loads = m->traits & A64_LOADS, atomic = m->traits & A64_ATOMIC;
    bool governed = a64_kind_at(s, 1) == A64_PREDICATE || a64_kind_at(s, 1) == A64_COUNTER;
    t->use = atomic ? USE_READ | USE_WRITTEN : loads ? USE_READ : USE_WRITTEN;
    t->end = governed ? 1 : t->position;
    lay_out_memory(s->mnemonic, t);

    if (m->traits & A64_STATUS)
        m->roles[t->first++].use = USE_WRITTEN;
    else if (m->traits & A64_COMPARES)
        t->end /= 2;
    else if (loads && atomic)
        t->first = 1;
    for (unsigned i = t->first; i < t->end; i++)
        m->roles[i].use = loads ? USE_WRITTEN : m->traits & A64_COMPARES ? USE_READ | USE_WRITTEN : USE_READ;
    for (unsigned i = t->position + 1; i < s->count; i++)
        m->roles[i].use = USE_ADDRESS;
}

/* Some mnemonics accumulate in one form only: `orr v0.4s, #1`, `fadd za.s[w8, 0], { z0.s, z1.s }`. */
static unsigned first_use(const a64_meaning *m)
{
    const a64_statement *s = &m->statement;
    bool sets_bits = (is(m, "orr") || is(m, "bic")) && a64_kind_at(s, 0) == A64_NEON && !a64_kind_at(s, 1);
    bool adds_to_za = a64_kind_at(s, 0) == A64_ARRAY && s->count == 2 && !starts(m, "mov");
    return (m->traits & A64_WRITES ? USE_WRITTEN : 0) |
           (m->traits & A64_READS || sets_bits || adds_to_za ? USE_READ : 0);
}

static void assign_system(a64_meaning *m)
{
    const a64_statement *s = &m->statement;
    const char *first = a64_word_at(s, 0);
    if (is(m, "ret") && s->count)
        m->traits &= ~(unsigned)A64_READS_LINK;
    if (is(m, "mrs") && strcmp(a64_word_at(s, 1), "nzcv") == 0)
        m->traits |= A64_READS_FLAGS;
    if (is(m, "msr") && strcmp(first, "nzcv") == 0)
        m->traits |= A64_WRITES_FLAGS;

    if (is(m, "msr") && g_str_has_prefix(first, "svcr")) {
        m->special = A64_SETS_MODE;
        m->complete = a64_kind_at(s, 1) != A64_NO_REGISTER;
    } else if (is(m, "dc") && g_str_has_suffix(first, "zva") && a64_kind_at(s, 1)) {
        m->special = A64_ZEROES_BLOCK;
        m->roles[1].use = USE_ADDRESS;
    } else if (is(m, "smstart") || is(m, "smstop")) {
        m->special = is(m, "smstart") ? A64_STARTS_MODE : A64_STOPS_MODE;
    } else if (is(m, "movaz")) {
        m->special = A64_ZEROES_SOURCE;
    }
}

/* z2.s[1] is that lane of every 16 bytes, except to a broadcast. A dot product's index picks a whole group.
 */
static void shape_indexed(const a64_meaning *m, const a64_operand *o, a64_role *role)
{
    const a64_register *r = o->members;
    unsigned pair = m->traits & A64_INDEXES_PAIR ? 2 : 1;
    if (r->kind == A64_NEON) {
        role->lanes = MAX(r->lanes, pair);
        role->offset = o->subscript.first * role->lanes * role->lane_bytes;
        return;
    }
    role->lane_bytes = strstr(m->statement.mnemonic, "dot") ? m->roles[0].lane_bytes : pair * r->lane_bytes;
    role->offset = o->subscript.first * role->lane_bytes;
    role->stride = 16;
    role->lanes = is(m, "mov") || is(m, "dup");
}

static void shape(a64_meaning *m, unsigned position)
{
    const a64_operand *o = &m->statement.operands[position];
    const a64_register *r = o->members;
    a64_role *role = &m->roles[position];
    bool is_mask = r->kind == A64_PREDICATE || r->kind == A64_COUNTER;
    role->lane_bytes = role->stride = role->gate_bytes = is_mask ? 1 : MAX(r->lane_bytes, 1U);
    role->lanes = r->lanes;

    if (r->kind == A64_ZT0 && o->subscript.present) {
        *role = (a64_role){role->use, .offset = o->subscript.first, .lane_bytes = 8, .lanes = 1};
    } else if (o->subscript.present && r->lane_bytes && (r->kind == A64_NEON || r->kind == A64_Z)) {
        shape_indexed(m, o, role);
    } else if (r->kind == A64_NEON && !r->lanes) {
        role->lanes = 16 / role->lane_bytes;
    }
}

/* Of `smlal2 v0.2d, v1.4s, v2.4s`, lanes 2 and 3 of the sources. fmlal2 names only as many as it takes. */
static void take_upper_halves(a64_meaning *m)
{
    const a64_statement *s = &m->statement;
    unsigned widest = 0;
    for (unsigned i = 0; i < s->count; i++)
        widest = MAX(widest, m->roles[i].lane_bytes);
    for (unsigned i = 0; i < s->count; i++) {
        a64_role *role = &m->roles[i];
        if (a64_kind_at(s, i) != A64_NEON || s->operands[i].subscript.present || role->lane_bytes == widest)
            continue;
        if (!starts(m, "fml"))
            role->lanes /= 2;
        role->offset = role->lanes * role->lane_bytes;
    }
}

/* `fcvt z0.d, p0/m, z1.s` keeps each narrow value in the bottom of a wide lane; fcvtlt and fcvtnt, the top.
 */
static void widen_containers(a64_meaning *m)
{
    unsigned wide = MAX(m->roles[0].lane_bytes, m->roles[2].lane_bytes);
    const char *mnemonic = m->statement.mnemonic;
    bool top = g_str_has_suffix(mnemonic, "lt") || g_str_has_suffix(mnemonic, "nt");
    for (unsigned i = 0; i <= 2; i += 2) {
        m->roles[i].stride = m->roles[i].gate_bytes = wide;
        if (top)
            m->roles[i].offset = wide - m->roles[i].lane_bytes;
        else if (i == 0)
            m->roles[i].lane_bytes = wide;
    }
}

/* fmopa za0.s, ROWS, COLUMNS, z0.s, z1.s      addha za0.s, ROWS, COLUMNS, z0.s */
static void gate_tile(a64_meaning *m)
{
    m->roles[1].use = m->roles[2].use = USE_GOVERNING;
    m->roles[0].row_gate = 1;
    m->roles[0].gate = m->roles[4].gate = 2;
    m->roles[0].gate_bytes = CLAMP(m->roles[3].lane_bytes, 1, m->roles[0].lane_bytes);
    m->roles[3].gate = is(m, "addha") ? 2 : 1;
}

static bool has_lanes(a64_register_kind kind)
{
    return kind == A64_Z || kind == A64_ROW || kind == A64_COLUMN;
}

static void assign_gates(a64_meaning *m)
{
    const a64_statement *s = &m->statement;
    const a64_operand *predicate = &s->operands[1];
    a64_register_kind kind = a64_kind_at(s, 1);
    if ((kind != A64_PREDICATE && kind != A64_COUNTER) || predicate->members[0].lane_bytes || is(m, "pext") ||
        is(m, "psel"))
        return;
    if (a64_kind_at(s, 0) == A64_TILE) {
        m->complete &= a64_kind_at(s, 2) == A64_PREDICATE;
        if (m->complete)
            gate_tile(m);
        return;
    }
    m->roles[1].use = USE_GOVERNING;
    bool lanewise = predicate->qualifier || m->transfer.use;
    if (lanewise && has_lanes(a64_kind_at(s, 0)))
        m->roles[0].gate = 1;
    if (predicate->qualifier == 'm')
        m->roles[0].use |= USE_READ;
    if (m->traits & A64_CROSSES || !(lanewise || m->traits & A64_REDUCES || is(m, "sel")))
        return;

    if (strstr(s->mnemonic, "cvt") && a64_kind_at(s, 2) == A64_Z)
        widen_containers(m);
    /* Sources of another size than the result do not line up with its predicate: `lsl z0.s, p0/m, z0.s,
     * z1.d`. */
    unsigned bytes = m->roles[m->roles[0].gate ? 0 : 2].gate_bytes;
    for (unsigned i = 2; i < s->count; i++)
        if (has_lanes(a64_kind_at(s, i)) && m->roles[i].gate_bytes == bytes)
            m->roles[i].gate = 1;
    m->roles[3].inverted = is(m, "sel");
}

void a64_interpret(const char *text, a64_meaning *out)
{
    memset(out, 0, sizeof *out);
    const a64_statement *s = &out->statement;
    if (a64_parse(text, &out->statement, NULL))
        out->traits = a64_traits(s->mnemonic);
    if (!out->traits)
        return;
    out->complete = true;
    out->flow = flow_of(out);
    for (unsigned i = 0; i < s->count; i++)
        out->roles[i].use = USE_READ;
    if (out->traits & (A64_READS | A64_WRITES))
        out->roles[0].use = first_use(out);
    else
        assign_transfer(out);
    assign_system(out);

    for (unsigned i = 0; i < s->count; i++) {
        if (a64_kind_at(s, i))
            shape(out, i);
        else if (s->operands[i].kind == A64_ADDRESS && s->operands[i].address.symbolic)
            out->complete = false;
    }
    if (out->traits & A64_UPPER_HALF)
        take_upper_halves(out);
    assign_gates(out);
    out->complete &= !(out->traits & A64_UNSURE);
}

uint64_t a64_target(const a64_meaning *m, uint64_t pc)
{
    const a64_statement *s = &m->statement;
    if (!s->count)
        return 0;
    const a64_operand *last = &s->operands[s->count - 1];
    if (last->kind == A64_IMMEDIATE)
        return pc + (uint64_t)last->value;
    return last->kind == A64_TARGET ? (uint64_t)last->value : 0;
}
