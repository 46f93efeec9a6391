/* Each round fits a rule to all the evidence and then adds to the evidence: cases inside the rule, which may
 * refute it, and neighbours of passing cases, which may widen it. */
#include "inspect/check/sweep/conjecture.h"

#include "inspect/check/sweep/cause.h"
#include "inspect/check/sweep/domain.h"
#include "inspect/check/sweep/fit.h"
#include "inspect/check/sweep/vocabulary.h"

enum {
    CONJECTURE_SEED = 7919,
    MOST_ROUNDS = 14,
    WIDENING_ROUNDS = 6,
    CLEAN_ROUNDS = 2,
    CASES_INSIDE = 14,
    NEIGHBOURS = 30,
    MOST_DRAWS = 3000,
};

typedef struct {
    survey *survey;
    const subject *subject;
    GRand *random;
    rule rule;
    size_t align;         /* one that cures a cause, or 0 */
    bool needs_all_calls; /* a cause shows only on values that the large cases are spared */
} prover;

static size_t below(const prover *p, size_t count) { return random_below(p->random, count); }

/* On or beside a boundary of the rule, if the clause drawn is about this axis. */
static size_t size_near_rule(const prover *p, const experiment *e, int axis)
{
    if (p->rule.count == 0)
        return 0;
    const conjunction *all = &p->rule.alternatives[below(p, p->rule.count)];
    const clause *c = &all->clauses[below(p, all->count)];
    if (c->left != (quantity)axis)
        return 0;
    size_t right = (size_t)(c->factor * quantities_of(p->subject, e).of[c->unit]);
    if (c->relation != IS_MULTIPLE)
        return right + below(p, 3) - (right > 0);
    return (below(p, 3) ? right : right / 2) * (1 + below(p, below(p, 4) ? 5 : 40));
}

static size_t draw_size(const prover *p, const experiment *e, int axis)
{
    size_t near = below(p, 4) ? size_near_rule(p, e, axis) : 0;
    if (near)
        return near;
    switch (below(p, 8)) {
    case 0: return shape_along(e->trial.size, (int)below(p, AXIS_COUNT));
    case 1: return likely_edges[below(p, 18)];
    case 2: return MAX(domain_lanes(p->subject, e->trial.vl), 4) * (1 + below(p, 3)) + below(p, 3) - 1;
    case 3: return 1 + below(p, below(p, 3) ? 70 : 600);
    case 4: return 1 + below(p, 40);
    default: return 1 + below(p, 12);
    }
}

/* Drawn apart, two strides would hardly ever be equal. */
static void match_stride(const prover *p, experiment *e)
{
    matrix_id id = (matrix_id)below(p, MATRIX_SCRATCH);
    size_t wanted = (size_t)quantities_of(p->subject, e).of[below(p, QUANTITY_LDC + 1)];
    size_t length = shape_along(e->trial.size, domain_contiguous_axis(p->subject, id));
    if (domain_has_stride(p->subject, id) && wanted >= length &&
        (wanted - length) % domain_padding_unit(p->subject) == 0)
        e->trial.padding[id] = wanted - length;
}

static void change_one_thing(const prover *p, experiment *e)
{
    const subject *s = p->subject;
    size_t count, choice = below(p, 12);
    const unsigned *lengths = domain_lengths(s, &count);
    int axis = (int)below(p, AXIS_COUNT);
    size_t size = draw_size(p, e, axis);
    switch (choice) {
    case 0: domain_draw_padding(s, p->random, &e->trial); break;
    case 1: domain_draw_scalars(s, p->random, &e->trial); break;
    case 2: e->trial.vl = lengths[below(p, count)]; break;
    case 3: e->align = e->align ? 0 : p->align; break;
    case 4:
    case 5: match_stride(p, e); break;
    case 6: domain_set_size(s, &e->trial.size, (axis + 1) % AXIS_COUNT, size); G_GNUC_FALLTHROUGH;
    default: domain_set_size(s, &e->trial.size, axis, size);
    }
}

static bool was_tried(const prover *p, const quantities *q)
{
    const GArray *cases = p->survey->cases;
    for (guint i = cases->len; i-- > 0;) {
        quantities old = quantities_of(p->subject, &g_array_index(cases, observation, i).experiment);
        size_t same = 0;
        while (same < QUANTITY_COUNT && old.of[same] == q->of[same])
            same++;
        if (same == QUANTITY_COUNT)
            return true;
    }
    return false;
}

/* Moves `e` to a fresh case that `within` admits, if that is given. */
static bool step_from(const prover *p, experiment *e, const conjunction *within)
{
    double affordable =
        MAX(runner_is_emulated(p->subject->runner) ? 0x1p15 : 0x1p19, shape_terms(e->trial.size));
    /* Inside a rule, several steps at a time carry the walk well away from where it began. */
    size_t steps = within ? 6 : 1, repeats = 0;
    for (size_t draw = 0; draw < MOST_DRAWS && repeats < 40; draw++) {
        experiment next = *e;
        for (size_t changes = 1 + below(p, within ? 4 : 2); changes > 0; changes--)
            change_one_thing(p, &next);
        quantities q = quantities_of(p->subject, &next);
        if (next.trial.alpha == 0 || shape_terms(next.trial.size) > affordable ||
            !convention_allows(&p->subject->convention, next.trial.size) ||
            (within && !conjunction_holds(within, &q)))
            continue;
        *e = next;
        steps -= steps > 0;
        if (steps == 0 && !was_tried(p, &q))
            return true;
        repeats += steps == 0;
    }
    return false;
}

/* Of experiment. Many faults hide at a size of 1, so those cases count only if few others pass. */
static GArray *passing_cases(const prover *p)
{
    const survey *sv = p->survey;
    GArray *passing = g_array_new(FALSE, FALSE, sizeof(experiment));
    for (size_t least = 2; least > 0 && passing->len < 2; least--) {
        g_array_set_size(passing, 0);
        for (guint i = 0; i < sv->cases->len; i++) {
            const observation *o = &g_array_index(sv->cases, observation, i);
            shape size = o->experiment.trial.size;
            if (p->needs_all_calls && o->calls != CASE_ALL_CALLS)
                continue;
            if (!o->seen && o->experiment.trial.alpha != 0 && MIN(size.m, MIN(size.n, size.k)) >= least)
                g_array_append_val(passing, o->experiment);
        }
    }
    return passing;
}

static GArray *quantities_of_all(const subject *s, const GArray *experiments)
{
    GArray *all = g_array_sized_new(FALSE, FALSE, sizeof(quantities), experiments->len);
    for (guint i = 0; i < experiments->len; i++) {
        quantities q = quantities_of(s, &g_array_index(experiments, experiment, i));
        g_array_append_val(all, q);
    }
    return all;
}

static GArray *failing_quantities(const survey *sv)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(quantities));
    for (guint i = 0; i < sv->calls->len; i++) {
        const observation *o = &g_array_index(sv->calls, observation, i);
        quantities q = quantities_of(sv->subject, &o->experiment);
        if (o->seen)
            g_array_append_val(all, q);
    }
    return all;
}

static void try_neighbours(const prover *p, const GArray *seeds)
{
    for (size_t i = 0; i < NEIGHBOURS && seeds->len > 0 && !survey_is_spent(p->survey); i++) {
        experiment e = g_array_index(seeds, experiment, below(p, seeds->len));
        if (step_from(p, &e, NULL))
            survey_case(p->survey, &e, CASE_ALL_CALLS, true);
    }
}

static bool withstands(const prover *p, const conjunction *all, const GArray *passing)
{
    experiment e = {0};
    for (guint i = 0, start = (guint)below(p, passing->len); i < passing->len; i++) {
        e = g_array_index(passing, experiment, (start + i) % passing->len);
        quantities q = quantities_of(p->subject, &e);
        if (conjunction_holds(all, &q))
            break;
    }
    /* A narrow rule, such as n < 4, may run out of fresh cases: then all that it admits were tried. */
    for (size_t i = 0; i < CASES_INSIDE && step_from(p, &e, all); i++) {
        if (survey_is_spent(p->survey) || survey_case(p->survey, &e, CASE_ALL_CALLS, true))
            return false;
    }
    return true;
}

static bool rule_withstands(const prover *p, const GArray *passing)
{
    bool stands = p->rule.count > 0;
    for (size_t i = 0; i < p->rule.count; i++)
        stands &= withstands(p, &p->rule.alternatives[i], passing);
    return stands;
}

/* Failing cases again, with every line aligned: by chance, hardly any would be. */
static void try_aligned(const prover *p)
{
    const GArray *cases = p->survey->cases;
    size_t tried = 0;
    for (guint i = cases->len; i-- > 0 && tried < NEIGHBOURS && !survey_is_spent(p->survey);) {
        observation o = g_array_index(cases, observation, i);
        trial *t = &o.experiment.trial;
        o.experiment.align = p->align;
        for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
            if (i % 4 != 0 || id == MATRIX_C)
                domain_align_lines(p->subject, t, id, p->align);
        }
        if (o.seen && shape_terms(t->size) <= 0x1p16 && convention_allows(&p->subject->convention, t->size)) {
            survey_case(p->survey, &o.experiment, CASE_ALL_CALLS, true);
            tried++;
        }
    }
}

rule conjecture_rule(survey *sv, const GArray *causes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(CONJECTURE_SEED);
    prover p = {.survey = sv, .subject = sv->subject, .random = random};
    const opencl_program *opencl = p.subject->program->opencl;
    if (opencl && opencl->is_simulated) /* too slow for the hundreds of cases that test a rule */
        return (rule){0};
    for (guint i = 0; i < causes->len; i++) {
        const cause *c = &g_array_index(causes, cause, i);
        if (c->steadiness != STEADY)
            return (rule){0};
        p.align = MAX(p.align, c->cured_by_align);
        p.needs_all_calls |= c->smallest.values == VALUES_FULL || c->smallest.nans;
    }
    if (p.align)
        try_aligned(&p);

    g_autoptr(GArray) vocabulary = vocabulary_of(p.subject, causes);
    size_t clean_rounds = 0;
    for (size_t round = 0; round < MOST_ROUNDS && !survey_is_spent(sv); round++) {
        g_autoptr(GArray) passing = passing_cases(&p);
        if (round < WIDENING_ROUNDS || clean_rounds == 0) {
            g_autoptr(GArray) passes = quantities_of_all(p.subject, passing);
            g_autoptr(GArray) failures = failing_quantities(sv);
            g_autofree char *before = rule_text(&p.rule, p.subject);
            p.rule = rule_fit(vocabulary, passes, failures);
            g_autofree char *after = rule_text(&p.rule, p.subject);
            if (g_strcmp0(before, after) != 0)
                clean_rounds = 0;
        }
        if (p.rule.count == 0 && (passing->len == 0 || round >= CLEAN_ROUNDS))
            break;
        clean_rounds = rule_withstands(&p, passing) ? clean_rounds + 1 : 0;
        if (clean_rounds >= CLEAN_ROUNDS + (round < WIDENING_ROUNDS && sv->hangs == 0 ? 1u : 0u))
            return p.rule;
        if (round + 1 < WIDENING_ROUNDS && sv->hangs == 0)
            try_neighbours(&p, passing);
    }
    return (rule){0};
}
