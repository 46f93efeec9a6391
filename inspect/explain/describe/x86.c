/* Describes an x86 instruction: its rule's words, and what a mask or a memory operand adds to them. */
#include "inspect/explain/describe/x86.h"

#include <string.h>

/* 0 unless it is an SSE, AVX or mask instruction that has operands. */
static unsigned vector_bytes_of(const x86_instruction *x)
{
    bool is_simd = x->info.meta.category == ZYDIS_CATEGORY_CONVERT && x->info.operand_count_visible > 0;
    for (unsigned i = 0; i < x->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *op = &x->operands[i];
        if (x86_class(op) == ZYDIS_REGCLASS_MMX)
            return 0;
        is_simd |= x86_is_vector(op) || x86_class(op) == ZYDIS_REGCLASS_MASK;
    }
    return is_simd ? MAX(x->info.avx.vector_length / 8, 16) : 0;
}

static x86_form form_of(const x86_instruction *x)
{
    x86_form f = {
        .x = x,
        .mask = x86_governor(x),
        .vector_bytes = vector_bytes_of(x),
        .broadcasts = x->info.avx.broadcast.mode && !x->info.avx.broadcast.is_static,
    };
    for (unsigned i = 0; i < x->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *op = &x->operands[i];
        if (f.vector_bytes && op->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
            f.has_immediate = true;
            f.immediate = op->imm.value.u & UINT8_MAX;
        } else if (op != f.mask && op->encoding != ZYDIS_OPERAND_ENCODING_MASK) {
            f.operands[f.operand_count++] = op;
            f.a = f.b ? f.b : op;
            f.b = op;
        }
    }
    f.d = f.operands[0];
    return f;
}

static bool names_memory(const char *text) { return strstr(text, "memory") || strstr(text, "load"); }

static void add_memory(GString *text, const x86_form *f)
{
    if (f->broadcasts)
        g_string_append(text, " (one value from memory, broadcast)");
    else if (f->vector_bytes && x86_is_memory(f->b) && !x86_index_bytes(f->x) && !names_memory(text->str))
        g_string_append(text, " (reads memory)");
}

static void add_mask(GString *text, const x86_rule *rule, const x86_form *f)
{
    if (!f->mask)
        return;
    bool is_vector = x86_is_vector(f->mask), is_placed = strstr(rule->text, "{k}") != NULL;
    if (!is_placed)
        g_string_append_printf(text, is_vector ? ", where %s has its top bit set" : ", where %s is set",
                               x86_operand_name(f->mask));
    if (x86_is_memory(f->d) || x86_index_bytes(f->x))
        return;
    ZydisMaskMode mode = f->x->info.avx.mask.mode;
    if (is_vector || mode == ZYDIS_MASK_MODE_ZEROING || mode == ZYDIS_MASK_MODE_CONTROL_ZEROING ||
        x86_class(f->d) == ZYDIS_REGCLASS_MASK)
        g_string_append(text, f->is_scalar ? "; else it becomes zero" : "; the rest become zero");
    else if (mode == ZYDIS_MASK_MODE_MERGING)
        g_string_append(text, f->is_scalar ? "; else it keeps its value" : "; the rest keep their values");
}

static void add_rounding(GString *text, const x86_form *f)
{
    static const char *const directions[] = {[ZYDIS_ROUNDING_MODE_RN] = "to nearest",
                                             [ZYDIS_ROUNDING_MODE_RD] = "down",
                                             [ZYDIS_ROUNDING_MODE_RU] = "up",
                                             [ZYDIS_ROUNDING_MODE_RZ] = "toward zero"};
    if (f->x->info.avx.rounding.mode)
        g_string_append_printf(text, ", rounding %s", directions[f->x->info.avx.rounding.mode]);
}

static char *detail_of(const instruction *in, const x86_rule *rule, const x86_form *f, const x86_lane_map *m)
{
    GString *detail = g_string_new(NULL);
    if (rule->detail)
        x86_fill_in(detail, rule->detail, f, m);
    if (in->alignment && f->vector_bytes)
        g_string_append_printf(detail, " It faults unless the address is a multiple of %u.", in->alignment);
    if (f->mask && rule->map)
        g_string_append(detail, " The diagram shows the result before the mask is applied.");
    if (f->mask && rule->operation == OPERATION_LOAD)
        g_string_append(detail, " A lane that is off is not read, so it cannot fault.");
    if (f->mask && rule->operation == OPERATION_STORE)
        g_string_append(detail, " Memory under a lane that is off is left alone, and cannot fault.");
    g_strchug(detail->str);
    return g_string_free(detail, detail->len == 0);
}

/* Whole blocks are drawn as such, but a mask and a broadcast work on elements. */
static char *diagram_of(const x86_form *f, const x86_lane_map *m)
{
    unsigned split = (f->mask || f->broadcasts) && f->to.bytes ? m->lane_bytes / f->to.bytes : 1;
    lane_source lanes[X86_VECTOR_BYTES];
    for (unsigned i = 0; i < m->count * split; i++) {
        lane_source whole = m->lanes[i / split];
        bool is_broadcast = f->broadcasts && g_strcmp0(whole.from, x86_operand_name(f->b)) == 0;
        lanes[i] = (lane_source){whole.from, is_broadcast ? 0 : whole.lane * split + i % split};
    }
    return lane_diagram(x86_operand_name(f->d), lanes, m->count * split, m->lane_bytes / split);
}

static unsigned result_bytes(const x86_rule *rule, const x86_form *f)
{
    if (f->to.bytes)
        return *rule->names == 'k' || rule->operation == OPERATION_COMPARE ? 0 : f->to.bytes;
    bool has_result = f->d && f->d->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    return has_result && f->d->size <= 64 ? f->d->size / 8 : 0;
}

description describe_x86(const instruction *in)
{
    x86_form f = form_of(in->operands);
    const x86_rule *rule = x86_find_rule(&f);
    if (!rule)
        return (description){0};

    x86_lane_map map = {.count = f.lanes, .lane_bytes = f.to.bytes};
    if (rule->map)
        rule->map(&f, &map);
    GString *text = g_string_new(NULL);
    x86_fill_in(text, rule->text, &f, &map);
    add_memory(text, &f);
    add_rounding(text, &f);
    add_mask(text, rule, &f);

    bool sets_only_some = f.mask && f.x->info.avx.mask.mode == ZYDIS_MASK_MODE_MERGING &&
                          (rule->operation == OPERATION_ZERO || rule->operation == OPERATION_CONSTANT);
    return (description){
        .operation = sets_only_some ? OPERATION_ARITHMETIC : rule->operation,
        .text = g_string_free(text, FALSE),
        .element_bytes = result_bytes(rule, &f),
        .is_vector = f.vector_bytes && !f.is_scalar && *rule->names != 'k',
        .is_float = f.to.kind == 'f' || f.to.kind == 'b',
        .detail = detail_of(in, rule, &f, &map),
        .diagram = rule->map ? diagram_of(&f, &map) : NULL,
    };
}
