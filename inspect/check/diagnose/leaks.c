/* Finds what reaches C besides the inputs: unset registers and memory, and NaN times zero. */
#include "inspect/check/diagnose/theory.h"

#include <math.h>
#include <string.h>

finding *finding_of_cells(fault_kind kind, const trial *t, uint8_t *cells)
{
    for (size_t at = 0; at < t->size.m * t->size.n; at++) {
        if (cells[at] == CELL_RIGHT)
            continue;
        finding *f = g_new0(finding, 1);
        *f = (finding){.kind = kind,
                       .trial = *t,
                       .has_element = true,
                       .row = at / t->size.n,
                       .column = at % t->size.n,
                       .cells = cells};
        return f;
    }
    g_free(cells);
    return NULL;
}

/* The elements that differ between two results. A null `second` stands for zeros. */
static finding *differences(fault_kind kind, const trial *t, const double *first, const double *second,
                            const char *words)
{
    size_t count = t->size.m * t->size.n;
    uint8_t *cells = g_new0(uint8_t, count);
    for (size_t at = 0; first && at < count; at++) {
        double other = second ? second[at] : 0;
        cells[at] = first[at] == other || (isnan(first[at]) && isnan(other)) ? CELL_RIGHT : CELL_WRONG;
    }
    finding *f = finding_of_cells(kind, t, cells);
    if (f)
        f->message = g_strdup_printf("C[%zu][%zu] %s.", f->row, f->column, words);
    return f;
}

static double *result_of(evidence *ev, const trial *t, bool of_zeros, uint64_t junk)
{
    stage st;
    if (!evidence_stage(ev, &st, t, exact_limit(t->size.k)))
        return NULL;
    if (of_zeros)
        cells_zero(&st);
    st.call.junk = junk;
    return evidence_call(ev, &st);
}

finding *find_unset(evidence *ev, const trial *t)
{
    g_autofree double *first = result_of(ev, t, false, 1), *again = result_of(ev, t, false, 1);
    g_autofree double *other = result_of(ev, t, false, 2), *zeros = result_of(ev, t, true, 2);
    if (!first || !again || memcmp(first, again, t->size.m * t->size.n * sizeof *first) != 0)
        return NULL;
    finding *f = differences(FAULT_UNINITIALISED, t, other, first,
                             "depends on what the registers or the stack held before the call: something is "
                             "read before it is set");
    return f ? f
             : differences(FAULT_UNINITIALISED, t, zeros, NULL,
                           "is not 0 when every input is: it takes in a value that is none of them, such as "
                           "one never set");
}

typedef struct {
    matrix_id matrix;
    fault_kind kind;
    const char *words, *advice;
} poison;

static finding *try_poison(evidence *ev, const trial *t, const poison *p)
{
    stage st;
    if (!evidence_stage(ev, &st, t, exact_limit(t->size.k)))
        return NULL;
    size_t row, column;
    for (ptrdiff_t i = cells_first(&st, p->matrix); i < cells_end(&st, p->matrix); i++)
        if (staged_element(&st.matrices[p->matrix], i, &row, &column))
            cell_set(&st, (factor){p->matrix, i}, NAN);
    g_autofree double *got = evidence_call(ev, &st);
    for (size_t at = 0; got && at < t->size.m * t->size.n; at++)
        got[at] = isnan(got[at]) ? 1 : 0;
    finding *f = differences(p->kind, t, got, NULL, p->words);
    if (f)
        f->advice = g_strdup(p->advice);
    return f;
}

finding *find_nan_leak(evidence *ev, const trial *t)
{
    bool has_beta = convention_has(&ev->subject->convention, ROLE_BETA);
    const poison poisons[] = {
        {MATRIX_C, FAULT_READS_OUTPUT,
         has_beta ? "is multiplied by beta even when beta = 0, so a NaN or infinity in C survives"
                  : "is read before it is overwritten, so a NaN or infinity in C survives",
         has_beta ? "When beta is 0, store to C without reading it."
                  : "Store 0 to clear C: 0 times NaN is NaN."},
        {MATRIX_SCRATCH, FAULT_UNINITIALISED,
         "takes in scratch that was never set, times 0, so a NaN there reaches it",
         "0 times NaN is NaN: mask or zero both factors."},
    };
    finding *f = NULL;
    for (size_t i = t->beta != 0;
         i < G_N_ELEMENTS(poisons) && !f && ev->subject->convention.type != ELEMENT_I32; i++)
        f = try_poison(ev, t, &poisons[i]);
    return f;
}
