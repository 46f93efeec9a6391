/* Recovers the terms of an element: tests the expected ones, then searches the likeliest places first. */
#include "inspect/check/terms/search.h"

/* Terms can cancel by chance in a test. A later round finds what an earlier one then got wrong. */
enum { ROUNDS = 3, CONFIRMATIONS = 3 };

static bool accounts_for_all(search *s, const GArray *guess)
{
    for (size_t i = 0; i < CONFIRMATIONS && !s->stopped; i++) {
        s->seed++;
        for (matrix_id m = 0; m < MATRIX_COUNT; m++)
            cells_scatter(&s->found->stage, m, s->seed, s->limit);
        if (search_residual(s, guess) != 0)
            return false;
    }
    return !s->stopped;
}

static cell_line whole(const stage *st, matrix_id m)
{
    return (cell_line){{m, cells_first(st, m)}, 1, cells_end(st, m) - cells_first(st, m)};
}

/* Terms within one matrix would spoil every measurement of products, so they come first. */
static void search_single_matrices(search *s)
{
    const element_terms *e = s->found;
    const stage *st = &e->stage;
    cells_zero(st);
    s->stopped |= search_residual(s, NULL) != 0;
    search_partners(s, NULL, cell_at(st, MATRIX_C, e->row, e->column), cells_end(st, MATRIX_C));
    search_line(s, whole(st, MATRIX_A), MATRIX_A, NULL);
    search_line(s, whole(st, MATRIX_B), MATRIX_B, NULL);
    search_line(s, whole(st, MATRIX_SCRATCH), MATRIX_SCRATCH, NULL);
}

static bool search_products(search *s, const GArray *opening)
{
    const element_terms *e = s->found;
    const stage *st = &e->stage;
    ptrdiff_t k = (ptrdiff_t)st->trial.size.k;
    cell_line row = {cell_at(st, MATRIX_A, e->row, 0), (ptrdiff_t)st->matrices[MATRIX_A].step.column, k};
    cell_line column = {cell_at(st, MATRIX_B, 0, e->column), (ptrdiff_t)st->matrices[MATRIX_B].step.row, k};
    const struct {
        cell_line line;
        matrix_id partner;
    } places[] = {
        {row, MATRIX_B},
        {column, MATRIX_A},
        {whole(st, MATRIX_A), MATRIX_B},
        {whole(st, MATRIX_A), MATRIX_SCRATCH},
        {whole(st, MATRIX_B), MATRIX_SCRATCH},
        {whole(st, MATRIX_A), MATRIX_C},
        {whole(st, MATRIX_B), MATRIX_C},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        size_t before = e->terms->len;
        if (st->matrices[places[i].partner].extent)
            search_line(s, places[i].line, places[i].partner, i == 0 ? opening : NULL);
        if ((i == 0 || e->terms->len > before) && accounts_for_all(s, NULL))
            return true;
    }
    return false;
}

/* Puts each product's factors in order, and sums the terms that have the same ones. */
static void merge(GArray *terms)
{
    if (terms->len == 0)
        return;
    term *all = &g_array_index(terms, term, 0);
    for (size_t i = 0; i < terms->len; i++) {
        term swapped = {{all[i].factors[1], all[i].factors[0]}, 2, all[i].coefficient};
        if (all[i].factor_count == 2 && term_order(&swapped, &all[i]) < 0)
            all[i] = swapped;
    }
    g_array_sort(terms, term_order);
    guint kept = 0;
    for (size_t i = 0; i < terms->len; i++) {
        if (kept && term_order(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].coefficient += all[i].coefficient;
        else
            all[kept++] = all[i];
        kept -= all[kept - 1].coefficient == 0;
    }
    g_array_set_size(terms, kept);
}

static size_t k_of(const stage *st, const term *t)
{
    for (size_t i = 0; i < t->factor_count; i++) {
        factor f = t->factors[i];
        size_t row, column;
        if (f.matrix <= MATRIX_B && staged_element(&st->matrices[f.matrix], f.index, &row, &column))
            return f.matrix == MATRIX_A ? column : row;
    }
    return SIZE_MAX;
}

static int k_order(const void *a, const void *b, void *st)
{
    size_t first = k_of(st, a), second = k_of(st, b);
    return (first > second) - (first < second);
}

static bool find_terms(search *s)
{
    element_terms *e = s->found;
    g_autoptr(GArray) expected = terms_expected(e);
    if (accounts_for_all(s, expected)) {
        g_array_append_vals(e->terms, expected->data, expected->len);
        return true;
    }
    g_array_set_size(expected, e->stage.trial.alpha != 0 ? (guint)e->stage.trial.size.k : 0);
    for (size_t round = 0; round < ROUNDS && !s->stopped; round++) {
        search_single_matrices(s);
        if (search_products(s, round == 0 ? expected : NULL))
            return true;
    }
    return false;
}

static bool report_trouble(search *s, GError **error)
{
    if (s->error) {
        g_propagate_error(error, s->error);
        return false;
    }
    shape size = s->found->stage.trial.size;
    if (s->lost_call && s->found->calls == 1)
        return fail(error, "the kernel does not return at %zux%zux%zu: `glassmm check` says why", size.m,
                    size.n, size.k);
    return true;
}

element_terms *terms_probe(subject *s, const trial *t, size_t row, size_t column, GError **error)
{
    return terms_probe_until(s, t, row, column, G_MAXINT64, error);
}

element_terms *terms_probe_until(subject *s, const trial *t, size_t row, size_t column, gint64 deadline,
                                 GError **error)
{
    if (row >= t->size.m || column >= t->size.n) {
        (void)fail(error, "C has no element %zu,%zu: it is %zux%zu, counted from 0", row, column, t->size.m,
                   t->size.n);
        return NULL;
    }
    g_autoptr(element_terms) e = g_new0(element_terms, 1);
    *e = (element_terms){.row = row, .column = column, .terms = g_array_new(false, false, sizeof(term))};
    trial exact = exact_trial(t);
    if (!stage_lay(&e->stage, s, &exact, error))
        return NULL;
    search state = {.found = e, .limit = exact_limit(t->size.k), .deadline = deadline};
    e->complete = find_terms(&state);
    e->ran_out = !e->complete && g_get_monotonic_time() > deadline;
    if (!report_trouble(&state, error))
        return NULL;
    merge(e->terms);
    g_array_sort_with_data(e->terms, k_order, &e->stage);
    return g_steal_pointer(&e);
}

void element_terms_free(element_terms *e)
{
    if (!e)
        return;
    g_array_unref(e->terms);
    g_free(e);
}
