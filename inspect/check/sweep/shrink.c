/* Failure is not monotonic in a size (think of K % 4), so each size is searched from below. The calls that
 * this takes are small, and all but the last pass. */
#include "inspect/check/sweep/shrink.h"

#include "inspect/check/sweep/domain.h"

enum { EVERY_SIZE_UP_TO = 18, MOST_ROUNDS = 4 };

typedef struct {
    survey *survey;
    failure_test *fails;
    const void *context;
    size_t floor;
    experiment best;
} shrinker;

static bool adopt(shrinker *sh, experiment candidate)
{
    if (survey_is_spent(sh->survey) ||
        !convention_allows(&sh->survey->subject->convention, candidate.trial.size) ||
        !sh->fails(sh->survey, &candidate, sh->context))
        return false;
    sh->best = candidate;
    return true;
}

static void simplify_values(shrinker *sh)
{
    experiment e = sh->best;
    e.values = VALUES_EXACT;
    adopt(sh, e);
    for (unsigned where = NAN_AROUND; where != 0; where >>= 1) {
        e = sh->best;
        e.nans &= ~where;
        adopt(sh, e);
    }
    e = sh->best;
    e.trial.placement = PLACE_ROOMY;
    if (!adopt(sh, e)) {
        e.trial.placement = PLACE_SKEWED;
        adopt(sh, e);
    }
}

static void simplify_arguments(shrinker *sh)
{
    const subject *s = sh->survey->subject;
    trial plain = trial_plain(s, sh->best.trial.size);
    experiment e = sh->best;
    e.trial.alpha = plain.alpha;
    adopt(sh, e);
    e = sh->best;
    e.trial.beta = plain.beta;
    adopt(sh, e);
    size_t unit = domain_padding_unit(s);
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        e = sh->best;
        for (size_t padding = 0; padding <= unit && padding < sh->best.trial.padding[id]; padding += unit) {
            e.trial.padding[id] = padding;
            adopt(sh, e);
        }
    }
}

/* Sizes are counted in steps of the multiple that they must be. */
static bool adopt_size(shrinker *sh, int axis, size_t steps)
{
    const subject *s = sh->survey->subject;
    experiment e = sh->best;
    domain_set_size(s, &e.trial.size, axis, steps * domain_multiple(s, axis));
    return adopt(sh, e);
}

static size_t next_candidate(size_t steps)
{
    if (steps < EVERY_SIZE_UP_TO)
        return steps + 1;
    for (const size_t *edge = likely_edges; *edge; edge++) {
        if (*edge + 1 > steps)
            return *edge > steps ? *edge : *edge + 1;
    }
    return 2 * steps;
}

static void shrink_axis(shrinker *sh, int axis)
{
    size_t multiple = domain_multiple(sh->survey->subject, axis);
    size_t failing = shape_along(sh->best.trial.size, axis) / multiple, passing = (sh->floor - 1) / multiple;
    for (size_t steps = passing + 1; steps < failing; steps = next_candidate(steps))
        *(adopt_size(sh, axis, steps) ? &failing : &passing) = steps;
    while (passing + 1 < failing) {
        size_t middle = (passing + failing) / 2;
        *(adopt_size(sh, axis, middle) ? &failing : &passing) = middle;
    }
}

/* Some faults need equal sizes, and survive the shrinking of no single one. */
static void shrink_together(shrinker *sh)
{
    for (size_t size = sh->floor; size <= 4; size++) {
        experiment e = sh->best;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            domain_set_size(sh->survey->subject, &e.trial.size, axis, size);
        if (shape_terms(e.trial.size) < shape_terms(sh->best.trial.size))
            adopt(sh, e);
    }
}

experiment shrink(survey *sv, const experiment *failing, size_t floor, failure_test *fails,
                  const void *context)
{
    shrinker sh = {sv, fails, context, floor, *failing};
    simplify_values(&sh);
    shrink_together(&sh);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double before = shape_terms(sh.best.trial.size);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            if (domain_axis_is_free(sv->subject, axis))
                shrink_axis(&sh, axis);
        }
        simplify_arguments(&sh);
        if (shape_terms(sh.best.trial.size) == before)
            break;
    }
    return sh.best;
}
