/* Measures residuals, and finds the few cells that one anchor is multiplied by, in three calls for each. */
#include "inspect/check/terms/search.h"

#include <math.h>

enum { MAX_CALLS = 300, PRINT_LIMIT = 4095 };

static double evaluate(const stage *st, const GArray *terms)
{
    double sum = 0;
    for (size_t i = 0; terms && i < terms->len; i++) {
        const term *t = &g_array_index(terms, term, i);
        sum += t->coefficient * cell_get(st, t->factors[0]) *
               (t->factor_count == 2 ? cell_get(st, t->factors[1]) : 1);
    }
    return sum;
}

double search_residual(search *s, const GArray *guess)
{
    element_terms *e = s->found;
    s->stopped |= e->calls >= MAX_CALLS || (e->calls && g_get_monotonic_time() > s->deadline);
    if (s->stopped)
        return 0;
    /* Before the call, which may change its inputs. */
    double known = evaluate(&e->stage, e->terms) + evaluate(&e->stage, guess);
    g_auto(outcome) result = {0};
    e->calls++;
    s->lost_call = !stage_run(&e->stage, &result, &s->error) || result.ending != CALL_RETURNED;
    double got = cell_get(&e->stage, cell_at(&e->stage, MATRIX_C, e->row, e->column));
    s->stopped = s->lost_call || !isfinite(got);
    return s->stopped ? 0 : exact_difference(e->stage.subject->convention.type, got, known);
}

typedef struct {
    search *search;
    const factor *anchor;
    factor origin;
    uint64_t seed;
} hunt;

/* The residual of a range of cells when they hold random values, ones, and their distance from the origin. */
typedef enum { CODE_PRINT, CODE_ONE, CODE_INDEX } code;
typedef struct {
    double print, sum, moment;
} moments;

static double coded(const hunt *h, code c, ptrdiff_t index)
{
    if (c == CODE_PRINT)
        return exact_value(h->seed, (factor){h->origin.matrix, index}, PRINT_LIMIT);
    return c == CODE_ONE ? 1 : (double)(index - h->origin.index);
}

static double measure(const hunt *h, code c, ptrdiff_t from, ptrdiff_t to)
{
    const stage *st = &h->search->found->stage;
    cells_zero(st);
    for (ptrdiff_t i = from; i < to; i++)
        cell_set(st, (factor){h->origin.matrix, i}, coded(h, c, i));
    if (h->anchor)
        cell_set(st, *h->anchor, 1);
    return search_residual(h->search, NULL);
}

static moments measure_all(const hunt *h, ptrdiff_t from, ptrdiff_t to, moments whole)
{
    double print = measure(h, CODE_PRINT, from, to);
    if (print == 0)
        return (moments){0};
    if (print == whole.print)
        return whole;
    double sum = measure(h, CODE_ONE, from, to);
    return (moments){print, sum, measure(h, CODE_INDEX, from, to)};
}

/* A lone term lies at the centre of mass. Several lie on both sides of it, so the range is split there. */
static void isolate(const hunt *h, ptrdiff_t from, ptrdiff_t to, moments m)
{
    if (m.print == 0 || h->search->stopped)
        return;
    double centre = m.sum != 0 ? (double)h->origin.index + m.moment / m.sum : NAN;
    bool inside = centre >= (double)from && centre <= (double)(to - 1);
    factor cell = {h->origin.matrix, inside ? (ptrdiff_t)rint(centre) : from};
    if (m.print == m.sum * coded(h, CODE_PRINT, cell.index)) {
        term t = h->anchor ? (term){{*h->anchor, cell}, 2, m.sum} : (term){{cell}, 1, m.sum};
        g_array_append_val(h->search->found->terms, t);
    } else if (to - from == 1) {
        h->search->stopped = true;
    } else {
        ptrdiff_t middle = inside ? MIN((ptrdiff_t)floor(centre) + 1, to - 1) : from + (to - from) / 2;
        moments low = measure_all(h, from, middle, m);
        isolate(h, from, middle, low);
        isolate(h, middle, to, (moments){m.print - low.print, m.sum - low.sum, m.moment - low.moment});
    }
}

void search_partners(search *s, const factor *anchor, factor near, ptrdiff_t end)
{
    hunt h = {s, anchor, near, ++s->seed};
    ptrdiff_t first = cells_first(&s->found->stage, near.matrix);
    if (first < end)
        isolate(&h, first, end, measure_all(&h, first, end, (moments){0}));
}
