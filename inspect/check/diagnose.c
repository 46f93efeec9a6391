/* Says why values are wrong: by a theory that predicts them on every trial, or else by the terms of one
 * element. */
#include "inspect/check/diagnose.h"

#include "inspect/check/diagnose/theory.h"

#include <string.h>

enum { MAX_RETRIED = 4 };

static void explanation_clear(explanation *e)
{
    g_free(e->pattern);
    g_free(e->advice);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(explanation, explanation_clear)

static bool explain(const evidence *ev, explanation *e)
{
    static bool (*const families[])(const evidence *, explanation *) = {
        explain_unwritten, explain_scalars, explain_strides, explain_counts, explain_carry, explain_indexes};
    explanation_clear(e);
    *e = (explanation){.least = {2, 2, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (families[i](ev, e))
            return true;
    return false;
}

static shape at_least(shape size, shape least)
{
    return (shape){MAX(size.m, least.m), MAX(size.n, least.n), MAX(size.k, least.k)};
}

/* The smallest failing trial, grown until it shows the pattern. */
static const observation *showcase(evidence *ev, shape least)
{
    const observation *smallest = evidence_at(ev, 0);
    shape size = at_least(smallest->size, least);
    if (memcmp(&size, &smallest->size, sizeof size) == 0)
        return smallest;
    for (unsigned more = 0; more < 4; more++) {
        const observation *o =
            evidence_add(ev, &smallest->stage.trial,
                         (shape){size.m + (more == 3), size.n + (more == 2), size.k + (more == 1)});
        if (o)
            return o;
    }
    return smallest;
}

/* The terms of the first wrong element. The message stays null unless they account for it. */
static finding *element_finding(evidence *ev, const observation *o)
{
    finding *f = finding_of_cells(FAULT_UNKNOWN, &o->stage.trial, g_memdup2(o->cells, o->size.m * o->size.n));
    g_autoptr(element_terms) terms =
        ev->error ? NULL : terms_probe(ev->subject, &f->trial, f->row, f->column, &ev->error);
    fault_kind kind = FAULT_NONE;
    if (terms && terms->complete)
        f->message = element_facts(terms, &kind);
    if (kind != FAULT_NONE)
        f->kind = kind;
    return f;
}

static char *bare_values(const observation *o, const finding *f)
{
    size_t at = f->row * o->size.n + f->column;
    return g_strdup_printf("C[%zu][%zu] is %.9g where %.9g belongs, on inputs that are small whole numbers.",
                           f->row, f->column, o->got[at], o->due[at]);
}

static finding *with_pattern(evidence *ev, const observation *shown, explanation *e)
{
    finding *f = element_finding(ev, shown);
    g_autofree char *facts = f->message ? f->message : bare_values(shown, f);
    f->kind = e->kind;
    f->message =
        g_strdup_printf("%s In every failing shape %s.%s", facts, e->pattern,
                        strstr(e->pattern, "VL") ? " VL is the number of elements in a vector." : "");
    f->advice = g_steal_pointer(&e->advice);
    return f;
}

static finding *without_pattern(evidence *ev, const observation *shown)
{
    finding *f = element_finding(ev, shown);
    if (!f->message) {
        finding *narrow = find_lost_bits(ev, &f->trial);
        if (narrow) {
            finding_free(f);
            return narrow;
        }
        f->message = bare_values(shown, f);
    }
    shape least = {0};
    g_autofree char *where = region_phrase(ev, &least);
    if (where) {
        g_autofree char *facts = f->message;
        f->message = g_strdup_printf("%s In every failing shape the fault is confined to %s.", facts, where);
    }
    return f;
}

static finding *from_evidence(evidence *ev)
{
    g_auto(explanation) e = {0};
    if (!explain(ev, &e)) {
        finding *f = find_unset(ev, &evidence_at(ev, 0)->stage.trial);
        return f ? f : without_pattern(ev, showcase(ev, e.least));
    }
    size_t before = ev->seen->len;
    const observation *shown = showcase(ev, e.least);
    if (ev->seen->len > before && !explain(ev, &e))
        return without_pattern(ev, evidence_at(ev, 0));
    return with_pattern(ev, shown, &e);
}

/* Small whole numbers come out right, so the fault lies in the values. */
static finding *from_values(evidence *ev, const trial *t)
{
    finding *f = find_nan_leak(ev, t);
    f = f ? f : find_lost_bits(ev, t);
    return f ? f : find_unset(ev, t);
}

static finding *diagnose(evidence *ev, const trial *failing, size_t count)
{
    evidence_from_trials(ev, failing, count);
    if (ev->seen->len)
        return from_evidence(ev);
    trial larger = failing[0];
    finding *f = trial_resize(ev->subject, &larger, at_least(larger.size, (shape){2, 2, 2}))
                     ? from_values(ev, &larger)
                     : NULL;
    size_t retried = MIN(count, MAX_RETRIED);
    for (size_t i = 0; i < retried && !f; i++)
        f = from_values(ev, &failing[i * count / retried]);
    if (f)
        return f;
    f = g_new0(finding, 1);
    *f = (finding){.kind = FAULT_UNKNOWN,
                   .trial = failing[0],
                   .message = g_strdup("C is wrong for some values, but right for small whole numbers.")};
    return f;
}

finding *diagnose_values(subject *s, const trial *failing, size_t count, GError **error)
{
    g_auto(evidence) ev = {.subject = s};
    g_autoptr(finding) f = diagnose(&ev, failing, count);
    if (!ev.error)
        return g_steal_pointer(&f);
    g_propagate_error(error, g_steal_pointer(&ev.error));
    return NULL;
}
