/* Finds runs of terms whose factors step evenly, and labels them with ranges. */
#include "inspect/report/fold.h"

#include <string.h>

enum { FACTORS = 2, AXES = 2 };

/* Where a term's factors lie. One that is absent or no element has -1 for both row and column. */
typedef struct {
    ptrdiff_t at[FACTORS][AXES];
} position;

static position locate(const stage *st, const term *t)
{
    position p = {{{-1, -1}, {-1, -1}}};
    for (size_t f = 0; f < t->factor_count; f++) {
        size_t row, column;
        if (staged_element(&st->matrices[t->factors[f].matrix], t->factors[f].index, &row, &column)) {
            p.at[f][0] = (ptrdiff_t)row;
            p.at[f][1] = (ptrdiff_t)column;
        }
    }
    return p;
}

static position step_between(const stage *st, const term *from, const term *to)
{
    position start = locate(st, from), step = locate(st, to);
    for (size_t f = 0; f < FACTORS; f++) {
        for (size_t axis = 0; axis < AXES; axis++)
            step.at[f][axis] -= start.at[f][axis];
    }
    return step;
}

/* A product's own row and column come first, and k last, since a stray sum runs along k. */
static int compare_terms(gconstpointer a, gconstpointer b, gpointer st)
{
    const position step = step_between(st, b, a);
    const ptrdiff_t keys[] = {step.at[0][0], step.at[1][1], step.at[0][1], step.at[1][0]};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i])
            return keys[i] < 0 ? -1 : 1;
    }
    return 0;
}

static size_t count_runs(const stage *st, const GArray *terms)
{
    size_t runs = 0;
    for (size_t i = 0; i < terms->len; runs++)
        i += fold_length(st, &g_array_index(terms, term, i), terms->len - i);
    return runs;
}

void fold_sort(const stage *st, GArray *terms)
{
    /* The order of k is already the better one where a wrong stride scatters one factor. */
    g_autoptr(GArray) sorted = g_array_copy(terms);
    g_array_sort_with_data(sorted, compare_terms, (gpointer)st);
    if (count_runs(st, sorted) < count_runs(st, terms))
        memcpy(terms->data, sorted->data, terms->len * sizeof(term));
}

static bool are_alike(const stage *st, const term *a, const term *b)
{
    if (a->coefficient != b->coefficient || a->factor_count != b->factor_count)
        return false;
    const position p = locate(st, a), q = locate(st, b);
    for (size_t f = 0; f < a->factor_count; f++) {
        if (a->factors[f].matrix != b->factors[f].matrix || (p.at[f][0] < 0) != (q.at[f][0] < 0))
            return false;
    }
    return true;
}

size_t fold_length(const stage *st, const term *terms, size_t count)
{
    if (count < 2)
        return count;
    const position first_step = step_between(st, &terms[0], &terms[1]);
    size_t length = 1;
    for (; length < count && are_alike(st, &terms[0], &terms[length]); length++) {
        const position step = step_between(st, &terms[length - 1], &terms[length]);
        if (memcmp(&step, &first_step, sizeof step) != 0)
            break;
    }
    /* Any two terms step evenly, so two make a run only if they are neighbours. */
    for (size_t f = 0; length == 2 && f < FACTORS; f++) {
        if (ABS(first_step.at[f][0]) + ABS(first_step.at[f][1]) > 1)
            return 1;
    }
    return length;
}

static void append_range(GString *label, ptrdiff_t first, ptrdiff_t last, size_t length)
{
    g_string_append_printf(label, "[%td", first);
    if (last != first)
        g_string_append_printf(label, "..%td", last);
    if ((size_t)ABS(last - first) >= length)
        g_string_append_printf(label, ":%td", (last - first) / (ptrdiff_t)(length - 1));
    g_string_append_c(label, ']');
}

char *fold_label(const stage *st, const term *run, size_t length)
{
    const position first = locate(st, &run[0]), last = locate(st, &run[length - 1]);
    GString *label = g_string_new(NULL);
    for (size_t f = 0; f < run->factor_count; f++) {
        g_autofree char *name = factor_label(st, run->factors[f]);
        const bool is_element = first.at[f][0] >= 0;
        if (is_element)
            name[strcspn(name, "[")] = '\0';
        g_string_append_printf(label, "%s%s", f ? "*" : "", name);
        for (size_t axis = 0; is_element && axis < AXES; axis++)
            append_range(label, first.at[f][axis], last.at[f][axis], length);
    }
    return g_string_free(label, FALSE);
}
