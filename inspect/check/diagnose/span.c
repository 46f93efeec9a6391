/* Enumerates, tests and words the sets of indexes that a faulty loop tends to single out. */
#include "inspect/check/diagnose/span.h"

enum { MAX_BLOCK = 1024, MAX_VECTORS = 8, MAX_LANES = 128, ANY_LANES = 16 };

size_t axis_size(shape size, axis a) { return a == AXIS_M ? size.m : a == AXIS_N ? size.n : size.k; }

static size_t block_of(const span *s, const observation *o)
{
    size_t lanes = o->stage.trial.vl / 8 / element_size(o->stage.subject->convention.type);
    return MAX(s->block * (s->in_vectors ? lanes : 1), 1);
}

bool span_has(const span *s, const observation *o, size_t index)
{
    if (s->form == SPAN_ALL)
        return true;
    size_t size = axis_size(o->size, s->axis), block = block_of(s, o);
    size_t tail = size % block, body = size - tail, lane = index % block;
    switch (s->form) {
    case SPAN_TAIL: return index >= body;
    case SPAN_LAST: return index + block >= size;
    case SPAN_FIRST: return index < block;
    case SPAN_BEYOND_FIRST: return index >= block;
    case SPAN_BODY: return index < body;
    case SPAN_LAST_BLOCK: return index / block == (size - 1) / block;
    case SPAN_BEFORE_LAST_BLOCK: return index / block < (size - 1) / block;
    case SPAN_BLOCK_STARTS: return index > 0 && lane == 0;
    case SPAN_TAIL_START: return index == body;
    case SPAN_TAIL_REST: return index > body;
    case SPAN_OVERLAP: return index < body && index + block >= size;
    case SPAN_IDLE_LANES: return index < body && tail > 0 && lane >= tail;
    default: return lane >= s->low && lane <= s->high && (s->form == SPAN_LANES || index < body);
    }
}

typedef struct {
    const evidence *evidence;
    span *span;
    bool (*accept)(const evidence *, const void *);
    const void *theory;
} quest;

static bool offer(const quest *q, span candidate)
{
    candidate.axis = q->span->axis;
    *q->span = candidate;
    return q->accept(q->evidence, q->theory);
}

static bool offer_blocks(const quest *q, span_form form, size_t most, bool in_vectors)
{
    for (size_t block = 1; block <= most; block++)
        if (offer(q, (span){.form = form, .block = block, .in_vectors = in_vectors}))
            return true;
    return false;
}

/* In a wide block, only the ranges that are one lane or reach an end. */
static bool offer_lanes(const quest *q, span_form form)
{
    for (size_t block = 2; block <= MAX_LANES; block += block < ANY_LANES ? 1 : ANY_LANES)
        for (size_t low = 0; low < block; low++)
            for (size_t high = low; high < block; high++)
                if ((block <= ANY_LANES || low == 0 || low == high || high == block - 1) &&
                    offer(q, (span){.form = form, .block = block, .low = low, .high = high}))
                    return true;
    return false;
}

bool span_search(const evidence *ev, span *s, bool (*accept)(const evidence *, const void *),
                 const void *theory)
{
    quest q = {ev, s, accept, theory};
    bool sizes_vary = false, lengths_vary = false;
    for (size_t i = 1; i < ev->seen->len; i++) {
        sizes_vary |=
            axis_size(evidence_at(ev, i)->size, s->axis) != axis_size(evidence_at(ev, 0)->size, s->axis);
        lengths_vary |= evidence_at(ev, i)->stage.trial.vl != evidence_at(ev, 0)->stage.trial.vl;
    }
    if (offer(&q, (span){.form = SPAN_ALL}))
        return true;
    /* One size cannot show a remainder. */
    for (span_form form = sizes_vary ? SPAN_TAIL : SPAN_LAST;
         form < (sizes_vary ? SPAN_LANES : SPAN_BEFORE_LAST_BLOCK); form++)
        if (offer_blocks(&q, form, MAX_BLOCK, false) ||
            (lengths_vary && offer_blocks(&q, form, MAX_VECTORS, true)))
            return true;
    return offer_lanes(&q, SPAN_LANES) || offer_lanes(&q, SPAN_BODY_LANES);
}

static bool is_single(const span *s)
{
    return s->form == SPAN_TAIL_START ||
           ((s->form == SPAN_LAST || s->form == SPAN_FIRST) && s->block == 1 && !s->in_vectors);
}

const char *span_verb(const span *s) { return is_single(s) ? "is" : "are"; }

/* In these, @ is the noun, # the block, $ the size and ? the index. */
static const char *wording(const span *s)
{
    static const char *const forms[] = {
        [SPAN_ALL] = "all @s",
        [SPAN_TAIL] = "the last $ % # @s",
        [SPAN_LAST] = "the last # @s",
        [SPAN_FIRST] = "the first # @s",
        [SPAN_BEYOND_FIRST] = "the @s from ? = # on",
        [SPAN_BODY] = "the @s in whole blocks of #",
        [SPAN_LAST_BLOCK] = "the @s in the last block of #",
        [SPAN_BEFORE_LAST_BLOCK] = "the @s before the last block of #",
        [SPAN_BLOCK_STARTS] = "the @s with ? % # == 0 and ? > 0",
        [SPAN_TAIL_START] = "the first of the last $ % # @s",
        [SPAN_TAIL_REST] = "all but the first of the last $ % # @s",
        [SPAN_OVERLAP] = "the @s that the last # share with the whole blocks before them",
        [SPAN_IDLE_LANES] = "the @s in the lanes that the tail leaves off (? % # >= $ % #)",
        [SPAN_LANES] = "the @s with ? % # ~",
        [SPAN_BODY_LANES] = "the @s with ? % # ~ in whole blocks of #",
    };
    if (is_single(s) && s->form != SPAN_TAIL_START)
        return s->form == SPAN_LAST ? "the last @" : "the first @";
    return forms[s->form];
}

char *span_phrase(const span *s)
{
    static const char *const words[][3] = {{"row", "M", "i"}, {"column", "N", "j"}, {"term", "K", "k"}};
    g_autofree char *block = !s->in_vectors  ? g_strdup_printf("%zu", s->block)
                             : s->block == 1 ? g_strdup("VL")
                                             : g_strdup_printf("(%zu*VL)", s->block);
    g_autofree char *lanes = s->low == s->high ? g_strdup_printf("== %zu", s->low)
                                               : g_strdup_printf("in %zu..%zu", s->low, s->high);
    GString *text = g_string_new(wording(s));
    g_string_replace(text, "@", words[s->axis][0], 0);
    g_string_replace(text, "$", words[s->axis][1], 0);
    g_string_replace(text, "?", words[s->axis][2], 0);
    g_string_replace(text, "#", block, 0);
    g_string_replace(text, "~", lanes, 0);
    return g_string_free(text, false);
}

void span_show(const span *s, const observation *o, shape *least)
{
    size_t *size = s->axis == AXIS_M ? &least->m : s->axis == AXIS_N ? &least->n : &least->k;
    *size = MAX(*size, block_of(s, o) + (s->form < SPAN_LANES));
}
