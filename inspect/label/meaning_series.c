/* Adds values that are named by address. Products whose addresses step evenly become one series, and a sum of
 * too many other parts keeps only the count of its earlier terms. */
#include "inspect/label/meaning_node.h"

enum { MOST_PARTS = 16 };

static bool is_in_memory(const meaning *m)
{
    return m->kind == MEANING_LOADED && !location_is_register(m->address);
}

static int count_of(const meaning *m) { return m->form == NODE_SCALE ? m->times.count : 1; }

/* A product of two loaded values, as a series of one. */
static bool as_series(const meaning *m, meaning *out)
{
    const meaning *pair = meaning_unscaled(m);
    if (pair->form != NODE_PRODUCT)
        return false;
    const meaning *a = meaning_unscaled(pair->left), *b = meaning_unscaled(pair->right);
    if (!is_in_memory(a) || !is_in_memory(b))
        return false;
    *out = (meaning){.kind = MEANING_SUM,
                     .form = NODE_SERIES,
                     .starts = {a->address, b->address},
                     .times = {count_of(m) * count_of(pair->left) * count_of(pair->right), 0, 0},
                     .weight = m->weight,
                     .terms = 1,
                     .degree = 2,
                     .parts = 1};
    return true;
}

/* Null unless `next` is the term that follows. A product that is merely repeated makes no series. */
static const meaning *continued(meaning_pool *pool, const meaning *sum, const meaning *next)
{
    meaning added, series = *sum;
    if (!as_series(next, &added) || (sum->form != NODE_SERIES && !as_series(sum, &series)) ||
        series.times.count != added.times.count)
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        if (series.terms == 1)
            series.steps[side] = (int32_t)(added.starts[side] - series.starts[side]);
        if (series_address(&series, side, series.terms) != added.starts[side])
            return NULL;
    }
    series.terms++;
    series.weight += added.weight;
    return series.steps[0] || series.steps[1] ? meaning_keep(pool, &series) : NULL;
}

static const meaning *omitted(meaning_pool *pool, const meaning *m)
{
    return meaning_keep(pool, &(meaning){.kind = MEANING_SUM,
                                         .form = NODE_OMITTED,
                                         .weight = m->weight,
                                         .terms = m->terms,
                                         .degree = m->degree,
                                         .parts = 1});
}

const meaning *meaning_add_loaded(meaning_pool *pool, const meaning *x, const meaning *y)
{
    const meaning *series = continued(pool, x->form == NODE_ADD ? x->right : x, y);
    if (series && x->form != NODE_ADD)
        return series;
    if (series) {
        x = x->left;
        y = series;
    }
    while (x->parts + y->parts > MOST_PARTS) {
        const meaning **larger = x->parts >= y->parts ? &x : &y;
        *larger = omitted(pool, *larger);
    }
    return meaning_keep(pool, &(meaning){.kind = MEANING_SUM,
                                         .form = NODE_ADD,
                                         .left = x,
                                         .right = y,
                                         .weight = x->weight + y->weight,
                                         .terms = x->terms + y->terms,
                                         .degree = MAX(x->degree, y->degree),
                                         .parts = (uint8_t)(x->parts + y->parts)});
}
