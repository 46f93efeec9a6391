/* Chooses for each kind of finding the rule that places it. */
#include "inspect/check/blame.h"

#include "inspect/check/blame/rules.h"

/* For all of a kernel's traces together. The steps are the real limit; the time is for a stalled machine. */
enum { MOST_STEPS = 60000, MOST_SECONDS = 20 };

static void blame(inquest *q)
{
    switch (q->finding->kind) {
    case FAULT_ABI: blame_abi(q); break;
    case FAULT_MODIFIES_INPUT:
    case FAULT_OUT_OF_BOUNDS_WRITE: blame_store(q); break;
    case FAULT_PRECISION: blame_narrowing(q); break;
    case FAULT_READS_OUTPUT:
        if (!blame_old_value(q))
            blame_terms(q);
        break;
    case FAULT_UNINITIALISED:
        if (!blame_unset(q))
            blame_terms(q);
        break;
    case FAULT_MISSING_TERMS:
    case FAULT_REPEATED_TERMS:
    case FAULT_FOREIGN_TERMS:
    case FAULT_UNWRITTEN:
    case FAULT_VECTOR_LENGTH: blame_terms(q); break;
    default: break;
    }
}

void blame_findings(subject *s, verdict *v)
{
    inquest q = {.subject = s,
                 .steps_left = MOST_STEPS * blame_allowance(s),
                 .deadline = g_get_monotonic_time() + MOST_SECONDS * G_TIME_SPAN_SECOND};
    bool is_told = false;
    for (guint i = 0; i < v->findings->len; i++) {
        q.finding = v->findings->pdata[i];
        if (!q.finding->place.line && !q.finding->instruction)
            blame(&q);
        if (q.obstacle && (q.cannot_record || s->program->opencl) && !q.finding->place.line && !is_told) {
            g_ptr_array_add(v->notes, g_strconcat("a finding lacks its line: ", q.obstacle, NULL));
            is_told = true;
        }
        g_clear_pointer(&q.obstacle, g_free);
        q.cannot_record = false;
    }
}
