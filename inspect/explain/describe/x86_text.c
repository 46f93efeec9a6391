/* Fills in the placeholders of an x86 rule:
 *
 *   {d} {a} {b}  operands: see x86_form      {1} {2}  the second and third operand     {k}  the mask
 *   {x} {y} {z}  an FMA's factors and addend {A}      the memory operand's address     {i}  the immediate
 *   {N} "8 floats"    {F} the same, of the source     {E} "one float"    {e} {f} "floats"    {n} "8"
 *   {w} bits in an element, or in {d}    {W} bits in {b}    {v} bytes in the vector    {I} a gather's
 * addresses {c} a condition   {r} a rounding     {t} a ternlog's formula         {p} what a shuffle picks {B}
 * " within each 128-bit block", if there are several
 */
#include "inspect/explain/describe/x86.h"

#include <inttypes.h>

const char *x86_operand_name(const ZydisDecodedOperand *op)
{
    return x86_is_memory(op) ? "memory" : ZydisRegisterGetString(op->reg.value);
}

static bool is_fixed(const ZydisDecodedOperandMem *m)
{
    return m->base == ZYDIS_REGISTER_RIP || (!m->base && !m->index);
}

static void append_address(GString *out, const ZydisDecodedOperandMem *m)
{
    if (is_fixed(m)) {
        g_string_append(out, "a fixed address");
        return;
    }
    if (m->base)
        g_string_append_printf(out, "%s%s", ZydisRegisterGetString(m->base), m->index ? " + " : "");
    if (m->index && m->scale > 1)
        g_string_append_printf(out, "%u*", m->scale);
    if (m->index)
        g_string_append(out, ZydisRegisterGetString(m->index));
    if (m->disp.value)
        g_string_append_printf(out, " %c %" PRId64, m->disp.value < 0 ? '-' : '+', ABS(m->disp.value));
}

static void append_operand(GString *out, const x86_form *f, const ZydisDecodedOperand *op)
{
    if (op->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        bool is_pattern = op->imm.value.s > INT32_MAX || op->imm.value.s < INT32_MIN;
        if (is_pattern)
            g_string_append_printf(out, "0x%" PRIx64, op->imm.value.u);
        else
            g_string_append_printf(out, "%" PRId64, op->imm.value.s);
    } else if (x86_is_memory(op) && !f->vector_bytes && !is_fixed(&op->mem)) {
        g_string_append_c(out, '[');
        append_address(out, &op->mem);
        g_string_append_c(out, ']');
    } else {
        g_string_append(out, x86_operand_name(op));
    }
}

static void append_element(GString *out, x86_element e, bool is_plural)
{
    const char *sign = e.kind == 's' ? "signed " : e.kind == 'u' ? "unsigned " : "";
    if (e.kind == 'f')
        g_string_append(out, e.bytes == 8 ? "double" : e.bytes == 4 ? "float" : "16-bit float");
    else if (e.kind == 'b')
        g_string_append(out, "bfloat16 value");
    else
        g_string_append_printf(out, "%s%u-bit integer", sign, e.bytes * 8);
    if (is_plural)
        g_string_append_c(out, 's');
}

static void append_elements(GString *out, x86_element e, unsigned count)
{
    if (count == 1)
        g_string_append(out, "one ");
    else
        g_string_append_printf(out, "%u ", count);
    append_element(out, e, count != 1);
}

static void append_gather_addresses(GString *out, const x86_form *f, const ZydisDecodedOperandMem *m)
{
    if (!m->base && m->scale <= 1 && !m->disp.value) {
        g_string_append_printf(out, "the %u addresses in %s", f->lanes, ZydisRegisterGetString(m->index));
        return;
    }
    append_address(out, m);
    g_string_append_printf(out, " (%u-bit indexes)", x86_index_bytes(f->x) * 8);
}

static const char *condition_of(const x86_form *f)
{
    static const char *const of_integers[] = {"==", "<", "<=", "never", "!=", ">=", ">", "always"};
    static const char *const of_floats[] = {
        "==",     "<",     "<=",    "unordered",      "!=", "not <", "not <=", "ordered", "== or NaN",
        "not >=", "not >", "never", "!= and ordered", ">=", ">",     "always"};
    if (f->condition)
        return f->condition;
    bool has_sixteen = f->x->info.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    return f->to.kind == 'f' ? of_floats[f->immediate % (has_sixteen ? 16 : 8)]
                             : of_integers[f->immediate % 8];
}

static const char *rounding_of(const x86_form *f)
{
    static const char *const directions[] = {"to nearest", "down", "up", "toward zero"};
    return f->immediate & 4 ? "in the current rounding mode" : directions[f->immediate % 4];
}

/* The digits of "231" count operands from 1. AMD's FMA4 has a fourth operand instead. */
static const ZydisDecodedOperand *fma_operand(const x86_form *f, int which)
{
    return f->operands[f->order ? f->order[which] - '1' : which + 1];
}

static void append_formula(GString *out, const x86_form *f)
{
    const char *const names[] = {x86_operand_name(f->d), x86_operand_name(f->a), x86_operand_name(f->b)};
    x86_append_logic(out, f->immediate, names);
}

static void append_placeholder(GString *out, char letter, const x86_form *f, const x86_lane_map *m)
{
    switch (letter) {
    case 'd': append_operand(out, f, f->d); break;
    case 'a': append_operand(out, f, f->a); break;
    case 'b': append_operand(out, f, f->b); break;
    case '1':
    case '2': append_operand(out, f, f->operands[letter - '0']); break;
    case 'x':
    case 'y':
    case 'z': append_operand(out, f, fma_operand(f, letter - 'x')); break;
    case 'k': g_string_append(out, f->mask ? x86_operand_name(f->mask) : "a full mask"); break;
    case 'A': append_address(out, &(x86_is_memory(f->d) ? f->d : f->b)->mem); break;
    case 'I': append_gather_addresses(out, f, &(x86_is_memory(f->d) ? f->d : f->b)->mem); break;
    case 'i': g_string_append_printf(out, "%u", f->immediate); break;
    case 'N': append_elements(out, f->to, f->lanes); break;
    case 'F': append_elements(out, f->from, f->lanes); break;
    case 'E': append_elements(out, f->to, 1); break;
    case 'e': append_element(out, f->to, true); break;
    case 'f': append_element(out, f->from, true); break;
    case 'n': g_string_append_printf(out, "%u", f->lanes); break;
    case 'w': g_string_append_printf(out, "%u", f->to.bytes ? f->to.bytes * 8 : f->d->size); break;
    case 'W': g_string_append_printf(out, "%u", f->b->size); break;
    case 'v': g_string_append_printf(out, "%u", f->vector_bytes); break;
    case 'c': g_string_append(out, condition_of(f)); break;
    case 'r': g_string_append(out, rounding_of(f)); break;
    case 't': append_formula(out, f); break;
    case 'p': g_string_append(out, m->picks); break;
    case 'B': g_string_append(out, f->vector_bytes > 16 ? " within each 128-bit block" : ""); break;
    default: g_assert_not_reached();
    }
}

void x86_fill_in(GString *out, const char *text, const x86_form *f, const x86_lane_map *m)
{
    for (const char *at = text; *at; at++) {
        if (*at == '{') {
            append_placeholder(out, at[1], f, m);
            at += 2;
        } else {
            g_string_append_c(out, *at);
        }
    }
}
