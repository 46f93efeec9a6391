/* Turns tiles, slices and vector groups into rows and columns of ZA. */
#include "inspect/decode/a64/step.h"

#include <string.h>

typedef enum { HORIZONTAL, VERTICAL, ARRAY_ROW } direction;

/* `index` is slice * bytes + tile, which for a horizontal slice is its row of the array. */
static const char *slice_name(a64_scratch *scratch, direction d, unsigned bytes, unsigned index)
{
    int size = g_bit_nth_lsf(bytes, -1);
    const char **known = &scratch->slice_names[d][size][index];
    if (!*known) {
        g_autofree char *name = d == ARRAY_ROW ? g_strdup_printf("za[%u]", index)
                                               : g_strdup_printf("za%u%c.%c[%u]", index % bytes, "hv"[d],
                                                                 "bhsdq"[size], index / bytes);
        *known = g_intern_string(name);
    }
    return *known;
}

static operand *add_slice(const a64_step *step, unsigned position, unsigned use, direction d, unsigned bytes,
                          unsigned index)
{
    const size_t pitch = sizeof step->before->za[0];
    unsigned tile = index % bytes;
    return a64_add(step, (operand){
                             .name = slice_name(step->scratch, d, bytes, index),
                             .bank = BANK_ZA,
                             .use = use,
                             .position = position,
                             .lanes = step->before->streaming_bytes / bytes,
                             .lane_bytes = bytes,
                             .start = REGISTER_LOCATION(za) +
                                      (d == VERTICAL ? tile * pitch + index - tile : index * pitch),
                             .stride = (int64_t)(d == VERTICAL ? bytes * pitch : bytes),
                         });
}

void a64_add_all_of_za(const a64_step *step, unsigned position, unsigned use)
{
    for (unsigned row = 0; row < step->before->streaming_bytes; row++)
        add_slice(step, position, use, ARRAY_ROW, 1, row);
}

/* Whether a predicate is on at that byte of the vector. */
static bool is_on(const a64_step *step, unsigned position, unsigned byte)
{
    unsigned number = step->meaning->statement.operands[position].members[0].number;
    return step->before->mask[number][byte / 8] >> byte % 8 & 1;
}

/* A widening outer product has up to four terms for each cell, and changes it if both factors of any are on.
 */
static void add_tile(const a64_step *step, unsigned position, const a64_register *tile)
{
    enum { MAX_TERMS = 16, WORDS = MAX_LANES / 64 };
    const a64_role *role = &step->meaning->roles[position];
    unsigned bytes = tile->lane_bytes, size = step->before->streaming_bytes / bytes;
    unsigned terms = role->gate ? bytes / role->gate_bytes : 0;
    uint64_t columns[MAX_TERMS][WORDS] = {0};
    for (unsigned term = 0; term < terms; term++)
        for (unsigned i = 0; i < size; i++)
            columns[term][i / 64] |= (uint64_t)is_on(step, role->gate, i * bytes + term * role->gate_bytes)
                                     << i % 64;

    for (unsigned row = 0; row < size; row++) {
        operand *o = add_slice(step, position, role->use, HORIZONTAL, bytes, row * bytes + tile->number);
        if (terms)
            memset(o->active, 0, sizeof o->active);
        for (unsigned term = 0; term < terms; term++)
            if (is_on(step, role->row_gate, row * bytes + term * role->gate_bytes))
                for (unsigned word = 0; word < WORDS; word++)
                    o->active[word] |= columns[term][word];
    }
}

/* za0h.s[w12, 0:3]: a range starts at a multiple of its length, and slices wrap around. */
static void add_slices(const a64_step *step, unsigned position, unsigned use, const a64_operand *text)
{
    const a64_register *tile = text->members;
    const a64_subscript *s = &text->subscript;
    unsigned bytes = tile->lane_bytes, size = step->before->streaming_bytes / bytes;
    uint64_t selected = a64_general_value(step->before, &s->selector);
    for (unsigned i = 0; i < s->span; i++) {
        unsigned slice = (unsigned)((selected - selected % s->span + s->first + i) % size);
        operand *o = add_slice(step, position, use, tile->kind == A64_ROW ? HORIZONTAL : VERTICAL, bytes,
                               slice * bytes + tile->number);
        a64_apply_gate(step, position, 0, o);
    }
}

/* za.s[w8, 0:1, vgx4]: the array is cut in four, and the same two rows are taken from each part. */
static void add_groups(const a64_step *step, unsigned position, unsigned use, const a64_operand *text)
{
    const a64_subscript *s = &text->subscript;
    unsigned part = step->before->streaming_bytes / s->groups;
    unsigned row = (unsigned)((a64_general_value(step->before, &s->selector) + s->first) % part);
    row -= row % s->span;
    for (unsigned group = 0; group < s->groups; group++)
        for (unsigned i = 0; i < s->span; i++)
            add_slice(step, position, use, ARRAY_ROW, MAX(text->members[0].lane_bytes, 1U),
                      group * part + (row + i) % part);
}

void a64_add_za(const a64_step *step, unsigned position)
{
    const a64_meaning *m = step->meaning;
    const a64_operand *text = &m->statement.operands[position];
    unsigned use = m->roles[position].use | (m->special == A64_ZEROES_SOURCE ? USE_WRITTEN : 0);
    a64_register_kind kind = text->members[0].kind;
    if (kind == A64_TILE) {
        for (unsigned member = 0; member < text->count; member++)
            if (text->members[member].kind == A64_TILE)
                add_tile(step, position, &text->members[member]);
    } else if (kind != A64_ARRAY) {
        add_slices(step, position, use, text);
    } else if (text->subscript.present) {
        add_groups(step, position, use, text);
    } else {
        a64_add_all_of_za(step, position, use);
    }
}
