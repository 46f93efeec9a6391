/* A hazard depends on the tiling, not on the size: on a second pass along k, on a tile that the matrix fills
 * or does not, on a second group. So the shapes are cut to one work-group's tile. */
#include "inspect/check/grind/search.h"

#include "inspect/check/sweep/domain.h"

#include <string.h>

/* After SEARCH_SECONDS only the first shapes are still tried. */
enum { SEARCH_SECONDS = 8, REQUIRED_SHAPES = 2, LEAST_TILE = 4, LEAST_DEPTH = 32, MOST_DEPTH = 128 };

trial search_trial(const search *h, size_t m, size_t n, size_t k)
{
    const subject *s = h->subject;
    shape size = s->convention.fixed;
    if (domain_has_one_size(s))
        m = n = k = MIN(k, 2 * MAX(h->tile.m, h->tile.n) + k % 8);
    domain_set_size(s, &size, AXIS_M, m);
    domain_set_size(s, &size, AXIS_N, n);
    domain_set_size(s, &size, AXIS_K, k);
    return trial_plain(s, size);
}

static bool same_call(const trial *a, const trial *b)
{
    return a->size.m == b->size.m && a->size.n == b->size.n && a->size.k == b->size.k &&
           a->alpha == b->alpha && a->beta == b->beta &&
           memcmp(a->padding, b->padding, sizeof a->padding) == 0;
}

sighting search_look(search *h, const trial *t)
{
    for (guint i = 0; i < h->sightings->len; i++) {
        if (same_call(&g_array_index(h->sightings, sighting, i).trial, t))
            return g_array_index(h->sightings, sighting, i);
    }
    sighting seen = {.trial = *t};
    seen.trial.placement = PLACE_ROOMY;
    bool is_given = h->subject->request->shape_count > 0;
    if (h->has_given_up || (!is_given && !convention_allows(&h->subject->convention, t->size)))
        return seen;
    g_auto(hazard_log) log = {0};
    g_autoptr(GError) error = NULL;
    seen.has_run = simulator_run(h->simulator, &seen.trial, &log, &error);
    seen.has_hazard = seen.has_run && log.hazards->len > 0;
    if (seen.has_hazard)
        seen.hazard = g_array_index(log.hazards, hazard, 0);
    /* What stopped a launch that began would stop the others, as slowly. */
    h->has_given_up = !seen.has_run && log.hazards;
    if (error && !h->failure)
        h->failure = g_strndup(error->message, strcspn(error->message, "\n"));
    g_array_append_val(h->sightings, seen);
    return seen;
}

bool sighting_is_stray(const sighting *seen)
{
    const hazard *z = &seen->hazard;
    return seen->has_hazard &&
           (z->kind == HAZARD_MISALIGNED ||
            (z->kind == HAZARD_INVALID_ACCESS && z->space != SPACE_LOCAL && z->space != SPACE_PRIVATE));
}

/* Of trial. Whole tiles come first: a kernel without guards strays on any other shape, which hides the rest.
 */
static GArray *plan(const search *h)
{
    const subject *s = h->subject;
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(trial));
    for (size_t i = 0; i < s->request->shape_count; i++) {
        trial given = trial_plain(s, s->request->shapes[i]);
        g_array_append_val(trials, given);
    }
    size_t m = MAX(h->tile.m, LEAST_TILE), n = MAX(h->tile.n, LEAST_TILE), depth = MOST_DEPTH;
    while (depth > LEAST_DEPTH && m * n * depth > SIMULATED_TERMS)
        depth /= 2;
    trial own[] = {
        search_trial(h, m, n, depth),
        search_trial(h, 3, 5, 7),
        search_trial(h, m + 1, n + 3, 3),
        search_trial(h, 3, 2, depth / 4 + 3),
    };
    if (convention_has(&s->convention, ROLE_BETA))
        own[0].beta = own[2].beta = 2;
    if (trials->len == 0)
        g_array_append_vals(trials, own, G_N_ELEMENTS(own));
    return trials;
}

static bool shows_again(search *h, sighting *best, size_t m, size_t n, size_t k)
{
    trial t = search_trial(h, m, n, k);
    t.beta = best->trial.beta;
    sighting seen = search_look(h, &t);
    if (!seen.has_hazard || seen.hazard.kind != best->hazard.kind || seen.hazard.space != best->hazard.space)
        return false;
    *best = seen;
    return true;
}

/* k goes up from below, to just past each likely tile: a launch without reports costs least. */
static void shrink_sighting(search *h, sighting *best)
{
    if (h->subject->request->shape_count > 0)
        return;
    const shape from = best->trial.size;
    size_t k = 2;
    while (k < from.k && !shows_again(h, best, from.m, from.n, k))
        k = k == 2 ? 5 : 2 * k - 1;
    shows_again(h, best, 2, 2, best->trial.size.k);
}

/* A kernel that writes past C's edge on the device is taken to be for whole tiles only. It is not, if it
 * keeps its loads inside, or if its guard skips a barrier, which a driver may answer by dropping the guard.
 */
static void look_beyond_whole_tiles(search *h)
{
    const request *r = h->subject->request;
    if (!h->subject->launch.tile_length || r->shape_count || r->multiple_of.m || r->multiple_of.n)
        return;
    trial ragged = search_trial(h, 1, 1, LEAST_DEPTH);
    ragged.size.m = domain_axis_is_free(h->subject, AXIS_M) ? 3 : ragged.size.m;
    ragged.size.n = domain_axis_is_free(h->subject, AXIS_N) ? 3 : ragged.size.n;
    ragged.size.k = domain_has_one_size(h->subject) ? ragged.size.m : ragged.size.k;
    g_auto(hazard_log) log = {0};
    if (!simulator_run(h->simulator, &ragged, &log, NULL) || log.hazards->len == 0)
        return;
    sighting seen = {ragged, true, true, g_array_index(log.hazards, hazard, 0)};
    if (seen.hazard.kind == HAZARD_DIVERGENCE ||
        (seen.hazard.kind == HAZARD_INVALID_ACCESS && seen.hazard.first.writes)) {
        h->root = seen;
        g_array_append_val(h->sightings, seen);
    }
}

/* Work-items also collide in C when its stride is taken from the wrong size, but not if C is square. */
static bool follows_from_stride(search *h, const sighting *seen)
{
    shape size = seen->trial.size;
    if (seen->hazard.kind != HAZARD_RACE || seen->hazard.space != SPACE_GLOBAL ||
        h->subject->request->shape_count > 0 || size.m == size.n)
        return false;
    size_t edge = MAX(size.m, size.n);
    trial square = search_trial(h, edge, edge, size.k);
    sighting there = search_look(h, &square);
    return there.has_run && !there.has_hazard;
}

search *search_hazards(const subject *s)
{
    search *h = g_new(search, 1);
    *h = (search){.subject = s,
                  .simulator = simulator_new(s, NULL),
                  .tile = group_tile(s),
                  .sightings = g_array_new(FALSE, FALSE, sizeof(sighting))};
    g_autoptr(GArray) trials = plan(h);
    gint64 deadline = g_get_monotonic_time() + SEARCH_SECONDS * G_TIME_SPAN_SECOND;
    for (guint i = 0; i < trials->len && !h->root.has_hazard; i++) {
        if (i >= MAX(REQUIRED_SHAPES, s->request->shape_count) && g_get_monotonic_time() > deadline)
            break;
        sighting seen = search_look(h, &g_array_index(trials, trial, i));
        if (seen.has_hazard && !sighting_is_stray(&seen) && !follows_from_stride(h, &seen))
            h->root = seen;
        else if (seen.has_hazard &&
                 (!h->stray.has_hazard || shape_terms(seen.trial.size) < shape_terms(h->stray.trial.size)))
            h->stray = seen;
    }
    if (h->root.has_hazard)
        shrink_sighting(h, &h->root);
    else if (!h->has_given_up)
        look_beyond_whole_tiles(h);
    return h;
}

void search_free(search *h)
{
    if (!h)
        return;
    simulator_free(h->simulator);
    g_array_unref(h->sightings);
    g_free(h->failure);
    g_free(h);
}
