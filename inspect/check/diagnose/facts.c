/* Says in a sentence how the terms of one element differ from those that belong there. */
#include "inspect/check/diagnose/theory.h"

#include <string.h>

enum { MAX_NAMED = 2, MAX_RANGES_LENGTH = 48 };

static void add_products(GPtrArray *clauses, const GArray *judged, term_status status)
{
    g_autofree char *ranges = terms_ranges(judged, status);
    if (!ranges)
        return;
    char *cut = strlen(ranges) > MAX_RANGES_LENGTH ? strchr(ranges + MAX_RANGES_LENGTH, ',') : NULL;
    if (cut)
        *cut = '\0';
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s k = %s%s", status == TERM_MISSING ? "lacks" : "has", ranges,
                    cut ? " and more" : "");

    const judged_term *first = NULL;
    bool alike = true;
    for (size_t i = 0; i < judged->len; i++) {
        const judged_term *j = &g_array_index(judged, judged_term, i);
        if (j->k >= 0 && j->status == status) {
            first = first ? first : j;
            alike &= j->term.coefficient == first->term.coefficient;
        }
    }
    if (first && status != TERM_MISSING) {
        if (!alike)
            g_string_append(text, status == TERM_REPEATED ? " more than once" : " wrongly scaled");
        else if (first->term.coefficient == 2 * first->expected)
            g_string_append(text, " twice");
        else if (status == TERM_REPEATED && first->expected == 1)
            g_string_append_printf(text, " added %g times", first->term.coefficient);
        else
            g_string_append_printf(text, " scaled by %g instead of %g", first->term.coefficient,
                                   first->expected);
    }
    g_ptr_array_add(clauses, g_string_free(text, false));
}

static void add_old_value(GPtrArray *clauses, const judged_term *j)
{
    if (j->k >= 0 || j->status == TERM_FOREIGN || j->status == TERM_ARRIVED)
        return;
    g_ptr_array_add(clauses, j->status == TERM_MISSING
                                 ? g_strdup("lacks its old value")
                                 : g_strdup_printf("has its old value scaled by %g instead of %g",
                                                   j->term.coefficient, j->expected));
}

static void add_foreign(GPtrArray *clauses, const stage *st, const GArray *judged)
{
    size_t count = terms_count(judged, TERM_FOREIGN);
    if (count == 0)
        return;
    GString *text = g_string_new(clauses->len ? "holds " : "also holds ");
    for (size_t i = 0; i < MIN(count, MAX_NAMED); i++) {
        g_autofree char *label =
            term_label(st, &g_array_index(judged, judged_term, judged->len - count + i).term);
        g_string_append_printf(text, "%s%s", i ? " + " : "", label);
    }
    if (count > MAX_NAMED)
        g_string_append_printf(text, " + %zu more", count - MAX_NAMED);
    g_ptr_array_add(clauses, g_string_free(text, false));
}

static bool is_own_old_value(const element_terms *e, const term *t)
{
    factor own = cell_at(&e->stage, MATRIX_C, e->row, e->column);
    return t->factor_count == 1 && t->factors[0].matrix == MATRIX_C && t->factors[0].index == own.index;
}

static fault_kind kind_of(const GArray *judged)
{
    size_t foreign = terms_count(judged, TERM_FOREIGN), from_c = 0;
    for (size_t i = judged->len - foreign; i < judged->len; i++) {
        const term *t = &g_array_index(judged, judged_term, i).term;
        matrix_id last = t->factors[t->factor_count - 1].matrix;
        if (last == MATRIX_SCRATCH)
            return FAULT_UNINITIALISED;
        from_c += last == MATRIX_C;
    }
    if (foreign)
        return from_c == foreign ? FAULT_READS_OUTPUT : FAULT_FOREIGN_TERMS;
    if (terms_count(judged, TERM_MISSING))
        return FAULT_MISSING_TERMS;
    if (terms_count(judged, TERM_SCALED))
        return FAULT_FOREIGN_TERMS;
    return terms_count(judged, TERM_REPEATED) ? FAULT_REPEATED_TERMS : FAULT_NONE;
}

char *element_facts(const element_terms *e, fault_kind *kind)
{
    const term *only = e->terms->len == 1 ? &g_array_index(e->terms, term, 0) : NULL;
    if (only && is_own_old_value(e, only) && only->coefficient == 1 && e->stage.trial.alpha != 0) {
        *kind = FAULT_UNWRITTEN;
        return g_strdup_printf("C[%zu][%zu] keeps its old value.", e->row, e->column);
    }
    g_autoptr(GArray) judged = terms_compare(e);
    *kind = kind_of(judged);
    if (*kind == FAULT_NONE)
        return NULL;
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (term_status status = TERM_MISSING; status < TERM_FOREIGN; status++)
        add_products(clauses, judged, status);
    for (size_t i = 0; i < judged->len; i++)
        add_old_value(clauses, &g_array_index(judged, judged_term, i));
    add_foreign(clauses, &e->stage, judged);
    g_ptr_array_add(clauses, NULL);
    g_autofree char *joined = g_strjoinv(", and ", (char **)clauses->pdata);
    return g_strdup_printf("C[%zu][%zu] %s.", e->row, e->column, joined);
}
