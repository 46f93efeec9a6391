/* Symptoms are taken in the order in which one tends to bring on another. A failure is a new cause only if
 * no earlier cause shows with the same sizes, strides and scalars. */
#include "inspect/check/sweep/cause.h"

#include "inspect/check/sweep/domain.h"
#include "inspect/check/sweep/shrink.h"

enum {
    MOST_CAUSES = 5,
    MOST_CANDIDATES = 400,
    REPEATS = 6,
    MOST_REPEATED_TERMS = 1 << 26,
    WIDEST_ALIGN = 64
};

#define SYMPTOMS_OF_STRAYING (SYMPTOM_OF(FAULT_OUT_OF_BOUNDS_READ) | SYMPTOM_OF(FAULT_OUT_OF_BOUNDS_WRITE))

size_t smallest_telling_size(symptoms symptom) { return symptom == SYMPTOM_VALUES ? 2 : 1; }

static int oddity(const experiment *e)
{
    shape size = e->trial.size;
    bool is_flat = MIN(size.m, MIN(size.n, size.k)) == 1;
    return 8 * (e->values != VALUES_EXACT) + 4 * (e->trial.placement != PLACE_ROOMY) +
           2 * (e->trial.alpha == 0) + is_flat;
}

static int by_plainness(gconstpointer a, gconstpointer b)
{
    const experiment *x = a, *y = b;
    double difference = oddity(x) != oddity(y) ? oddity(x) - oddity(y)
                                               : shape_terms(x->trial.size) - shape_terms(y->trial.size);
    return (difference > 0) - (difference < 0);
}

GArray *failures_showing(const survey *sv, symptoms symptom)
{
    GArray *failures = g_array_new(FALSE, FALSE, sizeof(experiment));
    for (guint i = 0; i < sv->calls->len; i++) {
        const observation *o = &g_array_index(sv->calls, observation, i);
        if ((o->seen & symptom) && o->experiment.align == 0)
            g_array_append_val(failures, o->experiment);
    }
    g_array_sort(failures, by_plainness);
    return failures;
}

static bool some_call_shows(const survey *sv, symptoms present, symptoms absent)
{
    for (guint i = 0; i < sv->calls->len; i++) {
        const observation *o = &g_array_index(sv->calls, observation, i);
        if ((o->seen & (present | absent)) == present && o->experiment.trial.placement == PLACE_ROOMY &&
            o->experiment.trial.alpha != 0)
            return true;
    }
    return false;
}

static bool explains(survey *sv, const cause *earlier, const experiment *e, symptoms symptom)
{
    /* Results that vary may show in any call. Only wrong values can have two causes that a twin tells apart.
     */
    if (earlier->symptom == symptom && (earlier->steadiness != STEADY || symptom != SYMPTOM_VALUES))
        return true;
    /* An overrun of the stack spoils saved registers before it is long enough to crash. */
    if (symptom == SYMPTOM_OF(FAULT_ABI))
        return earlier->symptom == SYMPTOM_OF(FAULT_CRASH) && some_call_shows(sv, 0, ~0u);
    /* A driver does not say what it died of, and a wrong index leaves the margins at some shape. */
    if (symptom == SYMPTOM_OF(FAULT_CRASH) && sv->subject->program->opencl)
        return true;
    experiment twin = experiment_like(e, &earlier->smallest);
    if (twin.trial.alpha == 0) /* it would hide wrong terms, but not the reads behind them */
        twin.trial.alpha = earlier->smallest.trial.alpha;
    symptoms seen = survey_observe(sv, &twin);
    /* A twin that strays beyond the margins never gets to show its values. */
    return (seen & earlier->symptom) ||
           (twin.trial.placement == PLACE_ROOMY && (seen & symptom & SYMPTOMS_OF_STRAYING));
}

typedef struct {
    const GArray *earlier;
    symptoms symptom;
} novelty;

static bool fails_anew(survey *sv, const experiment *e, const void *context)
{
    const novelty *n = context;
    if (!(survey_observe(sv, e) & n->symptom))
        return false;
    for (guint i = 0; i < n->earlier->len; i++) {
        if (explains(sv, &g_array_index(n->earlier, cause, i), e, n->symptom))
            return false;
    }
    return true;
}

static bool results_vary(survey *sv, const experiment *e)
{
    uint64_t first = 0;
    for (int i = 0; i < REPEATS && (i < 2 || !survey_is_spent(sv)); i++) {
        g_auto(judgement) j = {0};
        if (!survey_judge(sv, e, &j) || j.outcome.ending != CALL_RETURNED)
            return false;
        if (!(j.seen & SYMPTOM_VALUES) || (i > 0 && judgement_digest(&j) != first))
            return true;
        first = judgement_digest(&j);
        if (i > 0 && shape_terms(e->trial.size) > MOST_REPEATED_TERMS)
            break;
    }
    return false;
}

static steadiness steadiness_of(survey *sv, const experiment *e)
{
    if (!results_vary(sv, e))
        return STEADY;
    experiment zeros = *e;
    zeros.values = VALUES_ZERO;
    g_auto(judgement) j = {0};
    return survey_judge(sv, &zeros, &j) && (j.seen & SYMPTOM_VALUES) ? UNSTEADY_ON_ZEROS : UNSTEADY;
}

static size_t curing_alignment(survey *sv, const cause *c)
{
    if (c->symptom != SYMPTOM_OF(FAULT_MISALIGNED) && c->smallest.trial.placement != PLACE_SKEWED)
        return 0;
    experiment e = c->smallest;
    e.trial.placement = PLACE_SKEWED;
    /* No alignment of the first line helps while the later ones are out of step. */
    for (matrix_id id = MATRIX_A; id <= MATRIX_C && c->smallest.trial.placement != PLACE_SKEWED; id++)
        domain_align_lines(sv->subject, &e.trial, id, WIDEST_ALIGN);
    if (!convention_allows(&sv->subject->convention, e.trial.size) || !(survey_observe(sv, &e) & c->symptom))
        return 0;
    for (e.align = 2 * sv->subject->convention.align; e.align <= WIDEST_ALIGN; e.align *= 2) {
        if (!(survey_observe(sv, &e) & c->symptom))
            return e.align;
    }
    return 0;
}

/* A tile edge moves with the length, so the smallest failure is also tried at scale. */
static bool fails_at_length(survey *sv, const cause *c, const GArray *failures, unsigned vl)
{
    for (guint i = 0; i < failures->len; i++) {
        if (g_array_index(failures, experiment, i).trial.vl == vl)
            return true;
    }
    for (unsigned variant = 0; variant < 2u << AXIS_COUNT; variant++) {
        experiment e = c->smallest;
        size_t past_edge = variant >> AXIS_COUNT;
        e.trial.vl = vl;
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            size_t size = shape_along(c->smallest.trial.size, axis);
            if (variant & 1u << axis)
                domain_set_size(sv->subject, &e.trial.size, axis,
                                (size - past_edge) * vl / c->smallest.trial.vl + past_edge);
        }
        if (survey_is_spent(sv) || (convention_allows(&sv->subject->convention, e.trial.size) &&
                                    (survey_observe(sv, &e) & c->symptom)))
            return true;
    }
    return false;
}

static unsigned failing_lengths(survey *sv, const cause *c, const GArray *failures)
{
    size_t count;
    const unsigned *lengths = domain_lengths(sv->subject, &count);
    /* Within a few given shapes, a moving edge cannot be told from a fault of the length. */
    if (count == 1 || sv->subject->request->shape_count > 0)
        return 0;
    unsigned all = 0, failing = 0;
    for (size_t i = 0; i < count; i++) {
        all |= lengths[i];
        failing |= fails_at_length(sv, c, failures, lengths[i]) ? lengths[i] : 0;
    }
    return failing == all ? 0 : failing;
}

static cause study(survey *sv, const experiment *failure, const novelty *n, const GArray *failures)
{
    cause c = {.symptom = n->symptom, .smallest = *failure};
    if (c.symptom == SYMPTOM_VALUES)
        c.steadiness = steadiness_of(sv, failure);
    if (c.steadiness != STEADY)
        return c;
    c.smallest = shrink(sv, failure, smallest_telling_size(c.symptom), fails_anew, n);
    c.cured_by_align = curing_alignment(sv, &c);
    c.failing_lengths = failing_lengths(sv, &c, failures);
    return c;
}

/* A store that is too wide leaves C right at some shape, such as one row. Stores to the wrong places never
 * do. */
static bool follows_from_values(const survey *sv, symptoms symptom)
{
    return !some_call_shows(sv, symptom, SYMPTOM_VALUES) && some_call_shows(sv, SYMPTOM_VALUES, symptom);
}

static void add_causes(survey *sv, GArray *causes, symptoms symptom)
{
    g_autoptr(GArray) failures = failures_showing(sv, symptom);
    novelty n = {causes, symptom};
    for (guint i = 0; i < MIN(failures->len, MOST_CANDIDATES) && causes->len < MOST_CAUSES; i++) {
        /* The plainest, then a spread over all the rest. */
        guint at =
            failures->len <= MOST_CANDIDATES ? i : (guint)((size_t)i * failures->len / MOST_CANDIDATES);
        const experiment *failure = &g_array_index(failures, experiment, at);
        if (causes->len > 0 && survey_is_spent(sv))
            break;
        if (fails_anew(sv, failure, &n)) {
            cause c = study(sv, failure, &n, failures);
            g_array_append_val(causes, c);
        }
    }
}

GArray *causes_find(survey *sv)
{
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(cause));
    bool strays_follow = follows_from_values(sv, SYMPTOM_STRAY_WRITE);
    const symptoms order[] = {
        SYMPTOM_INPUT_CHANGED,
        strays_follow ? SYMPTOM_VALUES : SYMPTOM_STRAY_WRITE,
        strays_follow ? SYMPTOM_STRAY_WRITE : SYMPTOM_VALUES,
        SYMPTOM_OF(FAULT_OUT_OF_BOUNDS_WRITE),
        SYMPTOM_OF(FAULT_OUT_OF_BOUNDS_READ),
    };
    symptoms left = SYMPTOM_OF(FAULT_UNKNOWN + 1) - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        add_causes(sv, causes, order[i]);
        left &= ~order[i];
    }
    for (fault_kind kind = FAULT_NONE; kind <= FAULT_UNKNOWN; kind++) {
        if (kind != FAULT_ABI && (left & SYMPTOM_OF(kind)))
            add_causes(sv, causes, SYMPTOM_OF(kind));
    }
    add_causes(sv, causes, SYMPTOM_OF(FAULT_ABI));
    return causes;
}
