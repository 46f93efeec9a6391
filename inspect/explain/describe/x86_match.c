/* Finds the rule for an x86 instruction, and reads its element type from its name. */
#include "inspect/explain/describe/x86.h"

#include <stdlib.h>
#include <string.h>

/* What a wildcard in a rule's name can stand for. */
static const struct part {
    const char *wildcard, *letters;
    x86_element element;
    bool is_scalar;
    const char *condition;
} parts[] = {
    {"$", "ps", .element = {'f', 4}},
    {"$", "pd", .element = {'f', 8}},
    {"$", "ph", .element = {'f', 2}},
    {"$", "ss", .element = {'f', 4}, .is_scalar = true},
    {"$", "sd", .element = {'f', 8}, .is_scalar = true},
    {"$", "sh", .element = {'f', 2}, .is_scalar = true},
    {"#", "b", .element = {'i', 1}},
    {"#", "w", .element = {'i', 2}},
    {"#", "d", .element = {'i', 4}},
    {"#", "q", .element = {'i', 8}},
    {"%", "8", .element = {'i', 1}},
    {"%", "16", .element = {'i', 2}},
    {"%", "32", .element = {'i', 4}},
    {"%", "64", .element = {'i', 8}},
    {"~", .letters = "132"},
    {"~", .letters = "213"},
    {"~", .letters = "231"},
    {"@", "z", .condition = "equal (zero)"},
    {"@", "nz", .condition = "not equal (not zero)"},
    {"@", "l", .condition = "less (signed)"},
    {"@", "le", .condition = "less or equal (signed)"},
    {"@", "nl", .condition = "greater or equal (signed)"},
    {"@", "nle", .condition = "greater (signed)"},
    {"@", "b", .condition = "below (unsigned)"},
    {"@", "be", .condition = "below or equal (unsigned)"},
    {"@", "nb", .condition = "above or equal (unsigned)"},
    {"@", "nbe", .condition = "above (unsigned)"},
    {"@", "s", .condition = "negative"},
    {"@", "ns", .condition = "not negative"},
    {"@", "o", .condition = "there was an overflow"},
    {"@", "no", .condition = "there was no overflow"},
    {"@", "p", .condition = "parity is even (after comparing floats: one is a NaN)"},
    {"@", "np", .condition = "parity is odd (after comparing floats: neither is a NaN)"},
};

/* Parts are noted from the last to the first. */
static void note_part(x86_form *f, const struct part *p)
{
    if (p->element.bytes) {
        f->from = p->element;
        f->to = f->to.bytes ? f->to : p->element;
        f->is_scalar = p->is_scalar;
    } else if (p->condition) {
        f->condition = p->condition;
    } else {
        f->order = p->letters;
    }
}

/* `pattern` ends at a space. `f` changes only on a match. */
static bool matches(const char *pattern, const char *name, x86_form *f)
{
    for (; g_ascii_isalnum(*pattern); pattern++, name++)
        if (*pattern != *name)
            return false;
    if (!*pattern || *pattern == ' ')
        return !*name;
    for (const struct part *p = parts; p < parts + G_N_ELEMENTS(parts); p++)
        if (*p->wildcard == *pattern && g_str_has_prefix(name, p->letters) &&
            matches(pattern + 1, name + strlen(p->letters), f)) {
            note_part(f, p);
            return true;
        }
    return false;
}

static bool is_named(const x86_rule *rule, const char *name, x86_form *f)
{
    for (const char *pattern = rule->names; *pattern; pattern += strspn(pattern, " ")) {
        if (matches(pattern, name, f))
            return true;
        pattern += strcspn(pattern, " ");
    }
    return false;
}

static bool is_general(const ZydisDecodedOperand *op)
{
    return x86_class(op) >= ZYDIS_REGCLASS_GPR8 && x86_class(op) <= ZYDIS_REGCLASS_GPR64;
}

static bool holds(x86_when when, const x86_form *f)
{
    bool is_constant = f->b && f->b->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && is_general(f->d);
    switch (when) {
    case WHEN_ALWAYS: return true;
    case WHEN_IMMEDIATE: return f->has_immediate;
    case WHEN_SAME:
        return x86_class(f->a) && x86_class(f->b) && f->a != f->b && f->a->reg.value == f->b->reg.value;
    case WHEN_LOADS: return x86_is_memory(f->b);
    case WHEN_STORES: return x86_is_memory(f->d);
    case WHEN_ZERO: return is_constant ? f->b->imm.value.u == 0 : f->has_immediate && f->immediate == 0;
    case WHEN_ONES: return f->has_immediate && f->immediate == UINT8_MAX;
    case WHEN_CONSTANT: return is_constant;
    case WHEN_TO_MASK: return x86_class(f->d) == ZYDIS_REGCLASS_MASK;
    case WHEN_TO_GENERAL: return is_general(f->d);
    case WHEN_REGISTERS: return !x86_is_memory(f->d) && !x86_is_memory(f->b);
    case WHEN_SSE: return f->x->info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    case WHEN_128_BITS: return f->vector_bytes == 16;
    case WHEN_ONE_OPERAND: return f->operand_count == 1;
    case WHEN_REPEATED: return f->x->info.attributes & ZYDIS_ATTRIB_HAS_REP;
    }
    return false;
}

static void read_element(const char *text, x86_element *e)
{
    e->kind = text[0];
    if (g_ascii_isdigit(text[1]))
        e->bytes = (unsigned)strtoul(text + 1, NULL, 10) / 8;
}

static void apply_type(const char *type, x86_form *f)
{
    if (*type == '1') {
        f->is_scalar = true;
        type++;
    }
    const char *arrow = strchr(type, '>');
    read_element(type, &f->from);
    read_element(arrow ? arrow + 1 : type, &f->to);
    if (g_str_has_suffix(type, "0"))
        f->to.bytes = f->d->size / 8;
}

static const x86_rule *find_in(const x86_rule *rules, const char *name, x86_form *f)
{
    for (const x86_rule *rule = rules; rule->names; rule++) {
        if (!holds(rule->when, f) || !is_named(rule, name, f))
            continue;
        if (rule->type)
            apply_type(rule->type, f);
        unsigned widest = MAX(MAX(f->from.bytes, f->to.bytes), x86_index_bytes(f->x));
        f->lanes = f->is_scalar || !widest ? 1 : f->vector_bytes / widest;
        return rule;
    }
    return NULL;
}

const x86_rule *x86_find_rule(x86_form *f)
{
    const char *name = ZydisMnemonicGetString(f->x->info.mnemonic);
    /* The two kinds share names: movsd is also a string instruction. */
    if (!f->vector_bytes)
        return find_in(x86_general_rules, name, f);

    const x86_rule *const tables[] = {x86_shuffle_rules, x86_move_rules, x86_arithmetic_rules,
                                      x86_mask_rules};
    const x86_rule *rule = NULL;
    for (size_t i = 0; !rule && i < G_N_ELEMENTS(tables); i++)
        rule = find_in(tables[i], name + (*name == 'v'), f);
    return rule;
}
