/* Theories in which one index of A[i][k] * B[k][j] is miscomputed, for all k or for some. */
#include "inspect/check/diagnose/theory.h"

enum { MAX_SHIFT = 16, MAX_UNROLL = 16, MAX_BLOCK = 256 };

/* Which of the four indexes are affected. */
enum { A_ROW = 1, A_COLUMN = 2, B_ROW = 4, B_COLUMN = 8 };
static const unsigned slot_choices[] = {B_ROW, A_COLUMN, A_ROW, B_COLUMN, A_COLUMN | B_ROW};

typedef enum {
    MAP_SHIFT,
    MAP_OTHER_INDEX,
    MAP_WITHIN_BLOCK,
    MAP_BLOCK_START,
    MAP_FLIP,
    MAP_TILE_TRANSPOSE
} map_form;

typedef struct {
    unsigned slots;
    map_form form;
    ptrdiff_t amount;
    span when;
} index_map;

/* The axis that each slot should follow. */
static const axis slot_axes[] = {AXIS_M, AXIS_K, AXIS_K, AXIS_N};

static ptrdiff_t mapped(const index_map *t, size_t slot, const ptrdiff_t loop[3])
{
    ptrdiff_t x = loop[slot_axes[slot]];
    if (!(t->slots >> slot & 1))
        return x;
    switch (t->form) {
    case MAP_SHIFT: return x + t->amount;
    case MAP_OTHER_INDEX: return loop[t->amount];
    case MAP_WITHIN_BLOCK: return x % t->amount;
    case MAP_BLOCK_START: return x - x % t->amount;
    case MAP_FLIP: return x ^ t->amount;
    default: return x - x % t->amount + loop[slot_axes[slot ^ 1]] % t->amount;
    }
}

static double predict_map(const void *theory, const observation *o, size_t i, size_t j)
{
    const index_map *t = theory;
    double sum = 0;
    for (size_t k = 0; k < o->size.k; k++) {
        const ptrdiff_t loop[] = {(ptrdiff_t)i, (ptrdiff_t)j, (ptrdiff_t)k};
        if (span_has(&t->when, o, k))
            sum += observed(o, MATRIX_A, mapped(t, 0, loop), mapped(t, 1, loop)) *
                   observed(o, MATRIX_B, mapped(t, 2, loop), mapped(t, 3, loop));
        else
            sum += observed_sum(o, i, j, k, k + 1);
    }
    return observed_update(o, i, j, sum);
}

static bool try_amounts(const evidence *ev, index_map *t, map_form form, ptrdiff_t least, ptrdiff_t most)
{
    t->form = form;
    for (size_t i = 0; i < G_N_ELEMENTS(slot_choices); i++) {
        t->slots = slot_choices[i];
        for (t->amount = least; t->amount <= most; t->amount++)
            if (evidence_fits(ev, predict_map, t))
                return true;
    }
    return false;
}

static bool search_maps(const evidence *ev, index_map *t)
{
    t->when = (span){.axis = AXIS_K, .form = SPAN_ALL};
    if (try_amounts(ev, t, MAP_SHIFT, -MAX_SHIFT, MAX_SHIFT) ||
        try_amounts(ev, t, MAP_OTHER_INDEX, AXIS_M, AXIS_K) ||
        try_amounts(ev, t, MAP_WITHIN_BLOCK, 1, MAX_BLOCK) ||
        try_amounts(ev, t, MAP_BLOCK_START, 2, MAX_BLOCK) || try_amounts(ev, t, MAP_FLIP, 1, MAX_SHIFT))
        return true;
    t->form = MAP_TILE_TRANSPOSE;
    for (t->slots = A_ROW | A_COLUMN; t->slots <= (B_ROW | B_COLUMN); t->slots <<= 2)
        for (t->amount = 2; t->amount <= MAX_BLOCK; t->amount++)
            if (evidence_fits(ev, predict_map, t))
                return true;
    for (size_t block = 2; block <= MAX_UNROLL; block++) {
        ptrdiff_t reach = (ptrdiff_t)block;
        t->when = (span){.axis = AXIS_K, .form = SPAN_TAIL, .block = block};
        if (try_amounts(ev, t, MAP_SHIFT, -reach, reach) ||
            try_amounts(ev, t, MAP_WITHIN_BLOCK, reach, reach))
            return true;
        for (size_t n = 0; n < 2 * block; n++) {
            t->when =
                (span){AXIS_K, n < block ? SPAN_LANES : SPAN_BODY_LANES, block, n % block, n % block, false};
            if (try_amounts(ev, t, MAP_SHIFT, -reach, reach))
                return true;
        }
    }
    return false;
}

static void append_index(GString *text, const index_map *t, size_t slot)
{
    char x = "ijk"[slot_axes[slot]];
    if (!t || !(t->slots >> slot & 1))
        g_string_append_printf(text, "[%c]", x);
    else if (t->form == MAP_SHIFT)
        g_string_append_printf(text, "[%c%+td]", x, t->amount);
    else if (t->form == MAP_OTHER_INDEX)
        g_string_append_printf(text, "[%c]", "ijk"[t->amount]);
    else if (t->form == MAP_WITHIN_BLOCK && t->amount == 1)
        g_string_append(text, "[0]");
    else if (t->form == MAP_BLOCK_START)
        g_string_append_printf(text, "[%c - %c %% %td]", x, x, t->amount);
    else
        g_string_append_printf(text, "[%c %c %td]", x, t->form == MAP_FLIP ? '^' : '%', t->amount);
}

/* The factors that `slots` touch: as mapped, or as they belong if `t` is null. */
static void append_factors(GString *text, const index_map *t, unsigned slots)
{
    for (size_t slot = 0; slot < 4; slot += 2) {
        if (!(slots >> slot & 3))
            continue;
        g_string_append(text, slot == 0 ? "A" : slots & 3 ? "*B" : "B");
        append_index(text, t, slot);
        append_index(text, t, slot + 1);
    }
}

static char *describe(const index_map *t)
{
    if (t->form == MAP_TILE_TRANSPOSE)
        return g_strdup_printf("each %tdx%td tile of %c is read transposed", t->amount, t->amount,
                               t->slots & A_ROW ? 'A' : 'B');
    g_autofree char *terms = span_phrase(&t->when);
    GString *text = g_string_new(t->when.form == SPAN_ALL ? "the terms" : terms);
    g_string_append(text, " use ");
    append_factors(text, t, t->slots);
    g_string_append(text, " where ");
    append_factors(text, NULL, t->slots);
    return g_string_free(g_string_append(text, " belongs"), false);
}

bool explain_indexes(const evidence *ev, explanation *out)
{
    index_map t;
    if (!search_maps(ev, &t))
        return false;
    out->kind = FAULT_FOREIGN_TERMS;
    out->pattern = describe(&t);
    span_show(&t.when, evidence_at(ev, 0), &out->least);
    explanation_locate(ev, out);
    return true;
}
