/* Finds the rule for which rows and columns of C are wrong. */
#include "inspect/check/diagnose/theory.h"

/* A wrong sum equals the right one by chance, for about one element in a few hundred. */
static const double NEARLY_ALL = 0.9;

typedef struct {
    span span;
    bool whole_lines;  /* a line counts if it is wrong throughout, rather than anywhere */
    GPtrArray *counts; /* for each observation, the wrong elements in each line */
} line_rule;

static bool lines_fit(const evidence *ev, const void *theory)
{
    const line_rule *r = theory;
    for (size_t i = 0; i < ev->seen->len; i++) {
        const observation *o = evidence_at(ev, i);
        const size_t *counts = r->counts->pdata[i];
        size_t lines = axis_size(o->size, r->span.axis), length = o->size.m * o->size.n / lines,
               by_chance = 0;
        for (size_t line = 0; line < lines; line++) {
            bool inside = span_has(&r->span, o, line);
            bool whole = (double)counts[line] >= NEARLY_ALL * (double)length;
            if (r->whole_lines ? inside && !whole : !inside && counts[line])
                return false;
            if (r->whole_lines && !inside && whole &&
                (double)o->wrong->len < NEARLY_ALL * (double)(lines * length))
                return false;
            by_chance += inside && !counts[line];
        }
        if (by_chance > (length < 3 ? lines / 32 : 0))
            return false;
    }
    return true;
}

static bool fit_lines(const evidence *ev, axis a, bool whole_lines, span *out)
{
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < ev->seen->len; i++) {
        const observation *o = evidence_at(ev, i);
        size_t *lines = g_new0(size_t, axis_size(o->size, a));
        for (size_t w = 0; w < o->wrong->len; w++) {
            size_t at = g_array_index(o->wrong, size_t, w);
            lines[a == AXIS_M ? at / o->size.n : at % o->size.n]++;
        }
        g_ptr_array_add(counts, lines);
    }
    line_rule r = {{.axis = a}, whole_lines, counts};
    bool found = span_search(ev, &r.span, lines_fit, &r);
    *out = r.span;
    return found;
}

/* Where the rows and columns cross, or with `either` all of both. */
typedef struct {
    span rows, columns;
    bool either;
} region;

static bool covers(const evidence *ev, const region *r)
{
    for (size_t i = 0; i < ev->seen->len; i++) {
        const observation *o = evidence_at(ev, i);
        size_t area = 0;
        for (size_t at = 0; at < o->size.m * o->size.n; at++) {
            bool row = span_has(&r->rows, o, at / o->size.n),
                 column = span_has(&r->columns, o, at % o->size.n);
            bool inside = r->either ? row || column : row && column;
            if (!inside && o->cells[at] != CELL_RIGHT)
                return false;
            area += inside;
        }
        if (o->wrong->len + 1 < NEARLY_ALL * (double)area)
            return false;
    }
    return true;
}

static bool fit_region(const evidence *ev, region *r)
{
    for (int either = 0; either < 2; either++) {
        r->either = either;
        if (fit_lines(ev, AXIS_M, either, &r->rows) && fit_lines(ev, AXIS_N, either, &r->columns) &&
            covers(ev, r))
            return true;
    }
    return false;
}

static char *phrase(const evidence *ev, const region *r, shape *least)
{
    span_show(&r->rows, evidence_at(ev, 0), least);
    span_show(&r->columns, evidence_at(ev, 0), least);
    if (r->rows.form == SPAN_ALL || r->columns.form == SPAN_ALL)
        return span_phrase(r->rows.form == SPAN_ALL ? &r->columns : &r->rows);
    g_autofree char *rows = span_phrase(&r->rows), *columns = span_phrase(&r->columns);
    return r->either ? g_strdup_printf("%s and %s", rows, columns)
                     : g_strdup_printf("the elements in both %s and %s", rows, columns);
}

static bool is_everywhere(const region *r) { return r->rows.form == SPAN_ALL && r->columns.form == SPAN_ALL; }

char *region_phrase(const evidence *ev, shape *least)
{
    region r;
    return fit_region(ev, &r) && !is_everywhere(&r) ? phrase(ev, &r, least) : NULL;
}

void explanation_locate(const evidence *ev, explanation *e)
{
    g_autofree char *where = region_phrase(ev, &e->least);
    if (!where)
        return;
    g_autofree char *what = e->pattern;
    e->pattern = g_strdup_printf("%s, in %s", what, where);
}

static double old_value(const void *theory, const observation *o, size_t i, size_t j)
{
    (void)theory;
    return observed_cell(o, cell_at(&o->stage, MATRIX_C, i, j));
}

bool explain_unwritten(const evidence *ev, explanation *out)
{
    if (!evidence_fits(ev, old_value, NULL))
        return false;
    out->kind = FAULT_UNWRITTEN;
    region r;
    if (!fit_region(ev, &r)) {
        out->pattern = g_strdup("the wrong elements still hold what they held before the call");
    } else if (is_everywhere(&r)) {
        out->pattern = g_strdup("no element of C is written");
    } else {
        g_autofree char *where = phrase(ev, &r, &out->least);
        const char *verb = r.rows.form == SPAN_ALL      ? span_verb(&r.columns)
                           : r.columns.form == SPAN_ALL ? span_verb(&r.rows)
                                                        : "are";
        out->pattern = g_strdup_printf("%s %s never written", where, verb);
    }
    return true;
}
