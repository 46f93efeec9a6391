/* Runs a kernel on exact inputs: on trials known to fail, and on others that tell similar theories apart. */
#include "inspect/check/diagnose/evidence.h"

#include "inspect/subject/expression.h"

#include <math.h>

enum { SEED = 1, MAX_GIVEN = 12, MAX_PRODUCTS = 1 << 21, MAX_PREDICTED = 256 };

static void observation_free(gpointer data)
{
    observation *o = data;
    g_free(o->got);
    g_free(o->due);
    g_free(o->cells);
    g_array_unref(o->wrong);
    g_free(o);
}

void evidence_clear(evidence *ev)
{
    g_clear_pointer(&ev->seen, g_ptr_array_unref);
    g_clear_error(&ev->error);
}

double observed_cell(const observation *o, factor cell) { return exact_value(SEED, cell, o->limit); }

double observed(const observation *o, matrix_id matrix, ptrdiff_t row, ptrdiff_t column)
{
    strides step = o->stage.matrices[matrix].step;
    return observed_cell(o, (factor){matrix, row * (ptrdiff_t)step.row + column * (ptrdiff_t)step.column});
}

double observed_sum(const observation *o, size_t i, size_t j, size_t from, size_t to)
{
    double sum = 0;
    for (size_t k = from; k < to; k++)
        sum += observed_cell(o, cell_at(&o->stage, MATRIX_A, i, k)) *
               observed_cell(o, cell_at(&o->stage, MATRIX_B, k, j));
    return sum;
}

double observed_update(const observation *o, size_t i, size_t j, double sum)
{
    return o->stage.trial.alpha * sum +
           o->stage.trial.beta * observed_cell(o, cell_at(&o->stage, MATRIX_C, i, j));
}

bool observed_equal(const observation *o, double a, double b)
{
    return exact_difference(o->stage.subject->convention.type, a, b) == 0;
}

bool evidence_stage(evidence *ev, stage *st, const trial *t, unsigned limit)
{
    trial exact = exact_trial(t);
    if (ev->error || !stage_lay(st, ev->subject, &exact, &ev->error))
        return false;
    for (matrix_id m = 0; m < MATRIX_COUNT; m++)
        cells_scatter(st, m, SEED, limit);
    return true;
}

double *evidence_call(evidence *ev, const stage *st)
{
    g_auto(outcome) result = {0};
    if (ev->error || !stage_run(st, &result, &ev->error) || result.ending != CALL_RETURNED)
        return NULL;
    return cells_copy(st, MATRIX_C);
}

/* From the staged inputs, so before the call. */
static double *due_values(const observation *o)
{
    g_autofree double *a = cells_copy(&o->stage, MATRIX_A), *b = cells_copy(&o->stage, MATRIX_B);
    shape size = o->size;
    double *due = g_new0(double, size.m *size.n);
    for (size_t i = 0; i < size.m; i++) {
        double *row = due + i * size.n;
        for (size_t k = 0; k < size.k; k++)
            for (size_t j = 0; j < size.n; j++)
                row[j] += a[i * size.k + k] * b[k * size.n + j];
        for (size_t j = 0; j < size.n; j++)
            row[j] = observed_update(o, i, j, row[j]);
    }
    return due;
}

static const observation *observe(evidence *ev, const trial *t)
{
    observation *o = g_new0(observation, 1);
    *o = (observation){
        .size = t->size, .limit = exact_limit(t->size.k), .wrong = g_array_new(false, false, sizeof(size_t))};
    if (evidence_stage(ev, &o->stage, t, o->limit)) {
        o->due = due_values(o);
        o->got = evidence_call(ev, &o->stage);
    }
    size_t n = t->size.n, count = t->size.m * n;
    o->cells = g_new0(uint8_t, count);
    for (size_t at = 0; o->got && at < count; at++) {
        if (observed_equal(o, o->got[at], o->due[at]))
            continue;
        double old = observed_cell(o, cell_at(&o->stage, MATRIX_C, at / n, at % n));
        o->cells[at] = o->got[at] == old ? CELL_UNWRITTEN : CELL_WRONG;
        g_array_append_val(o->wrong, at);
    }
    if (o->wrong->len == 0) {
        observation_free(o);
        return NULL;
    }
    g_ptr_array_add(ev->seen, o);
    return o;
}

static bool is_cheap(shape size) { return (double)size.m * (double)size.n * (double)size.k <= MAX_PRODUCTS; }

static size_t nearest_size(size_t wanted, size_t fixed, size_t multiple)
{
    return fixed ? fixed : size_rounded_up(wanted, multiple);
}

bool trial_resize(const subject *s, trial *t, shape size)
{
    const convention *c = &s->convention;
    if (convention_has(c, ROLE_SIZE))
        size.m = size.n = size.k = MAX(size.m, MAX(size.n, size.k));
    size = (shape){nearest_size(size.m, c->fixed.m, c->multiple_of.m),
                   nearest_size(size.n, c->fixed.n, c->multiple_of.n),
                   nearest_size(size.k, c->fixed.k, c->multiple_of.k)};
    if (s->request->shape_count || !convention_allows(c, size) || !is_cheap(size))
        return false;
    t->size = size;
    return true;
}

const observation *evidence_add(evidence *ev, const trial *base, shape size)
{
    trial t = *base;
    return trial_resize(ev->subject, &t, size) ? observe(ev, &t) : NULL;
}

/* 2^n - 1 leaves a different remainder for each likely block; the even sizes tell "% 2" from "the last"; and
 * the round ones tell a tail from a last block. */
static void vary_sizes(evidence *ev, const trial *base)
{
    static const shape changes[] = {{0, 0, 127}, {0, 0, 70},  {0, 0, 1023}, {127, 0, 0},
                                    {70, 0, 0},  {0, 127, 0}, {0, 70, 0},   {0, 0, 384},
                                    {192, 0, 0}, {0, 192, 0}, {13, 19, 11}, {23, 37, 47}};
    shape s = base->size;
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        shape c = changes[i];
        evidence_add(ev, base, (shape){c.m ? c.m : s.m, c.n ? c.n : s.n, c.k ? c.k : s.k});
    }
}

/* Sizes, strides and scalars that all differ, so that each can be named by its value. */
static void vary_the_rest(evidence *ev, const trial *base)
{
    const convention *c = &ev->subject->convention;
    trial t = *base;
    (void)trial_resize(ev->subject, &t, (shape){t.size.m + 4, t.size.n + 6, t.size.k + 10});
    if (!is_cheap(t.size))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(t.padding); i++)
        t.padding[i] = 2 + 5 * i;
    t.alpha = convention_has(c, ROLE_ALPHA) ? 3 : t.alpha;
    t.beta = convention_has(c, ROLE_BETA) ? -2 : t.beta;
    observe(ev, &t);

    size_t count;
    const unsigned *lengths = runner_lengths(ev->subject->runner, &count);
    for (size_t i = 0; i < count && !ev->subject->request->vl; i++) {
        t.vl = lengths[i];
        if (t.vl == 2 * base->vl || 2 * t.vl == base->vl)
            evidence_add(ev, &t, (shape){2 * base->size.m + 1, 2 * base->size.n + 1, 2 * base->size.k + 1});
    }
}

void evidence_from_trials(evidence *ev, const trial *failing, size_t count)
{
    ev->seen = g_ptr_array_new_with_free_func(observation_free);
    size_t taken = MIN(count, MAX_GIVEN);
    for (size_t i = 0; i < taken; i++) {
        const trial *t = &failing[i * count / taken];
        if (i == 0 || is_cheap(t->size))
            observe(ev, t);
    }
    if (ev->seen->len) {
        vary_sizes(ev, &evidence_at(ev, 0)->stage.trial);
        vary_the_rest(ev, &evidence_at(ev, 0)->stage.trial);
    }
}

static bool fits_some(const evidence *ev, predictor *predict, const void *theory, size_t most)
{
    for (size_t i = 0; i < ev->seen->len; i++) {
        const observation *o = evidence_at(ev, i);
        size_t count = MIN(o->wrong->len, most);
        for (size_t w = 0; w < count; w++) {
            size_t at = g_array_index(o->wrong, size_t, w *(o->wrong->len - 1) / MAX(count - 1, 1));
            if (!observed_equal(o, o->got[at], predict(theory, o, at / o->size.n, at % o->size.n)))
                return false;
        }
    }
    return true;
}

/* Nearly every theory is false, and falls at the first element of some observation. */
bool evidence_fits(const evidence *ev, predictor *predict, const void *theory)
{
    return fits_some(ev, predict, theory, 1) && fits_some(ev, predict, theory, MAX_PREDICTED);
}
