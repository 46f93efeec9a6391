/* Holds the twin against the device, and has the scout choose what is stepped. */
#include "inspect/record/twin.h"

#include "inspect/check/terms/exact.h"
#include "inspect/subject/expression.h"
#include "inspect/subject/twin.h"
#include "runtime/twin/order.h"

#include <math.h>
#include <string.h>

/* Odd and large, so that no index or small sum is taken for one. */
static const double marks[] = {[MATRIX_A] = 7654321, [MATRIX_B] = 5432167};
/* The scout is this much slower than the plain kernel, at the most. */
enum { SCOUT_SLOWDOWN = 4 };

/* Lays a stage for the twin, with a fresh order for the launch that the device would get. */
static twin_order *lay(stage *st, subject *device, const trial *t, twin_mode mode, GError **error)
{
    const convention *c = &device->convention;
    ndrange range;
    window w;
    if (!launch_evaluate(&c->launch, c->layout, t->size, &range, error) ||
        !stage_lay(st, device->twin, t, error) ||
        !runner_window(device->twin->runner, TWIN_SLOT, sizeof(twin_order), &w, error))
        return NULL;
    twin_order *order = memset(w.data, 0, sizeof *order);
    order->mode = mode;
    order->dimensions = range.dimensions;
    for (size_t d = 0; d < 3; d++) {
        order->global[d] = range.global[d];
        order->local[d] = range.local[d];
    }
    if (order->local[0] * order->local[1] * order->local[2] <= TWIN_MOST_ITEMS)
        return order;
    (void)fail(error, "a work-group of more than %d work-items cannot be stepped", TWIN_MOST_ITEMS);
    return NULL;
}

static bool returns(const stage *st, const char *where, GError **error)
{
    g_auto(outcome) o = {0};
    return stage_run(st, &o, error) &&
           (o.ending == CALL_RETURNED || fail(error, "the kernel does not return %s", where));
}

/* C by rows, from values whose sums do not depend on their order. */
static double *result_of(const stage *st, const char *where, GError **error)
{
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++)
        cells_scatter(st, id, 1, exact_limit(st->trial.size.k));
    return returns(st, where, error) ? cells_copy(st, MATRIX_C) : NULL;
}

static bool agrees(subject *s, const trial *given, const record_options *options, GError **error)
{
    trial t = exact_trial(given);
    t.placement = PLACE_ROOMY;
    stage st;
    g_autofree double *due = stage_lay(&st, s, &t, error) ? result_of(&st, "on the device", error) : NULL;
    g_autofree double *got =
        due && lay(&st, s, &t, TWIN_STEP_ALL, error) ? result_of(&st, "on this CPU", error) : NULL;
    const size_t first = options->has_element ? options->row * t.size.n + options->column : 0;
    const size_t end = options->has_element ? first + 1 : t.size.m * t.size.n;
    for (size_t i = first; got && i < end; i++) {
        if (got[i] != due[i] && !(isnan(got[i]) && isnan(due[i])))
            return fail(
                error,
                "compiled for this CPU, where it can be stepped, the kernel gives another C[%zu][%zu] "
                "than on the device; a race or an unset value can do that",
                i / t.size.n, i % t.size.n);
    }
    return got != NULL;
}

/* `writer` is the global id of a work-item that is to be stepped in any case, or null. */
static twin_order *scout(subject *s, const trial *t, const record_options *options, const uint64_t *writer,
                         GError **error)
{
    stage st;
    twin_order *order = lay(&st, s, t, TWIN_SCOUT, error);
    if (!order)
        return NULL;
    const element_type type = s->convention.type;
    cells_zero(&st);
    for (size_t k = 0; k < t->size.k; k++) {
        cell_set(&st, cell_at(&st, MATRIX_A, options->row, k), marks[MATRIX_A]);
        cell_set(&st, cell_at(&st, MATRIX_B, k, options->column), marks[MATRIX_B]);
    }
    for (matrix_id id = MATRIX_A; id <= MATRIX_B; id++)
        element_set(type, &order->marks[id], 0, marks[id]);
    order->element_bytes = element_size(type);
    order->element =
        st.matrices[MATRIX_C].address +
        (uint64_t)cell_at(&st, MATRIX_C, options->row, options->column).index * element_size(type);
    order->has_writer = writer != NULL;
    if (writer)
        memcpy(order->writer, writer, sizeof order->writer);
    st.call.seconds *= SCOUT_SLOWDOWN;
    if (!returns(&st, "on this CPU", error))
        return NULL;
    order->mode = TWIN_STEP_PLANNED;
    if (!order->is_too_long)
        return order;
    (void)fail(error, "too much work bears on this element to step through: try a smaller --shape");
    return NULL;
}

/* A work-item that leaves at once shows no tie to its element. It does in a call that has room to spare. */
static bool find_writer(subject *s, const trial *t, const record_options *options, uint64_t writer[3])
{
    const shape unit = s->convention.multiple_of;
    const size_t side = 2 * MAX(t->size.m, MAX(t->size.n, t->size.k));
    trial larger = *t;
    larger.size =
        (shape){size_rounded_up(side, unit.m), size_rounded_up(side, unit.n), size_rounded_up(side, unit.k)};
    larger.placement = PLACE_ROOMY;
    const twin_order *order =
        convention_allows(&s->convention, larger.size) ? scout(s, &larger, options, NULL, NULL) : NULL;
    if (order)
        memcpy(writer, order->writer, sizeof order->writer);
    return order && order->has_writer;
}

subject *twin_prepare(subject *s, const trial *t, const record_options *options, GError **error)
{
    if (!subject_twin(s, error) || !agrees(s, t, options, error))
        return NULL;
    if (!options->has_element)
        return s->twin;
    const twin_order *order = scout(s, t, options, NULL, error);
    if (order && !order->group_count) {
        uint64_t writer[3];
        const bool has_writer = find_writer(s, t, options, writer);
        order = scout(s, t, options, has_writer ? writer : NULL, error);
    }
    return order ? s->twin : NULL;
}
