/* Chooses the call on which glassmm why looks at an element. */
#include "cli/kernel/why.h"

#include "inspect/check/check.h"
#include "inspect/report/command.h"
#include "inspect/subject/expression.h"

/* Distinct sizes, so that no index can be taken for another. */
static const shape readable_size = {3, 4, 5};

/* The smallest shape that is no smaller than `least` and holds the element, as far as the kernel lets it. */
static shape fit(const convention *c, const question *q, shape least)
{
    size_t sizes[] = {MAX(least.m, q->row + 1), MAX(least.n, q->column + 1), least.k};
    const size_t fixed[] = {c->fixed.m, c->fixed.n, c->fixed.k};
    const size_t multiples[] = {c->multiple_of.m, c->multiple_of.n, c->multiple_of.k};
    bool is_shared[3];
    size_t shared = 1, shared_multiple = 1;
    for (size_t d = 0; d < 3; d++) {
        is_shared[d] = !fixed[d] && !convention_has(c, (role)(ROLE_M + d));
        if (is_shared[d])
            shared = MAX(shared, sizes[d]);
        for (const size_t step = shared_multiple; is_shared[d] && shared_multiple % multiples[d] != 0;)
            shared_multiple += step;
    }
    for (size_t d = 0; d < 3; d++) {
        if (fixed[d])
            sizes[d] = fixed[d];
        else
            sizes[d] = is_shared[d] ? size_rounded_up(shared, shared_multiple)
                                    : size_rounded_up(sizes[d], multiples[d]);
    }
    return (shape){sizes[0], sizes[1], sizes[2]};
}

static element_terms *probe(subject *s, const question *q, trial t, GError **error)
{
    const shape size = t.size;
    if (q->row >= size.m || q->column >= size.n) {
        (void)fail(error, "C[%zu][%zu] lies outside C, which is %zux%zu: rows and columns count from 0",
                   q->row, q->column, size.m, size.n);
        return NULL;
    }
    if (!convention_allows(&s->convention, size)) {
        (void)fail(error, "%s cannot take the shape %zux%zux%zu: give a --shape that it can",
                   s->program->function, size.m, size.n, size.k);
        return NULL;
    }
    scalars_apply(&q->scalars, &t);
    t.placement = PLACE_ROOMY;
    return terms_probe_until(s, &t, q->row, q->column, g_get_monotonic_time() + q->probing_time, error);
}

static bool is_right(const element_terms *e)
{
    g_autoptr(GArray) judged = terms_compare(e);
    return e->complete && terms_count(judged, TERM_ARRIVED) == judged->len;
}

/* Null unless the finding's fault reaches the element: in the finding's own shape, with the element in the
 * last row or column, where most faults lie, or in a whole number of such shapes. */
static element_terms *probe_near(subject *s, const question *q, const finding *f)
{
    const shape shown = f->trial.size;
    const shape tries[] = {
        shown,
        {shown.m, 1, shown.k},
        {1, shown.n, shown.k},
        {size_rounded_up(q->row + 1, shown.m), size_rounded_up(q->column + 1, shown.n), shown.k},
        {q->row + shown.m, q->column + shown.n, shown.k},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        trial t = f->trial;
        t.size = fit(&s->convention, q, tries[i]);
        g_autoptr(element_terms) e = probe(s, q, t, NULL);
        if (e && !is_right(e))
            return g_steal_pointer(&e);
    }
    return NULL;
}

element_terms *why_probe(subject *s, const question *q, char **other_fault, GError **error)
{
    const convention *c = &s->convention;
    if (s->request->shape_count)
        return probe(s, q, trial_plain(s, s->request->shapes[0]), error);
    const trial plain = trial_plain(s, fit(c, q, readable_size));
    if (c->fixed.m && c->fixed.n && c->fixed.k)
        return probe(s, q, plain, error);

    g_autoptr(verdict) v = check_subject(s, error);
    if (!v)
        return NULL;
    for (guint i = 0; i < v->findings->len; i++) {
        const finding *f = g_ptr_array_index(v->findings, i);
        element_terms *e = f->cells ? probe_near(s, q, f) : NULL;
        if (e)
            return e;
    }
    element_terms *e = probe(s, q, plain, error);
    if (v->findings->len && (!e || is_right(e)))
        *other_fault = finding_command(s, g_ptr_array_index(v->findings, 0));
    return e;
}
