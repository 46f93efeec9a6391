/* Which size a kernel's vectors run along, and how far it is unrolled, shows only in running. So a few shapes
 * are stepped through, and the one that reaches the most of the listing wins. Budgets are in steps, not
 * seconds, so that the choice is the same every time. */
#include "inspect/explain/telling.h"

#include "inspect/explain/observe/run.h"
#include "inspect/record/readable.h"
#include "inspect/record/record.h"

enum { STEPS_IN_ALL = 24000, STEPS_EACH = 9000, PATIENCE = 1500 };
/* QEMU's plugin steps that much faster than ptrace. */
enum { EMULATED_GAIN = 4 };
enum { WORTH_LOOP = 10, WORTH_SCALAR_MULTIPLY = 10, WORTH_VECTOR_MULTIPLY = 100 };

typedef struct {
    uint64_t steps;
    size_t worth;
    bool is_complete; /* every multiplication ran, and all the loops around it repeated */
} coverage;

static uint64_t gain_of(const subject *s) { return runner_is_emulated(s->runner) ? EMULATED_GAIN : 1; }

static bool multiplies(const description *d)
{
    return d->operation == OPERATION_MULTIPLY_ADD || d->operation == OPERATION_OUTER_PRODUCT ||
           d->operation == OPERATION_MULTIPLY || d->operation == OPERATION_WIDE_MULTIPLY;
}

static void judge(const explanation *e, const bool *ran, const bool *repeated, coverage *c)
{
    const listing *l = e->listing;
    c->is_complete = true;
    for (size_t i = 0; i < l->count; i++) {
        const description *d = &e->descriptions[i];
        const int loop = l->entries[i].loop;
        const bool repeats = loop == NONE || repeated[loop];
        c->worth += ran[i];
        if (!multiplies(d))
            continue;
        c->is_complete &= ran[i];
        /* An index that never moves would be shown as a number. */
        for (int around = loop; around != NONE; around = l->loops[around].parent)
            c->is_complete &= repeated[around];
        if (ran[i])
            c->worth +=
                (size_t)(1 + repeats) * (d->is_vector ? WORTH_VECTOR_MULTIPLY : WORTH_SCALAR_MULTIPLY);
    }
    for (size_t i = 0; i < l->loop_count; i++)
        c->worth += repeated[i] ? WORTH_LOOP : 0;
}

/* Gives up once it has multiplied, and then gone on for long with nothing new. */
static coverage probe(subject *s, const explanation *e, shape size, uint64_t gain)
{
    const listing *l = e->listing;
    const trial t = trial_plain(s, size);
    g_autoptr(event_source) source =
        record_call(s, &t, &(record_options){.max_steps = gain * STEPS_EACH}, NULL);
    g_autofree bool *ran = g_new0(bool, l->count + 1), *repeated = g_new0(bool, l->loop_count + 1);
    coverage c = {0};
    uint64_t last_news = 0;
    bool has_multiplied = false;
    int previous = NONE;
    event step;
    while (source && !(has_multiplied && c.steps > last_news + gain * PATIENCE) &&
           source->next(source, &step, NULL) == STREAM_GOING) {
        c.steps++;
        if (step.step == 1)
            listing_runs_at(l, step.instruction->pc);
        const int at = listing_find(l, step.instruction->pc);
        if (at == NONE)
            continue;
        const int loop = l->entries[at].loop;
        const bool goes_round = loop != NONE && listing_begins_pass(l, loop, at) && previous != NONE &&
                                listing_loop_holds(l, loop, previous);
        if (!ran[at] || (goes_round && !repeated[loop]))
            last_news = c.steps;
        if (goes_round)
            repeated[loop] = true;
        const description *d = &e->descriptions[at];
        has_multiplied |= multiplies(d) && (d->is_vector || d->is_float || s->convention.type == ELEMENT_I32);
        ran[at] = true;
        previous = at;
    }
    judge(e, ran, repeated, &c);
    return c;
}

/* Two passes of a 2x2 grid of tiles each way, and an edge; along k, two of the blocks that go through ZA. */
static shape shape_for_tiles(size_t lanes)
{
    enum { MOST_AFFORDABLE_LANES = 16 };
    const size_t span = lanes <= MOST_AFFORDABLE_LANES ? 2 * lanes : lanes;
    return (shape){2 * span + 3, 2 * span + 5, span + 7};
}

shape telling_shape(subject *s, const explanation *e)
{
    if (convention_is_fixed(&s->convention))
        return s->convention.fixed;
    const size_t lanes = readable_lanes(s);
    /* The library leaves anything under 32x32x32 to NEON. */
    if (s->program->target >= TARGET_SME)
        return readable_nearest(s, shape_for_tiles(s->request->builtin ? MAX(lanes, 16) : lanes));
    /* With nothing to steer by: some register tiles each way, and their edges. */
    if (!explanation_multiplies(e))
        return readable_nearest(s, (shape){13, 8 * lanes + 3, 11});
    /* Two passes of four vectors, then one vector, then every shorter tail. */
    const size_t all = 10 * lanes - 1, some = 4 * lanes + 3;
    const shape wishes[] = {{3, 4, 5},     {2, all, 3}, {2, 3, all},           {13, some, 3},
                            {2, some, 11}, {all, 2, 3}, {5, 9, 2 * lanes + 3}, {17, all, 9}};
    const uint64_t gain = gain_of(s);
    shape best = readable_nearest(s, wishes[0]);
    coverage most = {0};
    uint64_t steps = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(wishes) && !most.is_complete && steps < gain * STEPS_IN_ALL; i++) {
        const shape wish = wishes[i];
        const bool by_columns = s->convention.layout == LAYOUT_COLUMN;
        const shape size = readable_nearest(s, by_columns ? (shape){wish.n, wish.m, wish.k} : wish);
        const coverage c = probe(s, e, size, gain);
        steps += c.steps;
        if (c.worth > most.worth) {
            most = c;
            best = size;
        }
    }
    return best;
}

bool explanation_multiplies(const explanation *e)
{
    for (size_t i = 0; i < e->listing->count; i++) {
        if (multiplies(&e->descriptions[i]))
            return true;
    }
    return false;
}

static bool handles_data(const scene *where, effects e)
{
    for (const operand *o = e.operands; o < e.operands + e.count; o++) {
        if (o->bank == BANK_VECTOR || o->bank == BANK_ZA ||
            (o->bank == BANK_MEMORY && o->lanes && scene_matrix_at(where, operand_location(o, 0)) != NONE))
            return true;
    }
    return false;
}

GArray *stepped_addresses(subject *s, shape size, uint64_t steps)
{
    const trial t = trial_plain(s, size);
    const record_options options = {.max_steps = MAX(steps, gain_of(s) * STEPS_EACH)};
    g_autoptr(event_source) source = record_call(s, &t, &options, NULL);
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(listing_step));
    event step;
    while (source && source->next(source, &step, NULL) == STREAM_GOING)
        g_array_append_vals(
            addresses, &(listing_step){step.instruction->pc, handles_data(&source->scene, step.effects)}, 1);
    return addresses;
}
