/* Makes one probing launch, and finds what it wrote. */
#include "inspect/subject/opencl/probe.h"

#include "inspect/subject/infer/given.h"
#include "inspect/subject/infer/names.h"

#include <math.h>

enum { SPARE_LINES = 256, FILLING_COUNT = 59, PROBE_SECONDS = 2, SIMULATED_PROBE_SECONDS = 60 };

void footprint_clear(footprint *f) { g_clear_pointer(&f->cells, g_array_unref); }

/* False for a size or a stride. */
static bool has_own_value(const subject *s, size_t i, double *value)
{
    const parameter *p = &s->program->parameters[i];
    convention given = {0};
    if (s->request->args && convention_parse_args(&given, s->request->args, NULL) && i < given.count) {
        *value = given.uses[i].role == ROLE_LITERAL ? given.uses[i].literal : 1;
        return given.uses[i].role > ROLE_LD;
    }
    hint h = hint_from_name(p);
    *value = h.kind >= HINT_ORDER_FLAG ? h.setting : 1;
    return p->kind != PARAMETER_INTEGER || h.kind >= HINT_ORDER_FLAG ||
           (h.kind == HINT_ROLE && h.role > ROLE_LD);
}

prober prober_new(subject *s, size_t local_bytes)
{
    prober p = {.subject = s, .clues = clues_read(s->program), .local_bytes = local_bytes};
    /* A multiple of the usual tiles, with room for two, and unlikely to be a built-in size. */
    p.side = p.clues.dimensions == 1 && p.clues.has_groups ? 768 : 384;
    if (runner_is_emulated(s->runner))
        p.side /= 2;
    for (size_t i = 0; i < s->program->parameter_count; i++) {
        double value;
        p.size_count += s->program->parameters[i].kind == PARAMETER_INTEGER && !has_own_value(s, i, &value);
    }
    return p;
}

/* In elements, for each buffer. */
static size_t room(const prober *p)
{
    size_t side = p->side;
    for (size_t i = 0; i < p->clues.constant_count && p->size_count < 2; i++)
        side = MAX(side, p->clues.constants[i]);
    return (side + SPARE_LINES) * side;
}

static footprint read_output(const prober *p, const window *w, element_type type, double filling)
{
    footprint f = {.returned = true, .cells = g_array_new(false, false, sizeof(size_t))};
    double first = 0;
    bool is_even = true;
    /* A write past the end of C is for the sweep to find, and must not spoil the picture. */
    const size_t count = p->size_count >= 3 ? p->side * p->side : w->bytes / element_size(type);
    for (size_t i = 0; i < count; i++) {
        double value = element_get(type, w->data, i);
        if (value == filling)
            continue;
        first = f.cells->len ? first : value;
        is_even &= value == first;
        g_array_append_val(f.cells, i);
    }
    /* The old value may have been added. */
    double rest = fmod(first, filling * filling);
    if (is_even && first > 0 && first < G_MAXINT32 && (rest == 0 || rest == filling))
        f.terms = (size_t)(first / (filling * filling));
    return f;
}

static bool lay_arguments(const prober *p, size_t side, element_type type, double filling, call *c,
                          window *windows, GError **error)
{
    const subject *s = p->subject;
    unsigned slot = 0;
    for (size_t i = 0; i < c->count; i++) {
        const parameter *each = &s->program->parameters[i];
        argument *a = &c->arguments[i];
        a->kind = each->kind;
        if (each->kind != PARAMETER_POINTER && !has_own_value(s, i, &a->real))
            a->real = (double)side;
        a->integer = (int64_t)a->real;
        if (each->kind != PARAMETER_POINTER || each->is_local)
            continue;
        if (slot == WINDOW_COUNT)
            return fail(error, "%s takes more than %d buffers: give --global and --local",
                        s->program->function, WINDOW_COUNT);
        if (!runner_window(s->runner, slot, room(p) * element_size(type), &windows[i], error))
            return false;
        for (size_t n = 0, count = windows[i].bytes / element_size(type); n < count; n++)
            element_set(type, windows[i].data, n, filling);
        a->pointer.slot = slot++;
        a->pointer.bytes = windows[i].bytes;
    }
    return true;
}

/* Of the buffers that changed, the last, unless one is named as C. */
static void find_output(const prober *p, const window *windows, element_type type, double filling,
                        footprint *out)
{
    const program *kernel = p->subject->program;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (!windows[i].data || kernel->parameters[i].is_const)
            continue;
        footprint next = read_output(p, &windows[i], type, filling);
        if (!next.cells->len) {
            footprint_clear(&next);
            continue;
        }
        footprint_clear(out);
        *out = next;
        if (hint_from_name(&kernel->parameters[i]).role == ROLE_C)
            return;
    }
}

bool probe(prober *p, size_t side, const size_t local[MOST_DIMENSIONS], const size_t groups[MOST_DIMENSIONS],
           footprint *out, GError **error)
{
    const subject *s = p->subject;
    element_type type;
    given_type(s, &type);
    /* Another each time, so that what an earlier launch left in local memory does not pass for a term. */
    double filling = 3 + p->launches++ % FILLING_COUNT;
    double usual_seconds = runner_is_emulated(s->runner) ? SIMULATED_PROBE_SECONDS : PROBE_SECONDS;
    call c = {.count = s->program->parameter_count,
              .range = {.dimensions = MOST_DIMENSIONS, .local_bytes = p->local_bytes},
              .seconds = s->request->seconds > 0 ? s->request->seconds : usual_seconds};
    for (size_t d = 0; d < MOST_DIMENSIONS; d++) {
        c.range.local[d] = local[d];
        c.range.global[d] = local[d] * groups[d];
    }
    window windows[MAX_PARAMETERS] = {0};
    g_auto(outcome) o = {0};
    if (!lay_arguments(p, side, type, filling, &c, windows, error) || !runner_call(s->runner, &c, &o, error))
        return false;
    *out = (footprint){.returned = o.ending == CALL_RETURNED,
                       .cells = g_array_new(false, false, sizeof(size_t))};
    p->hangs += o.ending == CALL_HUNG;
    p->crashes += !out->returned && o.ending != CALL_HUNG;
    if (out->returned)
        find_output(p, windows, type, filling, out);
    return true;
}
