/* Settles the pointers' roles, then the scalars' and the layout, then the update; and says what running left
 * open. */
#include "inspect/subject/infer/infer.h"

#include "inspect/subject/infer/evidence.h"
#include "inspect/subject/infer/fixed.h"
#include "inspect/subject/infer/given.h"
#include "inspect/subject/infer/rank.h"
#include "inspect/subject/infer/remarks.h"
#include "inspect/subject/opencl/plan.h"

#include <math.h>

enum { FIXED_READINGS = 12, WIDEST_TILE = 256, OTHER_SIZE = 24 };

/* A reading that nothing declares must fit this well to be believed. */
static const double convincing_fit = 0.45;

/* All that follows from one supposed signature and type. */
typedef struct {
    signature signature;
    bool haste;
    GArray *pointers, *readings; /* ranked; `readings` is empty if none is possible */
} attempt;

static void attempt_clear(attempt *a)
{
    g_clear_pointer(&a->pointers, g_array_unref);
    g_clear_pointer(&a->readings, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(attempt, attempt_clear)

static GArray *readings_new(void) { return g_array_new(false, false, sizeof(reading)); }

static reading *best_of(const GArray *readings) { return &g_array_index(readings, reading, 0); }

/* Measures the sizes that the readings lack, drops those with none to find, and ranks the rest. */
static bool complete_and_rank(subject *s, const attempt *a, GArray *readings, rank_goal goal, GError **error)
{
    const signature *sig = &a->signature;
    readings_finish(sig, s->request, readings);
    guint kept = 0;
    for (guint i = 0; i < readings->len; i += 2) {
        reading *by_layout = &g_array_index(readings, reading, i);
        convention c = by_layout->convention;
        given_array_types(sig, &c);
        bool found = !fixed_is_needed(&c) || convention_is_fixed(&c);
        /* A kernel with no size parameter may be slow, so it is measured once. */
        if (!found && kept && convention_is_fixed(&best_of(readings)->convention)) {
            c.fixed = best_of(readings)->convention.fixed;
            found = true;
        }
        if (!found && i < 2 * FIXED_READINGS && !fixed_find(s, &c, &found, error))
            return false;
        for (size_t j = 0; j < 2 && found; j++) {
            c.layout = by_layout[j].convention.layout;
            by_layout[j].convention = c;
            g_array_index(readings, reading, kept++) = by_layout[j];
        }
    }
    g_array_set_size(readings, kept);
    return kept == 0 || rank_readings(s, readings, goal, a->haste, error);
}

/* Leaves in `c` the best roles for the pointers; in `*rivals`, the readings that were ranked for it, if any.
 */
static bool settle_pointers(subject *s, const attempt *a, convention *c, GArray *rivals, GError **error)
{
    const signature *sig = &a->signature;
    g_autoptr(GArray) pointers = readings_new();
    g_autoptr(GArray) scalars = readings_new();
    readings_of_pointers(sig, c, pointers);
    if (pointers->len == 0)
        return true;
    *c = best_of(pointers)->convention;
    if (pointers->len == 1)
        return true;
    readings_of_scalars(sig, c, s->request, false, scalars);
    readings_finish(sig, s->request, scalars);
    if (scalars->len)
        readings_of_pointers(sig, &best_of(scalars)->convention, rivals);
    if (!complete_and_rank(s, a, rivals, RANK_POINTERS, error))
        return false;
    if (rivals->len)
        *c = best_of(rivals)->convention;
    return true;
}

/* A kernel without edge handling also does a whole tile when n is less, but it goes on when n is more. */
static bool outgrows_tile(subject *s, const reading *square, shape tile, bool *out, GError **error)
{
    const size_t n = 2 * MAX(tile.m, MAX(tile.n, tile.k));
    trial t = evidence_trial(s, &square->convention, (shape){n, n, n}, false);
    evidence e = {0};
    if (n <= 2 * WIDEST_TILE && !evidence_gather(s, &square->convention, &t, false, &e, error))
        return false;
    *out = e.ending == CALL_RETURNED && e.footprint > 0.75;
    return true;
}

/* A reading may be exact just because a probe had the size that is built into the kernel. */
static bool is_exact_again(subject *s, const reading *r, bool *out, GError **error)
{
    trial t = evidence_trial(s, &r->convention, (shape){OTHER_SIZE, OTHER_SIZE, OTHER_SIZE}, false);
    evidence e = {0};
    if (r->is_exact && !evidence_gather(s, &r->convention, &t, false, &e, error))
        return false;
    *out = e.is_exact;
    return true;
}

static bool settle_scalars(subject *s, const attempt *a, const convention *c, GArray *out, GError **error)
{
    const signature *sig = &a->signature;
    readings_of_scalars(sig, c, s->request, false, out);
    if (!complete_and_rank(s, a, out, RANK_SCALARS, error))
        return false;
    if (out->len && !convention_has(&best_of(out)->convention, ROLE_SIZE))
        return true;
    bool holds = false;
    if (out->len && !is_exact_again(s, best_of(out), &holds, error))
        return false;
    if (holds)
        return true;

    /* The one size of a micro-kernel is K, and its tile is fixed. */
    g_autoptr(GArray) partly_fixed = readings_new();
    readings_of_scalars(sig, c, s->request, true, partly_fixed);
    if (!complete_and_rank(s, a, partly_fixed, RANK_SCALARS, error))
        return false;
    if (!partly_fixed->len)
        return true;
    if (!is_exact_again(s, best_of(partly_fixed), &holds, error))
        return false;
    if (out->len && !holds && best_of(partly_fixed)->fit <= best_of(out)->fit + 0.2)
        return true;
    bool is_square = false;
    if (out->len &&
        !outgrows_tile(s, best_of(out), best_of(partly_fixed)->convention.fixed, &is_square, error))
        return false;
    if (!is_square) {
        g_array_set_size(out, 0);
        g_array_append_vals(out, partly_fixed->data, partly_fixed->len);
    }
    return true;
}

static bool has_reading(const attempt *a) { return a->readings && a->readings->len; }

static double attempt_merit(const attempt *a)
{
    return has_reading(a) ? reading_merit(best_of(a->readings)) : -INFINITY;
}

static bool is_exact(const attempt *a) { return has_reading(a) && best_of(a->readings)->is_exact; }

/* Whether a call with the supposed kinds of parameter returns: a wrong guess crashes. */
static bool is_plausible(subject *s, const signature *sig, const convention *c, bool *out, GError **error)
{
    g_autoptr(GArray) pointers = readings_new();
    g_autoptr(GArray) scalars = readings_new();
    readings_of_pointers(sig, c, pointers);
    readings_of_scalars(sig, &best_of(pointers)->convention, s->request, false, scalars);
    readings_finish(sig, s->request, scalars);
    c = &best_of(scalars)->convention;
    trial t = evidence_trial(s, c, (shape){32, 32, 32}, false);
    evidence e = {0};
    if (!fixed_is_needed(c) && !evidence_gather(s, c, &t, false, &e, error))
        return false;
    *out = e.ending == CALL_RETURNED;
    return true;
}

static bool make_attempt(subject *s, const char *kinds, element_type type, attempt *a, GError **error)
{
    convention c;
    a->pointers = readings_new();
    a->readings = readings_new();
    if (!given_convention(s, kinds, type, &a->signature, &c, error))
        return false;
    if (s->request->args) {
        g_array_append_vals(a->readings, &(reading){.convention = c}, 1);
        return given_accepts(s, &c, error) && complete_and_rank(s, a, a->readings, RANK_SCALARS, error);
    }
    bool plausible = true;
    if (kinds && !is_plausible(s, &a->signature, &c, &plausible, error))
        return false;
    if (plausible && !settle_pointers(s, a, &c, a->pointers, error))
        return false;
    return !convention_has(&c, ROLE_C) || settle_scalars(s, a, &c, a->readings, error);
}

/* A kernel that takes no size also fits a supposed one, on a probe that happens to have its shape. */
static bool drop_ignored_size(subject *s, attempt *best, GError **error)
{
    const convention *c = &best_of(best->readings)->convention;
    if (c->count != 4 || !role_is_pointer(c->uses[0].role))
        return true;
    bool holds;
    if (!is_exact_again(s, best_of(best->readings), &holds, error))
        return false;
    g_auto(attempt) sizeless = {.haste = true};
    if (!holds && !make_attempt(s, "ppp", c->type, &sizeless, error))
        return false;
    if (is_exact(&sizeless)) {
        attempt beaten = *best;
        *best = sizeless;
        sizeless = beaten;
    }
    return true;
}

/* Tries each type and each common signature that nothing rules out, until one is exact. */
static bool find_best_attempt(subject *s, bool haste, attempt *best, GError **error)
{
    static const char *const common[] = {"iiippp",    "pppiii",    "ippp",      "pppi",        "iiipppp",
                                         "iiipipipi", "pppiiiiii", "iiipppiii", "iiifpipifpi", "ppp"};
    static const element_type types[] = {ELEMENT_F32, ELEMENT_I32, ELEMENT_F64};
    bool is_declared = s->program->has_signature || s->request->args;
    element_type type;
    bool has_type = given_type(s, &type);
    for (size_t i = 0; i < (is_declared ? 1 : G_N_ELEMENTS(common)); i++) {
        for (size_t j = 0; j < (has_type ? 1 : G_N_ELEMENTS(types)); j++) {
            g_auto(attempt) next = {.haste = haste};
            if (!make_attempt(s, is_declared ? NULL : common[i], has_type ? type : types[j], &next, error))
                return false;
            /* A longer signature that fits no better only adds parameters which the kernel ignores. */
            if (attempt_merit(&next) > attempt_merit(best) + 0.02) {
                attempt beaten = *best;
                *best = next;
                next = beaten;
            }
            if (is_exact(best))
                return is_declared || drop_ignored_size(s, best, error);
        }
    }
    return true;
}

/* Grading a wrong guess is slow, so where there are several they all get a quick look first. */
static bool search(subject *s, attempt *best, GError **error)
{
    element_type type;
    bool has_one_guess = (s->program->has_signature || s->request->args) && given_type(s, &type);
    if (!has_one_guess && !find_best_attempt(s, true, best, error))
        return false;
    if (is_exact(best))
        return true;
    attempt_clear(best);
    return find_best_attempt(s, false, best, error);
}

static bool is_settled(const subject *s, const attempt *a, GError **error)
{
    const program *p = s->program;
    bool is_convincing = has_reading(a) && best_of(a->readings)->fit >= convincing_fit;
    element_type type;
    if (!s->request->args && !p->has_signature && !is_convincing)
        return fail(error,
                    "%s has no debug information, and none of the common orders of parameters fits: give "
                    "--args, such as M,N,K,A,B,C",
                    p->function);
    if (!has_reading(a))
        return fail(error,
                    s->request->args
                        ? "cannot find the sizes that %s is built for: give --shape MxNxK"
                        : "cannot tell how to call %s: give each parameter's role with --args, such as "
                          "M,N,K,A,B,C (0 is a null pointer), and fixed sizes with --shape",
                    p->function);
    if (!given_type(s, &type) && !best_of(a->readings)->has_response)
        return fail(error, "cannot tell the element type of %s: give --type f32, f64 or i32", p->function);
    return true;
}

bool infer_convention(subject *s, GError **error)
{
    g_auto(attempt) a = {0};
    if (!search(s, &a, error) || !is_settled(s, &a, error))
        return false;
    const reading *best = best_of(a.readings);
    if (!given_accepts(s, &best->convention, error) || !remark_on_ties(s, a.pointers, RANK_POINTERS, error) ||
        !remark_on_ties(s, a.readings, RANK_SCALARS, error))
        return false;

    update_rule update = s->request->update;
    if (!update && !rank_update(s, best, &update, error))
        return false;
    s->convention = best->convention;
    s->convention.update = update;
    if (s->request->layout)
        s->convention.layout = s->request->layout;
    s->convention.multiple_of = plan_multiples(s, s->convention.layout);
    remark_on_choices(s, &a.signature, best);
    return true;
}
