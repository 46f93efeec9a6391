/* Words the findings that come from comparing memory or calls, and passes the others on to be diagnosed. */
#include "inspect/check/sweep/account.h"

#include "inspect/check/diagnose.h"
#include "inspect/check/stray.h"
#include "inspect/check/sweep/domain.h"

enum { MOST_TO_DIAGNOSE = 12, MOST_DIAGNOSED_TERMS = 1 << 17 };

static finding *finding_of(fault_kind kind, const experiment *e, char *message, const char *advice)
{
    finding *f = g_new0(finding, 1);
    *f = (finding){.kind = kind, .trial = e->trial, .advice = g_strdup(advice)};
    f->message = message;
    return f;
}

/* The same call against a guard page, where the instruction that strays faults. Null if none does so. */
static finding *caught_at_guard(survey *sv, const experiment *e, fault_kind kind, unsigned roomy_matrices)
{
    for (placement where = PLACE_AT_END; where <= PLACE_AT_START; where++) {
        experiment guarded = *e;
        guarded.trial.placement = where;
        guarded.trial.roomy_matrices = roomy_matrices;
        g_auto(judgement) j = {0};
        if (survey_judge(sv, &guarded, &j) && (j.seen & SYMPTOM_OF(kind)))
            return outcome_finding(&j.stage, &j.outcome);
    }
    return NULL;
}

static char *describe_strays(const judgement *j)
{
    const changed_cells *strays = &j->strays;
    const staged_matrix *m = &j->stage.matrices[strays->matrix];
    const char *name = matrix_name(strays->matrix), *plural = strays->count == 1 ? "" : "s";
    if (strays->first < 0)
        return g_strdup_printf("%zu element%s outside %s changed, from %td before its start", strays->count,
                               plural, name, -strays->first);
    if ((size_t)strays->first >= m->extent)
        return g_strdup_printf("%zu element%s past the end of %s changed, the last of them %zu past it",
                               strays->count, plural, name, (size_t)strays->last - m->extent + 1);
    size_t stride = MAX(m->step.row, m->step.column), line = (size_t)strays->first / stride,
           along = (size_t)strays->first % stride;
    bool by_rows = m->step.row > m->step.column;
    return g_strdup_printf(
        "%zu element%s outside %s changed, starting with %s[%zu][%zu] in the padding between its %s",
        strays->count, plural, name, name, by_rows ? line : along, by_rows ? along : line,
        by_rows ? "rows" : "columns");
}

static finding *account_for_strays(survey *sv, judgement *j)
{
    matrix_id matrix = j->strays.matrix;
    finding *seen = finding_of(FAULT_OUT_OF_BOUNDS_WRITE, &j->experiment, describe_strays(j), NULL);
    /* An over-read of another matrix must not fault first. */
    finding *caught = caught_at_guard(sv, &j->experiment, FAULT_OUT_OF_BOUNDS_WRITE, ~(1u << matrix));
    if (caught) {
        finding_free(seen);
        return caught;
    }
    /* A store that adds to C faults on its load. */
    g_autoptr(finding) load = caught_at_guard(sv, &j->experiment, FAULT_OUT_OF_BOUNDS_READ, ~(1u << matrix));
    if (load)
        seen->place = load->place;
    if (matrix == MATRIX_SCRATCH)
        seen->advice = g_strdup("If the kernel needs more scratch, say how much with --scratch-bytes.");
    return seen;
}

static finding *account_for_input(const judgement *j)
{
    size_t row = 0, column = 0, count = j->inputs.count;
    staged_element(&j->stage.matrices[j->inputs.matrix], j->inputs.first, &row, &column);
    const char *name = matrix_name(j->inputs.matrix);
    char *message =
        count == 1
            ? g_strdup_printf("%s is an input, but the call changed %s[%zu][%zu]", name, name, row, column)
            : g_strdup_printf(
                  "%s is an input, but the call changed %zu of its elements, starting with %s[%zu][%zu]",
                  name, count, name, row, column);
    return finding_of(FAULT_MODIFIES_INPUT, &j->experiment, message,
                      "Work on a copy: the caller may use its inputs again.");
}

static finding *account_for_unsteadiness(const cause *c)
{
    if (c->steadiness == UNSTEADY_ON_ZEROS)
        return finding_of(FAULT_UNINITIALISED, &c->smallest,
                          g_strdup("identical calls give different results, and a product of zeros is not "
                                   "zero: something left by an earlier call reaches C"),
                          "Clear static and allocated buffers in every call.");
    return finding_of(FAULT_RACE, &c->smallest, g_strdup("identical calls give different results"),
                      "Look for a sum, an index or a buffer that threads share.");
}

static finding *account_for_surroundings(survey *sv, const experiment *e)
{
    finding *caught = caught_at_guard(sv, e, FAULT_OUT_OF_BOUNDS_READ, 0);
    return caught ? caught
                  : finding_of(FAULT_OUT_OF_BOUNDS_READ, e,
                               g_strdup("a NaN in the padding between a matrix's lines reaches C, though "
                                        "finite values there do not"),
                               "Mask the load: multiplying by zero does not remove a NaN.");
}

static int by_terms(gconstpointer a, gconstpointer b)
{
    double x = shape_terms(((const trial *)a)->size), y = shape_terms(((const trial *)b)->size);
    return (x > y) - (x < y);
}

/* The smallest, then a spread over the affordable others: patterns are tested on them. */
static finding *diagnose(survey *sv, const cause *c, const GArray *others)
{
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(trial));
    double affordable = MAX(MOST_DIAGNOSED_TERMS >> (runner_is_emulated(sv->subject->runner) ? 2 : 0),
                            16 * shape_terms(c->smallest.trial.size));
    for (guint i = 0; i < others->len; i++) {
        experiment e = experiment_like(&g_array_index(others, experiment, i), &c->smallest);
        double terms = shape_terms(e.trial.size);
        if (terms > shape_terms(c->smallest.trial.size) && terms <= affordable && e.trial.alpha != 0 &&
            (survey_recall(sv, &e) & SYMPTOM_VALUES))
            g_array_append_val(alike, e.trial);
    }
    g_array_sort(alike, by_terms);
    trial chosen[MOST_TO_DIAGNOSE] = {c->smallest.trial};
    size_t count = 1 + MIN(alike->len, MOST_TO_DIAGNOSE - 1);
    for (size_t i = 1; i < count; i++)
        chosen[i] = g_array_index(alike, trial, (i - 1) * alike->len / (count - 1));
    return sv->error ? NULL : diagnose_values(sv->subject, chosen, count, &sv->error);
}

static finding *account_for_symptom(survey *sv, const cause *c, const GArray *others)
{
    if (c->steadiness != STEADY)
        return account_for_unsteadiness(c);
    if (c->symptom == SYMPTOM_VALUES)
        return c->smallest.nans == NAN_AROUND ? account_for_surroundings(sv, &c->smallest)
                                              : diagnose(sv, c, others);

    g_auto(judgement) j = {0};
    for (int attempt = 0; attempt < 4 && !(j.seen & c->symptom); attempt++) {
        judgement_clear(&j);
        if (!survey_judge(sv, &c->smallest, &j))
            return NULL;
    }
    if (!(j.seen & c->symptom))
        return finding_of(
            FAULT_UNKNOWN, &c->smallest,
            g_strdup("one call failed, but the same call passed when it was repeated"),
            "Look for a race, or for state that lasts between calls. On a busy machine, raise --timeout.");
    if (c->symptom == SYMPTOM_STRAY_WRITE)
        return account_for_strays(sv, &j);
    return c->symptom == SYMPTOM_INPUT_CHANGED ? account_for_input(&j)
                                               : outcome_finding(&j.stage, &j.outcome);
}

static void add_map(survey *sv, const cause *c, finding *f)
{
    experiment e = c->smallest;
    e.trial = f->trial;
    e.trial.placement = c->smallest.trial.placement;
    g_auto(judgement) j = {0};
    if (!f->cells && survey_judge(sv, &e, &j))
        f->cells = judgement_cells(&j);
    for (size_t i = 0; f->cells && !f->has_element && i < f->trial.size.m * f->trial.size.n; i++) {
        f->has_element = f->cells[i] != CELL_RIGHT;
        f->row = i / f->trial.size.n;
        f->column = i % f->trial.size.n;
    }
}

static char *list_lengths(unsigned lengths)
{
    GString *text = g_string_new(NULL);
    for (; lengths; lengths &= lengths - 1) {
        bool is_last = (lengths & (lengths - 1)) == 0;
        g_string_append_printf(text, "%s%u",
                               text->len == 0 ? ""
                               : is_last      ? " and "
                                              : ", ",
                               lengths & -lengths);
    }
    return g_string_free(text, FALSE);
}

static void blame_length(const cause *c, finding *f)
{
    g_autofree char *lengths = list_lengths(c->failing_lengths), *effect = f->message;
    f->kind = FAULT_VECTOR_LENGTH;
    f->message =
        g_strdup_printf("wrong only with vectors of %s bits. At %u bits, %s", lengths, f->trial.vl, effect);
    g_free(f->advice);
    f->advice = g_strdup("Take steps and buffer sizes from the vector length. If the kernel is for one "
                         "length, say so with --vl.");
}

finding *account_for(survey *sv, const cause *c, const GArray *others)
{
    finding *f = account_for_symptom(sv, c, others);
    if (!f)
        return NULL;
    if (c->symptom == SYMPTOM_VALUES)
        add_map(sv, c, f);
    if (c->failing_lengths)
        blame_length(c, f);
    return f;
}
