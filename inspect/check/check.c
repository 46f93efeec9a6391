/* The steps of a check: try the planned cases, sort the failures into causes, find when the kernel is right,
 * and account for each cause. */
#include "inspect/check/check.h"

#include "inspect/check/grind.h"
#include "inspect/check/sweep/account.h"
#include "inspect/check/sweep/conjecture.h"
#include "inspect/check/sweep/domain.h"
#include "inspect/check/sweep/plan.h"
#include "inspect/check/sweep/shrink.h"

/* Several times what a typical kernel needs on a busy machine. */
enum { SWEEP_SECONDS = 40, STEP_SECONDS = 15, SWEEP_HANGS = 3, STEP_HANGS = 8 };
/* Each crash costs a new process, so after many only a share of the cases is tried. */
enum { MANY_CRASHES = 12, MANY_DRIVER_CRASHES = 2, THINNING = 5 };

static void count_shape(GHashTable *shapes, shape size)
{
    g_hash_table_add(shapes, g_strdup_printf("%zux%zux%zu", size.m, size.n, size.k));
}

static void sweep(survey *sv, verdict *v)
{
    g_autoptr(GArray) plan = plan_cases(sv->subject);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t skipped = 0, crashes = 0, many = sv->subject->program->opencl ? MANY_DRIVER_CRASHES : MANY_CRASHES;
    survey_allow(sv, SWEEP_SECONDS, SWEEP_HANGS);
    for (guint i = 0; i < plan->len && !sv->error; i++) {
        const planned_case *c = &g_array_index(plan, planned_case, i);
        if (survey_is_spent(sv) && (!c->is_required || sv->hangs > 0)) {
            skipped++;
            continue;
        }
        if (crashes > many && i % THINNING != 0 && !c->is_required)
            continue;
        count_shape(tried, c->trial.size);
        symptoms seen = survey_case(sv, &(experiment){.trial = c->trial}, c->calls, crashes > many);
        if (!seen)
            continue;
        crashes += (seen & (SYMPTOM_OF(FAULT_CRASH) | SYMPTOM_OF(FAULT_MISALIGNED))) != 0;
        if (g_hash_table_size(failed) == 0) /* the verdict is settled, so the rest is worth less time */
            survey_allow(sv, STEP_SECONDS, SWEEP_HANGS);
        count_shape(failed, c->trial.size);
    }
    v->shapes_tried = g_hash_table_size(tried);
    v->shapes_failed = g_hash_table_size(failed);
    if (skipped > 0)
        g_ptr_array_add(v->notes,
                        g_strdup_printf("%zu of %u planned cases were not tried, because the kernel %s",
                                        skipped, plan->len, sv->hangs ? "hangs" : "is slow"));
}

/* Causes of one kind at one line are taken for the same. */
static void add_finding(verdict *v, finding *f)
{
    for (guint i = 0; f && i < v->findings->len; i++) {
        const finding *earlier = v->findings->pdata[i];
        if (f->kind == FAULT_UNKNOWN ||
            (earlier->kind == f->kind &&
             (!f->place.line || !earlier->place.line || f->place.line == earlier->place.line)))
            g_clear_pointer(&f, finding_free);
    }
    if (f)
        g_ptr_array_add(v->findings, f);
}

typedef struct {
    const conjunction *all;
    size_t broken;
} one_clause;

static bool breaks_only(const subject *s, const experiment *e, const one_clause *which)
{
    quantities q = quantities_of(s, e);
    for (size_t i = 0; i < which->all->count; i++) {
        if (clause_holds(&which->all->clauses[i], &q) == (i == which->broken))
            return false;
    }
    return true;
}

static bool fails_by_one_clause(survey *sv, const experiment *e, const void *context)
{
    return breaks_only(sv->subject, e, context) && (survey_observe(sv, e) & SYMPTOM_VALUES);
}

static finding *account_for_clause(survey *sv, const cause *whole, const GArray *failures,
                                   const one_clause *which)
{
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(experiment));
    for (guint i = 0; i < failures->len; i++) {
        experiment e = experiment_like(&g_array_index(failures, experiment, i), &whole->smallest);
        if (breaks_only(sv->subject, &e, which) && (survey_recall(sv, &e) & SYMPTOM_VALUES))
            g_array_append_val(own, e);
    }
    if (own->len == 0)
        return NULL;
    cause part = *whole;
    part.smallest = shrink(sv, &g_array_index(own, experiment, 0), smallest_telling_size(SYMPTOM_VALUES),
                           fails_by_one_clause, which);
    return account_for(sv, &part, own);
}

/* Wrong values unless M is even and K % 4 == 0 may be two faults. They are, if each alone is of another kind.
 */
static bool account_by_clauses(survey *sv, const cause *c, const GArray *failures, const conjunction *all,
                               verdict *v)
{
    g_autoptr(verdict) parts = verdict_new();
    for (size_t i = 0; i < all->count; i++) {
        finding *f = account_for_clause(sv, c, failures, &(one_clause){all, i});
        if (f && f->kind == FAULT_UNKNOWN)
            g_clear_pointer(&f, finding_free);
        add_finding(parts, f);
    }
    if (parts->findings->len < 2)
        return false;
    while (parts->findings->len > 0)
        add_finding(v, g_ptr_array_steal_index(parts->findings, 0));
    return true;
}

static void advise_option(finding *f, const rule *r, const subject *s)
{
    g_autofree char *option = rule_option(r, s);
    if (!option)
        return;
    g_autofree char *own = f->advice;
    f->advice = g_strdup_printf("%s%sIf the kernel is meant only for such calls, say so with %s.",
                                own ? own : "", own ? " " : "", option);
}

static void explain(survey *sv, verdict *v)
{
    survey_allow(sv, STEP_SECONDS, STEP_HANGS);
    g_autoptr(GArray) causes = causes_find(sv);
    survey_allow(sv, STEP_SECONDS, STEP_HANGS);
    rule when = conjecture_rule(sv, causes);
    v->correct_when = rule_text(&when, sv->subject);

    survey_allow(sv, STEP_SECONDS, STEP_HANGS);
    for (guint i = 0; i < causes->len; i++) {
        const cause *c = &g_array_index(causes, cause, i);
        g_autoptr(GArray) failures = failures_showing(sv, c->symptom);
        bool may_be_several =
            c->symptom == SYMPTOM_VALUES && !c->failing_lengths && when.alternatives[0].count > 1;
        if (!may_be_several || !account_by_clauses(sv, c, failures, &when.alternatives[0], v))
            add_finding(v, account_for(sv, c, failures));
    }
    if (v->findings->len > 0)
        advise_option(v->findings->pdata[0], &when, sv->subject);
}

verdict *check_subject(subject *s, GError **error)
{
    g_autoptr(verdict) v = verdict_new();
    g_auto(survey) sv;
    survey_init(&sv, s);
    g_autoptr(search) hazards = grind_begin(s);
    if (!grind_forbids_sweep(hazards))
        sweep(&sv, v);
    if (v->shapes_failed > 0 && !grind_explains_failures(hazards, &sv))
        explain(&sv, v);
    if (sv.error) {
        g_propagate_error(error, g_steal_pointer(&sv.error));
        return NULL;
    }
    grind_conclude(hazards, &sv, v);
    v->calls = sv.call_count;
    return g_steal_pointer(&v);
}
