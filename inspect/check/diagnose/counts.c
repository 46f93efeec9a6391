/* Theories in which an element gets its own terms, but some of them too seldom or too often. */
#include "inspect/check/diagnose/theory.h"

typedef struct {
    span span;
    double times;
} miscount;

static double predict_miscount(const void *theory, const observation *o, size_t i, size_t j)
{
    const miscount *t = theory;
    double sum = 0;
    bool any = false;
    for (size_t k = 0; k < o->size.k; k++) {
        double times = span_has(&t->span, o, k) ? t->times : 1;
        if (times != 0)
            sum += times * observed_sum(o, i, j, k, k + 1);
        any |= times != 0;
    }
    /* A loop that never runs may also never store. */
    size_t at = i * o->size.n + j;
    return !any && o->cells[at] == CELL_UNWRITTEN ? o->got[at] : observed_update(o, i, j, sum);
}

static bool miscount_fits(const evidence *ev, const void *theory)
{
    return evidence_fits(ev, predict_miscount, theory);
}

static char *survivors(const span *s)
{
    if (s->in_vectors || (s->form != SPAN_BEFORE_LAST_BLOCK && s->form != SPAN_BEYOND_FIRST))
        return NULL;
    const char *which = s->form == SPAN_BEYOND_FIRST ? "first" : "last";
    return s->block == 1 ? g_strdup_printf("only the %s term survives", which)
                         : g_strdup_printf("only the %s block of %zu k survives", which, s->block);
}

bool explain_counts(const evidence *ev, explanation *out)
{
    static const struct {
        double times;
        fault_kind kind;
        const char *words;
    } ways[] = {{0, FAULT_MISSING_TERMS, "missing"},
                {2, FAULT_REPEATED_TERMS, "added twice"},
                {-1, FAULT_FOREIGN_TERMS, "subtracted"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        miscount t = {{.axis = AXIS_K}, ways[i].times};
        if (!span_search(ev, &t.span, miscount_fits, &t))
            continue;
        g_autofree char *terms = span_phrase(&t.span);
        out->kind = ways[i].kind;
        out->pattern = t.times == 0 ? survivors(&t.span) : NULL;
        if (!out->pattern)
            out->pattern = g_strdup_printf("%s %s %s", terms, span_verb(&t.span), ways[i].words);
        span_show(&t.span, evidence_at(ev, 0), &out->least);
        explanation_locate(ev, out);
        return true;
    }
    return false;
}
