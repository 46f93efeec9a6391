/* Makes experiments, remembers what they showed, and keeps slow or hanging kernels from taking all day. */
#include "inspect/check/sweep/survey.h"

#include <math.h>

enum { EMULATION_FACTOR = 4 };

/* The calls of one case. Each differs from the first in what is hardest on some kind of kernel. */
static const experiment manners[CASE_ALL_CALLS] = {
    {.trial.placement = PLACE_ROOMY},
    {.trial.placement = PLACE_AT_END},
    {.trial.placement = PLACE_SKEWED, .nans = NAN_EVERYWHERE},
    {.trial.placement = PLACE_AT_START, .values = VALUES_FULL},
};

void survey_init(survey *sv, subject *s)
{
    *sv = (survey){
        .subject = s,
        .calls = g_array_new(FALSE, FALSE, sizeof(observation)),
        .cases = g_array_new(FALSE, FALSE, sizeof(observation)),
        .seen_in = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

void survey_clear(survey *sv)
{
    g_array_unref(sv->calls);
    g_array_unref(sv->cases);
    g_hash_table_unref(sv->seen_in);
    g_clear_error(&sv->error);
}

static double slowdown(const survey *sv)
{
    return runner_is_emulated(sv->subject->runner) ? EMULATION_FACTOR : 1;
}

void survey_allow(survey *sv, double native_seconds, size_t hangs)
{
    sv->deadline = g_get_monotonic_time() + (gint64)(native_seconds * slowdown(sv) * G_USEC_PER_SEC);
    sv->hangs_allowed = sv->hangs + hangs;
}

bool survey_is_spent(const survey *sv)
{
    return sv->error || sv->hangs >= sv->hangs_allowed || g_get_monotonic_time() > sv->deadline;
}

static bool judge_within(survey *sv, const experiment *e, double seconds, judgement *out)
{
    *out = (judgement){0};
    if (sv->error || !judge(sv->subject, e, seconds, out, &sv->error))
        return false;
    sv->call_count++;
    if (out->outcome.ending == CALL_HUNG) {
        sv->hangs++;
        sv->deadline += (gint64)(out->stage.call.seconds * G_USEC_PER_SEC);
    }
    return true;
}

/* One hang under the full limit settles the verdict. Later ones only find its shape, and get less time. */
static double time_limit(const survey *sv, const experiment *e, double least)
{
    double factor = slowdown(sv);
    return sv->hangs == 0 ? (double)INFINITY : factor * (least + factor * shape_terms(e->trial.size) * 1e-7);
}

bool survey_judge(survey *sv, const experiment *e, judgement *out)
{
    return judge_within(sv, e, time_limit(sv, e, 0.5), out);
}

static char *key_of(const experiment *e)
{
    const trial *t = &e->trial;
    return g_strdup_printf("%zu %zu %zu %zu %zu %zu %a %a %u %u %zu %u %u", t->size.m, t->size.n, t->size.k,
                           t->padding[0], t->padding[1], t->padding[2], t->alpha, t->beta, t->vl,
                           (unsigned)t->placement, e->align, (unsigned)e->values, e->nans);
}

symptoms survey_recall(const survey *sv, const experiment *e)
{
    g_autofree char *key = key_of(e);
    const symptoms *known = g_hash_table_lookup(sv->seen_in, key);
    return known ? *known : 0;
}

symptoms survey_observe(survey *sv, const experiment *e)
{
    g_autofree char *key = key_of(e);
    const symptoms *known = g_hash_table_lookup(sv->seen_in, key);
    if (known)
        return *known;
    g_auto(judgement) j = {0};
    if (!judge_within(sv, e, time_limit(sv, e, 0.1), &j))
        return 0;
    observation made = {.experiment = *e, .seen = j.seen};
    g_array_append_val(sv->calls, made);
    g_hash_table_insert(sv->seen_in, g_steal_pointer(&key), g_memdup2(&j.seen, sizeof j.seen));
    return j.seen;
}

symptoms survey_case(survey *sv, const experiment *e, thoroughness calls, bool stop_at_failure)
{
    observation whole = {experiment_like(e, &manners[0]), 0, calls};
    for (size_t i = 0; i < calls; i++) {
        if (sv->subject->program->opencl && manners[i].trial.placement == PLACE_AT_END)
            continue; /* a device's buffers have no guard pages, so it would repeat the first call */
        experiment next = experiment_like(e, &manners[i]);
        whole.seen |= survey_observe(sv, &next);
        if (whole.seen & (stop_at_failure ? ~0u : SYMPTOM_OF(FAULT_HANG)))
            break;
    }
    g_array_append_val(sv->cases, whole);
    return whole.seen;
}
