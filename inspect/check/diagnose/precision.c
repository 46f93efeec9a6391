/* Finds whether a kernel with the right terms keeps too few bits of them. */
#include "inspect/check/diagnose/theory.h"

#include "inspect/check/rounding.h"

enum { MAX_PRODUCTS = 1 << 24, FEWEST_BITS = 5, NARROW_BITS = 20, WIDE_LIMIT = 1 << 30 };

typedef struct {
    uint8_t *cells;
    double worst;    /* error, as a share of the sum of magnitudes */
    bool all_floats; /* every result fits a float */
} errors;

static void fill(const stage *st, matrix_id m, unsigned limit, bool every_bit)
{
    bool whole = st->subject->convention.type == ELEMENT_I32;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)st->matrices[m].extent; i++) {
        factor cell = {m, i};
        double x =
            exact_value(2, cell, limit) + (every_bit ? exact_value(3, cell, WIDE_LIMIT) / WIDE_LIMIT : 0);
        cell_set(st, cell, whole ? x : x / limit);
    }
}

static double error_of(const stage *st, const double *a, const double *b, double old, double got)
{
    const trial *t = &st->trial;
    long double sum = 0, magnitude = 0;
    uint32_t wrapped = 0;
    for (size_t k = 0; k < t->size.k; k++) {
        long double p = (long double)a[k] * b[k * t->size.n];
        sum += p;
        magnitude += fabsl(p);
        wrapped += (uint32_t)(int64_t)p;
    }
    if (st->subject->convention.type == ELEMENT_I32)
        return fabs(exact_difference(ELEMENT_I32, got, t->alpha * wrapped + t->beta * old));
    return (double)(fabsl(t->alpha * sum + t->beta * old - got) /
                    (fabs(t->alpha) * magnitude + fabs(t->beta * old) + DBL_MIN));
}

static errors measure(evidence *ev, const trial *t, unsigned limit, bool every_bit)
{
    size_t n = t->size.n, count = t->size.m * n;
    errors e = {g_new0(uint8_t, count), 0, true};
    stage st;
    if (!evidence_stage(ev, &st, t, 1))
        return e;
    for (matrix_id m = MATRIX_A; m <= MATRIX_C; m++)
        fill(&st, m, limit, every_bit);
    g_autofree double *a = cells_copy(&st, MATRIX_A), *b = cells_copy(&st, MATRIX_B),
                      *old = cells_copy(&st, MATRIX_C);
    g_autofree double *got = evidence_call(ev, &st);
    double allowed = rounding_factor(ev->subject->convention.type, t->size.k);
    for (size_t at = 0; got && at < count && at * t->size.k < MAX_PRODUCTS; at++) {
        double error = error_of(&st, a + at / n * t->size.k, b + at % n, old[at], got[at]);
        if (error <= allowed)
            continue;
        e.cells[at] = CELL_WRONG;
        e.worst = isnan(error) ? INFINITY : MAX(e.worst, error);
        e.all_floats &= (float)got[at] == got[at];
    }
    return e;
}

static bool is_right_up_to(evidence *ev, const trial *t, unsigned limit)
{
    errors e = measure(ev, t, limit, false);
    g_free(e.cells);
    return e.worst == 0;
}

static char *integer_words(evidence *ev, const trial *t)
{
    unsigned limit = 1;
    while (limit < WIDE_LIMIT && is_right_up_to(ev, t, 2 * limit))
        limit *= 2;
    return limit < 4
               ? NULL
               : g_strdup_printf("was right for inputs up to about %u, but not for larger ones: a value "
                                 "passes through a type with fewer than 32 bits of precision",
                                 limit);
}

static char *real_words(evidence *ev, const trial *t, const errors *e)
{
    double bits = -log2(e->worst);
    if (bits < FEWEST_BITS)
        return NULL;
    if (ev->subject->convention.type != ELEMENT_F64 || bits < 20 || bits > 30)
        return g_strdup_printf(
            "has the right terms, but only about %.0f correct bits: a value passes through a narrower type",
            bits);
    /* These inputs fit a float, and their products do not. */
    const char *what = is_right_up_to(ev, t, 1 << NARROW_BITS) ? "inputs"
                       : e->all_floats                         ? "sums"
                                                               : "products or partial sums";
    return g_strdup_printf(
        "has the right terms, but %s are rounded to float (about 24 bits, where a double has 53)", what);
}

finding *find_lost_bits(evidence *ev, const trial *t)
{
    bool whole = ev->subject->convention.type == ELEMENT_I32;
    errors e = measure(ev, t, WIDE_LIMIT, !whole);
    g_autoptr(finding) f = finding_of_cells(FAULT_PRECISION, t, e.cells);
    if (!f)
        return NULL;
    g_autofree char *words = whole ? integer_words(ev, t) : real_words(ev, t, &e);
    if (!words)
        return NULL;
    f->message = g_strdup_printf("C[%zu][%zu] %s.", f->row, f->column, words);
    return g_steal_pointer(&f);
}
