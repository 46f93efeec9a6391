/* Joins what Oclgrind saw on a few shapes with what the device did on many. */
#include "inspect/check/grind.h"

#include "inspect/check/grind/origin.h"
#include "inspect/check/grind/wording.h"
#include "inspect/check/sweep/cause.h"
#include "inspect/check/sweep/domain.h"
#include "inspect/opencl/device.h"

enum { WIDEST_TILE = 64 };

search *grind_begin(const subject *s)
{
    return s->program->opencl && opencl_oclgrind_library() ? search_hazards(s) : NULL;
}

bool grind_forbids_sweep(const search *h)
{
    return h && h->root.has_hazard && h->root.hazard.kind <= HAZARD_INVALID_ACCESS;
}

/* True also where it cannot be ruled out. */
static bool shows_root(search *h, const trial *t)
{
    if (!h->root.has_hazard)
        return false;
    if (shape_terms(t->size) > SIMULATED_TERMS)
        return true;
    sighting seen = search_look(h, t);
    return !seen.has_run || (seen.has_hazard && !sighting_is_stray(&seen));
}

bool grind_explains_failures(search *h, const survey *sv)
{
    if (!h || !h->root.has_hazard)
        return false;
    g_autoptr(GArray) failures = failures_showing(sv, ~0u);
    return failures->len == 0 || shows_root(h, &g_array_index(failures, experiment, 0).trial);
}

static finding *finding_of(const search *h, const sighting *seen)
{
    finding *f = hazard_finding(&seen->hazard);
    f->trial = seen->trial;
    if (f->kind == FAULT_UNINITIALISED)
        trace_unset_origin(h->subject, f);
    return f;
}

static bool is_clean(search *h, size_t m, size_t n, size_t k)
{
    trial t = search_trial(h, m, n, k);
    t.beta = h->root.trial.beta;
    sighting seen = search_look(h, &t);
    return seen.has_run && !seen.has_hazard;
}

static bool is_at_most(size_t k, size_t bound) { return k <= bound; }
static bool is_multiple(size_t k, size_t bound) { return k % bound == 0; }

/* Whether nothing failed, on the device or the simulator, with a K that the rule admits. */
static bool rule_stands(search *h, const survey *sv, bool (*admits)(size_t, size_t), size_t bound)
{
    for (guint i = 0; i < sv->calls->len; i++) {
        const observation *o = &g_array_index(sv->calls, observation, i);
        if (o->seen && admits(o->experiment.trial.size.k, bound))
            return false;
    }
    for (guint i = 0; i < h->sightings->len; i++) {
        const sighting *seen = &g_array_index(h->sightings, sighting, i);
        if (seen->has_hazard && admits(seen->trial.size.k, bound))
            return false;
    }
    return is_clean(h, 2, 2, bound) && is_clean(h, h->tile.m + 1, h->tile.n + 3, bound);
}

/* The two rules that tiles along k give: no second pass, and no partial tile. */
static char *rule_despite_root(search *h, const survey *sv)
{
    size_t k = h->root.trial.size.k;
    if (sv->call_count == 0 || !convention_has(&h->subject->convention, ROLE_K) ||
        !domain_axis_is_free(h->subject, AXIS_K) || domain_multiple(h->subject, AXIS_K) > 1 ||
        4 * h->tile.m * h->tile.n * k > SIMULATED_TERMS)
        return NULL;
    if (h->root.hazard.kind == HAZARD_RACE)
        return k > 2 && rule_stands(h, sv, is_at_most, k - 1) ? g_strdup_printf("K <= %zu", k - 1) : NULL;
    for (size_t tile = 4; tile <= WIDEST_TILE; tile *= 2) {
        if (rule_stands(h, sv, is_multiple, tile))
            return g_strdup_printf("K %% %zu == 0", tile);
    }
    return NULL;
}

static void count_simulated_shapes(const search *h, verdict *v)
{
    v->shapes_tried = v->shapes_failed = 0;
    for (guint i = 0; i < h->sightings->len; i++) {
        v->shapes_tried += g_array_index(h->sightings, sighting, i).has_run;
        v->shapes_failed += g_array_index(h->sightings, sighting, i).has_hazard;
    }
}

static void lead_with_root(search *h, const survey *sv, verdict *v)
{
    for (guint i = v->findings->len; i-- > 0;) {
        if (shows_root(h, &((const finding *)v->findings->pdata[i])->trial))
            g_ptr_array_remove_index(v->findings, i);
    }
    g_free(v->correct_when);
    v->correct_when = v->findings->len == 0 ? rule_despite_root(h, sv) : NULL;
    g_ptr_array_insert(v->findings, 0, finding_of(h, &h->root));
}

static bool is_about_an_access(const finding *f)
{
    return f->kind == FAULT_OUT_OF_BOUNDS_READ || f->kind == FAULT_OUT_OF_BOUNDS_WRITE ||
           f->kind == FAULT_CRASH || f->kind == FAULT_MISALIGNED || f->kind == FAULT_RACE ||
           f->kind == FAULT_UNINITIALISED;
}

/* A driver knows no lines, and may not know a read from a write. */
static void place_device_findings(search *h, verdict *v)
{
    for (guint i = 0; i < v->findings->len; i++) {
        finding *f = v->findings->pdata[i];
        if (f->place.line || !is_about_an_access(f))
            continue;
        sighting seen = search_look(h, &f->trial);
        if (!seen.has_hazard)
            continue;
        g_autoptr(finding) vague = f;
        finding *placed = v->findings->pdata[i] = finding_of(h, &seen);
        if (vague->advice && sighting_is_stray(&seen)) {
            g_free(placed->advice);
            placed->advice = g_steal_pointer(&vague->advice);
        }
    }
}

static void add_notes(const search *h, const survey *sv, verdict *v)
{
    const opencl_program *p = h->subject->program->opencl;
    verdict simulated;
    count_simulated_shapes(h, &simulated);
    if (v->findings->len > 0 && v->shapes_failed == 0) {
        if (sv->call_count > 0 && !p->is_simulated)
            g_ptr_array_add(v->notes, g_strdup_printf("Oclgrind found this. The device (%s) hides it: the "
                                                      "results were right there, but may not be on another",
                                                      p->device));
        count_simulated_shapes(h, v);
    } else if (h->failure && !h->root.has_hazard) {
        g_ptr_array_add(v->notes,
                        g_strdup_printf("races and unset values were not looked for%s: %s",
                                        simulated.shapes_tried ? " on every shape" : "", h->failure));
    } else if (v->findings->len == 0) {
        g_ptr_array_add(
            v->notes, g_strdup_printf("Oclgrind found no race, unset value or invalid access on %zu shape%s",
                                      simulated.shapes_tried, simulated.shapes_tried == 1 ? "" : "s"));
    }
}

void grind_conclude(search *h, const survey *sv, verdict *v)
{
    if (!h) {
        const char *remedy = g_getenv("GLASSMM_OCLGRIND")
                                 ? "GLASSMM_OCLGRIND is set and names no file, which hides Oclgrind"
                                 : "install oclgrind";
        if (sv->subject->program->opencl)
            g_ptr_array_add(v->notes,
                            g_strconcat("races and unset values were not looked for, and a device may "
                                        "hide them: ",
                                        remedy, NULL));
        return;
    }
    if (h->root.has_hazard)
        lead_with_root(h, sv, v);
    place_device_findings(h, v);
    if (h->stray.has_hazard && v->findings->len == 0)
        g_ptr_array_add(v->findings, finding_of(h, &h->stray));
    add_notes(h, sv, v);
}
