/* Names the terms that reached an element, and holds them against those that belong there. */
#include "inspect/check/terms/search.h"

#include <math.h>

char *factor_label(const stage *st, factor f)
{
    size_t row, column;
    if (!staged_element(&st->matrices[f.matrix], f.index, &row, &column))
        return g_strdup_printf("pad(%s)", matrix_name(f.matrix));
    if (f.matrix == MATRIX_SCRATCH)
        return g_strdup_printf("scratch[%td]", f.index);
    return g_strdup_printf("%s[%zu][%zu]", f.matrix == MATRIX_C ? "C0" : matrix_name(f.matrix), row, column);
}

char *term_label(const stage *st, const term *t)
{
    g_autofree char *first = factor_label(st, t->factors[0]);
    g_autofree char *second = t->factor_count == 2 ? factor_label(st, t->factors[1]) : NULL;
    return g_strjoin("*", first, second, NULL);
}

int term_order(const void *a, const void *b)
{
    const term *s = a, *t = b;
    if (s->factor_count != t->factor_count)
        return s->factor_count > t->factor_count ? -1 : 1;
    for (size_t i = 0; i < s->factor_count; i++) {
        factor f = s->factors[i], g = t->factors[i];
        if (f.matrix != g.matrix)
            return f.matrix < g.matrix ? -1 : 1;
        if (f.index != g.index)
            return f.index < g.index ? -1 : 1;
    }
    return 0;
}

guint term_hash(const void *key)
{
    const term *t = key;
    return (guint)(t->factors[0].index * 8191 + (t->factor_count == 2 ? t->factors[1].index : 0));
}

gboolean term_equal(const void *a, const void *b) { return term_order(a, b) == 0; }

/* They come out in term_order. */
GArray *terms_expected(const element_terms *e)
{
    const stage *st = &e->stage;
    GArray *terms = g_array_new(false, false, sizeof(term));
    for (size_t k = 0; k < st->trial.size.k && st->trial.alpha != 0; k++) {
        term t = {
            {cell_at(st, MATRIX_A, e->row, k), cell_at(st, MATRIX_B, k, e->column)}, 2, st->trial.alpha};
        g_array_append_val(terms, t);
    }
    term old = {{cell_at(st, MATRIX_C, e->row, e->column)}, 1, st->trial.beta};
    if (old.coefficient != 0)
        g_array_append_val(terms, old);
    return terms;
}

static term_status status_of(double times)
{
    if (times == 1)
        return TERM_ARRIVED;
    return times > 1 && times == rint(times) ? TERM_REPEATED : TERM_SCALED;
}

GArray *terms_compare(const element_terms *e)
{
    g_autoptr(GArray) expected = terms_expected(e);
    GArray *judged = g_array_new(false, false, sizeof(judged_term));
    for (size_t i = 0; i < expected->len; i++) {
        term t = g_array_index(expected, term, i);
        judged_term j = {t, t.coefficient, TERM_MISSING, t.factor_count == 2 ? (ptrdiff_t)i : -1};
        j.term.coefficient = 0;
        g_array_append_val(judged, j);
    }
    for (size_t i = 0; i < e->terms->len; i++) {
        const term *t = &g_array_index(e->terms, term, i);
        guint place;
        if (g_array_binary_search(expected, t, term_order, &place)) {
            judged_term *j = &g_array_index(judged, judged_term, place);
            j->term.coefficient = t->coefficient;
            j->status = status_of(t->coefficient / j->expected);
        } else {
            judged_term foreign = {*t, 0, TERM_FOREIGN, -1};
            g_array_append_val(judged, foreign);
        }
    }
    return judged;
}

size_t terms_count(const GArray *judged, term_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < judged->len; i++)
        count += g_array_index(judged, judged_term, i).status == status;
    return count;
}

static bool is_product_with(const GArray *judged, size_t i, term_status status)
{
    return i < judged->len && g_array_index(judged, judged_term, i).k >= 0 &&
           g_array_index(judged, judged_term, i).status == status;
}

char *terms_ranges(const GArray *judged, term_status status)
{
    GString *text = g_string_new(NULL);
    for (size_t k = 0; k < judged->len; k++) {
        if (!is_product_with(judged, k, status))
            continue;
        size_t first = k;
        while (is_product_with(judged, k + 1, status))
            k++;
        g_string_append_printf(text, "%s%zu", text->len ? ", " : "", first);
        if (k > first)
            g_string_append_printf(text, "..%zu", k);
    }
    return g_string_free(text, text->len == 0);
}
