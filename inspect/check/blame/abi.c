/* Finds where a kernel changed what it had to give back as it found it. */
#include "inspect/check/blame/rules.h"

#include <string.h>

enum { MOST_KEPT = 20 };

typedef struct {
    location at;
    bool is_known; /* its value on entry: it is learnt from the first write */
    uint64_t on_entry;
    uint64_t departure; /* the step since which it has differed; 0 if it does not */
} kept_register;

static location general(unsigned number) { return REGISTER_LOCATION(general) + number * sizeof(uint64_t); }

/* rbx, rbp and r12-r15; x19-x29 and d8-d15. */
static size_t list_kept(isa which, kept_register *out)
{
    size_t count = 0;
    for (unsigned i = 0; i < 32; i++) {
        if (which == ISA_X86 ? i == 3 || i == 5 || (i >= 12 && i <= 15) : i >= 19 && i <= 29)
            out[count++] = (kept_register){.at = general(i)};
        if (which == ISA_A64 && i >= 8 && i <= 15)
            out[count++] = (kept_register){.at = REGISTER_LOCATION(vector) + (size_t)i * MAX_VECTOR_BYTES};
    }
    return count;
}

static uint64_t value_at(const registers *state, location at)
{
    uint64_t value;
    memcpy(&value, (const uint8_t *)state + location_offset(at), sizeof value);
    return value;
}

/* Only the first step's write has no earlier state to be seen against. */
static void learn_entry(kept_register *r, const event *e)
{
    r->on_entry = value_at(e->state, r->at);
    r->is_known = true;
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        if (o->use & USE_WRITTEN && o->start == r->at && e->values[i].before[0])
            memcpy(&r->on_entry, e->values[i].before[0],
                   MIN(sizeof r->on_entry, (size_t)o->lanes * o->lane_bytes));
    }
}

static void note(uint64_t *departure, bool differs, uint64_t step)
{
    *departure = !differs ? 0 : *departure ? *departure : step;
}

static bool sets_control_flags(const course *c)
{
    static const char *const setters[] = {"ldmxcsr", "fldcw", NULL};
    const instruction *in = c->step.event->instruction;
    return course_is_named(c, setters) || g_str_equal(in->mnemonic, "std") ||
           !g_ascii_strncasecmp(in->text, "msr fpcr", strlen("msr fpcr"));
}

bool blame_abi(inquest *q)
{
    g_autoptr(course) c = course_start(q, &q->finding->trial, COURSE_BARE);
    if (!c)
        return false;
    const program *p = q->subject->program;
    kept_register kept[MOST_KEPT];
    const size_t count = list_kept(c->source->isa, kept);
    uint64_t streaming = 0, za = 0, flags = 0;
    while (course_next(c)) {
        const event *e = c->step.event;
        for (kept_register *r = kept; r < kept + count; r++) {
            if (!r->is_known)
                learn_entry(r, e);
            note(&r->departure, value_at(e->state, r->at) != r->on_entry, e->step);
        }
        note(&streaming, e->state->streaming != p->expects_streaming, e->step);
        note(&za, e->state->za_on != p->shares_za, e->step);
        flags = sets_control_flags(c) ? e->step : flags;
    }
    uint64_t first = 0;
    for (const kept_register *r = kept; r < kept + count; r++)
        first = r->departure && (!first || r->departure < first) ? r->departure : first;
    return c->is_whole && (course_blame(c, first, "overwrites a callee-saved register") ||
                           course_blame(c, streaming ? streaming : za, "changes the mode") ||
                           course_blame(c, flags, "changes the control flags"));
}
