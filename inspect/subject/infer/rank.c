/* Looks for a reading that is exact on some shape. Failing that the kernel is faulty, and the likeliest
 * readings are graded. */
#include "inspect/subject/infer/rank.h"

#include "inspect/subject/infer/evidence.h"

#include <math.h>

enum { SHORTLIST = 12, LONGLIST = 96, MAX_HANGS = 1, MAX_CRASHES = 14, MAX_PROBES = 5 };

typedef struct {
    shape size;
    bool padded;
    bool is_costly; /* run only if the others show little */
    unsigned hangs, crashes;
} probe;

typedef struct {
    subject *subject;
    GArray *readings;
    rank_goal goal;
    probe probes[MAX_PROBES];
    size_t probe_count;
    bool found_exact;
} ranking;

static reading *reading_at(const ranking *k, size_t i) { return &g_array_index(k->readings, reading, i); }

double reading_merit(const reading *r)
{
    return r->is_exact * 100 + r->fit - 0.25 * r->doubt - 1e-4 * r->oddness;
}

static int by_merit(const void *left, const void *right)
{
    double difference = reading_merit(right) - reading_merit(left);
    return (difference > 0) - (difference < 0);
}

/* One shape is too small for any vector loop, and one has no tail for most: few faults spoil both. */
static void choose_probes(ranking *k)
{
    static const shape squares[] = {{16, 16, 16}, {3, 3, 3}, {64, 64, 64}, {128, 128, 128}};
    static const shape oblongs[] = {{3, 5, 7}, {16, 48, 32}, {4, 3, 2}, {64, 192, 128}};
    const request *r = k->subject->request;
    bool is_fixed = convention_is_fixed(&reading_at(k, 0)->convention), scalars = k->goal == RANK_SCALARS;
    for (size_t i = 0; i < (is_fixed ? 1 : G_N_ELEMENTS(squares)); i++)
        k->probes[k->probe_count++] = (probe){.size = scalars ? oblongs[i] : squares[i],
                                              .padded = scalars,
                                              .is_costly = i >= (scalars ? 3U : 2U)};
    if (r->shape_count && !is_fixed)
        k->probes[k->probe_count++] = (probe){.size = r->shapes[0], .is_costly = true};
}

static bool is_usable(const probe *p) { return p->hangs < MAX_HANGS && p->crashes < MAX_CRASHES; }

static bool try_reading(ranking *k, reading *r, probe *p, bool graded, double *fit, GError **error)
{
    trial t = evidence_trial(k->subject, &r->convention, p->size, p->padded);
    evidence e;
    if (!evidence_gather(k->subject, &r->convention, &t, graded, &e, error))
        return false;
    p->hangs += e.ending == CALL_HUNG;
    p->crashes = e.ending == CALL_RETURNED ? 0 : p->crashes + 1;
    /* Under the root, a few right elements count for much: chance gives none. */
    *fit = 0.35 * sqrt(e.values) + 0.25 * e.footprint + 0.4 * e.dependence;
    r->has_response |= e.values > 0 || e.dependence > 0;
    if (e.is_exact) {
        r->is_exact = k->found_exact = true;
        r->convention.update = e.update;
    }
    return true;
}

/* One call for each reading in the range. Distinct sizes leave one exact reading of the scalars; but scratch
 * may hold the product as well as C. */
static bool screen(ranking *k, probe *p, size_t from, size_t to, GError **error)
{
    bool may_tie = k->goal == RANK_POINTERS && convention_has(&reading_at(k, 0)->convention, ROLE_SCRATCH);
    for (size_t i = from; i < MIN(to, k->readings->len) && is_usable(p) && (may_tie || !k->found_exact);
         i++) {
        reading *r = reading_at(k, i);
        double fit;
        if (!try_reading(k, r, p, false, &fit, error))
            return false;
        r->fit = fmax(r->fit, fit);
    }
    return true;
}

static bool screen_all(ranking *k, GError **error)
{
    for (size_t i = 0; i < k->probe_count && !k->found_exact; i++) {
        if (!k->probes[i].is_costly && !screen(k, &k->probes[i], 0, SHORTLIST, error))
            return false;
    }
    /* The unusual readings get the cheapest probe; the next only if that showed little. */
    if (!screen(k, &k->probes[0], SHORTLIST, SIZE_MAX, error))
        return false;
    double best = 0;
    for (size_t i = 0; i < k->readings->len; i++)
        best = fmax(best, reading_at(k, i)->is_exact ? 1 : reading_at(k, i)->fit);
    return k->probe_count < 2 ||
           screen(k, &k->probes[1], SHORTLIST, best > 0.3 ? SHORTLIST : LONGLIST, error);
}

/* Leaves in each reading its mean fit over the probes that told anything. */
static bool grade(ranking *k, GError **error)
{
    double totals[SHORTLIST] = {0}, best = 0;
    unsigned telling = 0;
    for (probe *p = k->probes; p < k->probes + k->probe_count && !k->found_exact; p++) {
        if (p->is_costly && best > 0.5)
            break;
        if (p->is_costly && !screen(k, p, 0, SHORTLIST, error))
            return false;
        double fits[SHORTLIST] = {0}, top = 0;
        for (size_t i = 0; i < k->readings->len && is_usable(p) && !k->found_exact; i++) {
            if (!try_reading(k, reading_at(k, i), p, true, &fits[i], error))
                return false;
            top = fmax(top, fits[i]);
        }
        if (!is_usable(p) || top == 0)
            continue;
        for (size_t i = 0; i < SHORTLIST; i++)
            totals[i] += fits[i];
        telling++;
        best = fmax(best, top);
    }
    for (size_t i = 0; i < k->readings->len; i++)
        reading_at(k, i)->fit = totals[i] / MAX(telling, 1);
    return true;
}

/* The readings come likeliest first, so the first that plainly fits is taken, although it may not be exact.
 */
static bool grade_slow(ranking *k, GError **error)
{
    static const double plain_fit = 0.62;
    for (size_t i = 0; i < MIN(k->readings->len, SHORTLIST) && is_usable(&k->probes[0]); i++) {
        reading *r = reading_at(k, i);
        if (!try_reading(k, r, &k->probes[0], true, &r->fit, error))
            return false;
        if (r->is_exact || r->fit >= plain_fit)
            break;
    }
    return true;
}

bool rank_readings(subject *s, GArray *readings, rank_goal goal, bool haste, GError **error)
{
    ranking k = {.subject = s, .readings = readings, .goal = goal};
    choose_probes(&k);
    const bool is_slow = evidence_is_slow(&reading_at(&k, 0)->convention) && !haste && s->request->args;
    if (is_slow ? !grade_slow(&k, error) : !screen_all(&k, error))
        return false;
    g_array_sort(readings, by_merit);
    g_array_set_size(readings, MIN(readings->len, SHORTLIST));
    if (!k.found_exact && !haste && !is_slow && !grade(&k, error))
        return false;
    for (size_t i = 0; i < readings->len; i++) {
        if (reading_at(&k, i)->is_exact)
            reading_at(&k, i)->fit = 1;
    }
    g_array_sort(readings, by_merit);
    return true;
}

bool rank_update(subject *s, const reading *r, update_rule *out, GError **error)
{
    /* The main loop speaks for the kernel, not the code for its edges. */
    static const shape shapes[] = {{32, 64, 16}, {3, 5, 7}, {128, 128, 128}};
    const convention *c = &r->convention;
    *out = convention_has(c, ROLE_BETA) ? UPDATE_BLAS : convention_is_fixed(c) ? c->update : UPDATE_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) && !*out && r->fit > 0; i++) {
        trial t = evidence_trial(s, c, shapes[i], false);
        if (!evidence_update(s, c, &t, out, error))
            return false;
        *out = *out ? *out : c->update;
    }
    *out = *out ? *out : UPDATE_SET;
    return true;
}
