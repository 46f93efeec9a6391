/* Launches a .cl kernel as check would, in a child that has the layer loaded. */
#include "inspect/capture/run.h"
#include "inspect/record/readable.h"

#include <math.h>

enum { SMALLEST_SIDE = 4, LARGEST_SHOWN = 9, FLOAT_STEPS = 1 << 23, INTEGER_POISON = 0x5a5a5a5a };
/* A call that prints takes far longer than check allows for its products. */
enum { PATIENCE = 30 };

shape capture_default_shape(subject *s)
{
    const convention *c = &s->convention;
    const shape least = readable_nearest(s, (shape){SMALLEST_SIDE, SMALLEST_SIDE, SMALLEST_SIDE});
    ndrange range;
    if (!launch_evaluate(&c->launch, c->layout, least, &range, NULL))
        return least;
    const size_t side = MAX(SMALLEST_SIDE, 2 * MAX(range.local[0], range.local[1]));
    return readable_nearest(s, (shape){side, side, side});
}

/* Small whole numbers sum exactly, so that devices agree. A probe's survive a cast to float. */
static double random_value(GRand *random, element_type type, size_t nth_call)
{
    if (nth_call == SHOWN_CALL)
        return g_rand_int_range(random, 1, LARGEST_SHOWN + 1);
    const double steps = g_rand_int_range(random, FLOAT_STEPS, 2 * FLOAT_STEPS);
    return type == ELEMENT_I32 ? steps : steps / FLOAT_STEPS;
}

static void fill(const stage *st, const capture_call *c, size_t nth_call)
{
    const element_type type = st->subject->convention.type;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)nth_call);
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT && st->matrices[id].rows; id++) {
        const staged_matrix *m = &st->matrices[id];
        char *start = (char *)m->data - m->before * element_size(type);
        for (size_t i = 0; i < m->before + m->extent + m->after; i++)
            element_set(type, start, i, type == ELEMENT_I32 ? INTEGER_POISON : (double)NAN);
        if (id == MATRIX_SCRATCH)
            continue;
        const double *given = nth_call == SHOWN_CALL ? c->values[id] : NULL;
        for (size_t i = 0; i < m->rows * m->columns; i++)
            element_set(type, m->data, i / m->columns * m->step.row + i % m->columns * m->step.column,
                        given ? given[i] : random_value(random, type, nth_call));
    }
}

static char *describe_ending(const stage *st, const outcome *o)
{
    const char *name = st->subject->program->function;
    switch (o->ending) {
    case CALL_RETURNED: return NULL;
    case CALL_HUNG:
        return g_strdup_printf("%s did not finish in %.3g s: --timeout gives it longer", name,
                               st->call.seconds);
    default: return g_strdup_printf("%s crashed the driver: 'glassmm check' looks for the cause", name);
    }
}

/* `*failure` is set unless the kernel returned. */
static bool call_once(subject *s, const capture_call *c, size_t nth_call, element_table *elements,
                      char **failure, GError **error)
{
    stage st;
    if (!stage_lay(&st, s, &c->trial, error))
        return false;
    if (s->request->seconds == 0)
        st.call.seconds *= PATIENCE;
    fill(&st, c, nth_call);
    for (element_source source = HOLDS_A; elements && source <= HOLDS_OLD_C; source++)
        element_table_note(elements, nth_call, source, &st);
    g_auto(outcome) o = {0};
    if (!stage_run(&st, &o, error))
        return false;
    if (elements)
        element_table_note(elements, nth_call, HOLDS_RESULT, &st);
    *failure = describe_ending(&st, &o);
    return true;
}

static runner *open_layered(const capture_run *run, const program *p, bool is_ahead, GError **error)
{
    const device_options options = {.device = run->settings.device,
                                    .settings = (const char *const *)run->environment,
                                    .keeps_printf = true,
                                    .starts_unawaited = is_ahead};
    return runner_open_device(p, &options, error);
}

bool capture_kernel_ahead(capture_run *run, const program *p, GError **error)
{
    run->layered = open_layered(run, p, true, error);
    return run->layered != NULL;
}

static bool make_calls(capture_run *run, const subject *s, const capture_call *c, GError **error)
{
    g_autoptr(runner) layered =
        run->layered ? g_steal_pointer(&run->layered) : open_layered(run, s->program, false, error);
    subject copy = *s;
    copy.runner = layered;
    if (!layered || !call_once(&copy, c, SHOWN_CALL, run->elements, &run->failure, error))
        return false;
    g_autofree char *failure = g_strdup(run->failure);
    for (size_t probe = 0; run->elements && !failure && probe < PROBES; probe++) {
        if (!call_once(&copy, c, probe, run->elements, &failure, error))
            return false;
    }
    return true;
}

/* Records can be matched across calls only if none is missing. */
static bool are_whole(const GPtrArray *launches)
{
    for (guint i = 0; i < launches->len; i++) {
        const spool_launch *launch = g_ptr_array_index(launches, i);
        if (launch->outcome != SPOOL_FINISHED || launch->dropped)
            return false;
    }
    return launches->len == PROBES + 1;
}

bool capture_kernel(capture_run *run, const subject *s, const capture_call *c, GError **error)
{
    run->elements = c->wants_labels ? element_table_new(c->trial.size) : NULL;
    g_autoptr(GError) cause = NULL;
    const bool called = make_calls(run, s, c, &cause);
    run->contents = spool_read(run->folder->path, error);
    if (!run->contents)
        return false;
    /* The layer knows better: when no device has the name, the child just sees none. */
    const GPtrArray *problems = run->contents->problems;
    if (!called)
        return fail(error, "%s", problems->len ? (const char *)problems->pdata[0] : cause->message);
    const GPtrArray *launches = run->contents->launches;
    if (launches->len)
        g_ptr_array_add(run->launches, g_ptr_array_index(launches, 0));
    if (!run->elements || !are_whole(launches)) {
        g_clear_pointer(&run->elements, element_table_free);
        return true;
    }
    element_table_index(run->elements);
    for (size_t probe = 0; probe < PROBES; probe++)
        run->probes[probe] = g_ptr_array_index(launches, 1 + probe);
    return true;
}
