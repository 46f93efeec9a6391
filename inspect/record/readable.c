/* Which size a kernel's vectors run along, and how far it is unrolled, shows only in running. So a few shapes
 * are recorded, the smallest first, until one reaches a wide multiplication. */
#include "inspect/record/readable.h"

#include "inspect/record/record.h"
#include "inspect/subject/expression.h"
#include "inspect/subject/infer/evidence.h"

#include <string.h>

enum { PROBE_STEPS = 1500, TAIL = 2 };
/* A loop along k that is unrolled four times runs once, and so does its tail. */
enum { DEPTH = 5 };

size_t readable_lanes(const subject *s)
{
    const target t = s->program->target;
    size_t bytes = trial_plain(s, (shape){1, 1, 1}).vl / 8;
    if (!bytes)
        bytes = t == TARGET_AVX512 ? 64 : t == TARGET_AVX2 ? 32 : 16;
    return bytes / element_size(s->convention.type);
}

shape readable_nearest(subject *s, shape wish)
{
    const convention *c = &s->convention;
    size_t *sizes[] = {&wish.m, &wish.n, &wish.k};
    const size_t fixed[] = {c->fixed.m, c->fixed.n, c->fixed.k}, most = MAX(wish.m, MAX(wish.n, wish.k));
    const size_t multiples[] = {c->multiple_of.m, c->multiple_of.n, c->multiple_of.k};
    shape rounded = wish;
    size_t *results[] = {&rounded.m, &rounded.n, &rounded.k};
    for (size_t d = 0; d < 3; d++) {
        size_t size = convention_has(c, (role)(ROLE_M + d)) ? *sizes[d] : most;
        *results[d] = fixed[d] ? fixed[d] : size_rounded_up(size, multiples[d]);
    }
    return convention_allows(c, rounded) ? rounded : evidence_trial(s, c, wish, false).size;
}

static bool multiplies(const instruction *in)
{
    static const char *const stems[] = {"mul", "mad", "mla", "mop", "dp"};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        if (strstr(in->mnemonic, stems[i]))
            return true;
    }
    return false;
}

/* The most elements of one register or slice that the step set to something that depends on the data. */
static size_t data_lanes(const event *e, size_t element)
{
    size_t most = 0;
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        const operand_values *v = &e->values[i];
        size_t count = 0;
        for (size_t at = 0; o->use & USE_WRITTEN && at + element <= (size_t)o->lanes * o->lane_bytes;
             at += element)
            count += memcmp(v->after[0] + at, v->after[1] + at, element) != 0 &&
                     (!v->before[0] || memcmp(v->after[0] + at, v->before[0] + at, element) != 0);
        most = MAX(most, count);
    }
    return most;
}

static size_t widest_product(subject *s, shape size, size_t enough)
{
    const trial t = trial_plain(s, size);
    g_autoptr(event_source) source = record_call(s, &t, &(record_options){.max_steps = PROBE_STEPS}, NULL);
    size_t widest = 0;
    event e;
    while (source && widest < enough && source->next(source, &e, NULL) == STREAM_GOING) {
        if (multiplies(e.instruction))
            widest = MAX(widest, data_lanes(&e, element_size(s->convention.type)));
    }
    return widest;
}

static shape filling_shape(subject *s)
{
    const size_t lanes = readable_lanes(s), one = lanes + TAIL, four = 4 * lanes + TAIL;
    /* The library leaves anything smaller to NEON. */
    if (s->program->target >= TARGET_SME && s->request->builtin)
        return (shape){32, 32, 32};
    /* An outer product fills whatever tile it is given, after more packing than a probe would wait for. */
    if (s->program->target >= TARGET_SME)
        return readable_nearest(s, (shape){3, one, DEPTH});
    /* Compilers often prefer vectors of half the width that the CPU has. */
    const size_t enough = MAX(lanes / 2 + (lanes <= 8), 2);
    const shape wishes[] = {{2, one, DEPTH}, {2, 3, one},      {one, 2, DEPTH}, {2, four, DEPTH},
                            {2, 3, four},    {four, 2, DEPTH}, {9, four, DEPTH}};
    shape best = readable_nearest(s, (shape){2, 3, DEPTH});
    size_t widest = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(wishes) && widest < enough; i++) {
        const shape size = readable_nearest(s, wishes[i]);
        size_t width = widest_product(s, size, enough);
        if (width > widest) {
            widest = width;
            best = size;
        }
    }
    return best;
}

shape readable_shape(subject *s, shape least)
{
    if (convention_is_fixed(&s->convention))
        return s->convention.fixed;
    const shape size = filling_shape(s);
    return readable_nearest(s, (shape){MAX(size.m, least.m), MAX(size.n, least.n), MAX(size.k, least.k)});
}
