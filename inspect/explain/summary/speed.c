/* Times a native kernel, and libglassmm on the same matrices. */
#include "inspect/bench/clock.h"
#include "inspect/bench/workload.h"
#include "inspect/explain/summary/stages.h"

#include <math.h>
#include <string.h>

/* Multiples of every usual tile, and no powers of two. The second is for kernels with small fixed buffers. */
static const size_t usual_sizes[] = {384, 96};
enum { LEAST_CALLS = 3, MOST_FOOTPRINT = 1 << 25 /* elements */ };
static const double enough_seconds = 0.02, repeating_seconds = 0.3, longest_seconds = 1.5,
                    limit_seconds = 2.5;
/* The harness's own steps around a call are a few hundredths of this. */
static const double shortest_seconds = 3e-6;

typedef struct {
    double start, best;
    unsigned calls;
} timing;

/* Records a call, and tells whether to make another. */
static bool goes_on(timing *t, double seconds)
{
    t->best = t->calls++ ? fmin(t->best, seconds) : seconds;
    double spent = wall_seconds() - t->start;
    return spent + seconds < repeating_seconds && (t->calls < LEAST_CALLS || spent < enough_seconds);
}

/* Small whole numbers, so that every order of summing gives the same result. */
static void fill(const stage *st)
{
    element_type type = st->subject->convention.type;
    uint32_t state = 1;
    for (matrix_id id = MATRIX_A; id <= MATRIX_B; id++) {
        for (size_t i = 0; i < st->matrices[id].extent; i++) {
            state = state * 1664525 + 1013904223;
            element_set(type, st->matrices[id].data, i, (double)((state >> 16) % 5) - 2);
        }
    }
    memset(st->matrices[MATRIX_C].data, 0, st->matrices[MATRIX_C].extent * element_size(type));
}

static product same_product(const stage *st, void *c)
{
    const convention *v = &st->subject->convention;
    return (product){.type = v->type,
                     .layout = v->layout == LAYOUT_COLUMN ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR,
                     .trans_a = v->transpose_a ? GLASS_TRANS : GLASS_NO_TRANS,
                     .trans_b = v->transpose_b ? GLASS_TRANS : GLASS_NO_TRANS,
                     .size = st->trial.size,
                     .alpha = 1,
                     .a = st->matrices[MATRIX_A].data,
                     .b = st->matrices[MATRIX_B].data,
                     .c = c,
                     .lda = trial_stride(v, &st->trial, MATRIX_A),
                     .ldb = trial_stride(v, &st->trial, MATRIX_B),
                     .ldc = trial_stride(v, &st->trial, MATRIX_C)};
}

static bool time_library(const product *p, double *seconds, GError **error)
{
    size_t threads = glass_get_num_threads();
    glass_set_num_threads(1);
    timing t = {.start = wall_seconds()};
    bool ran;
    double start;
    do {
        start = wall_seconds();
        ran = product_run(p, error);
    } while (ran && goes_on(&t, wall_seconds() - start));
    glass_set_num_threads(threads);
    *seconds = t.best;
    return ran;
}

static bool call_kernel(const stage *st, double *seconds, GError **error)
{
    g_auto(outcome) out = {0};
    if (!stage_run(st, &out, error))
        return false;
    *seconds = out.seconds;
    if (out.ending == CALL_HUNG)
        return fail(error, "a call takes more than %g s", limit_seconds);
    return out.ending == CALL_RETURNED || fail(error, "the kernel does not return: see `glassmm check`");
}

static bool agrees(const stage *st, const product *p)
{
    const staged_matrix *c = &st->matrices[MATRIX_C];
    for (size_t i = 0; i < c->rows; i++) {
        for (size_t j = 0; j < c->columns; j++) {
            size_t at = i * c->step.row + j * c->step.column;
            if (element_get(p->type, c->data, at) != element_get(p->type, p->c, at))
                return false;
        }
    }
    return true;
}

static bool time_both(subject *s, speed *out, GError **error)
{
    trial plain = trial_plain(s, out->size);
    stage st;
    if (!stage_lay(&st, s, &plain, error))
        return false;
    st.call.seconds = limit_seconds;
    fill(&st);
    double seconds, library_seconds;
    if (!call_kernel(&st, &seconds, error))
        return false;

    g_autofree void *c = g_malloc0_n(st.matrices[MATRIX_C].extent, element_size(s->convention.type));
    product same = same_product(&st, c);
    if (!time_library(&same, &library_seconds, error))
        return false;
    /* Leaving terms out is a cheap way to be fast. */
    if (!agrees(&st, &same))
        return fail(error, "the kernel's result is wrong: see `glassmm check`");

    timing t = {.start = wall_seconds() - seconds};
    while (goes_on(&t, seconds)) {
        if (!call_kernel(&st, &seconds, error))
            return false;
    }
    if (t.best < shortest_seconds)
        return fail(error, "a call is too short to time");
    out->kernel_gops = workload_operations(out->size) / t.best * 1e-9;
    out->library_gops = workload_operations(out->size) / library_seconds * 1e-9;
    out->library_backend = glass_get_backend();
    return true;
}

static speed speed_at(subject *s, shape size)
{
    speed out = {.size = size};
    g_autoptr(GError) error = NULL;
    if (!time_both(s, &out, &error))
        out.caveat = g_strdup_printf("at %zux%zux%zu %s", size.m, size.n, size.k, error->message);
    return out;
}

static size_t fitted(size_t size, size_t fixed, size_t multiple)
{
    return fixed ? fixed : (size + multiple - 1) / multiple * multiple;
}

static speed usual_speed(subject *s)
{
    const convention *c = &s->convention;
    speed out = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(usual_sizes) && out.kernel_gops == 0; i++) {
        shape size = {fitted(usual_sizes[i], c->fixed.m, c->multiple_of.m),
                      fitted(usual_sizes[i], c->fixed.n, c->multiple_of.n),
                      fitted(usual_sizes[i], c->fixed.k, c->multiple_of.k)};
        if (!convention_allows(c, size) || memcmp(&size, &out.size, sizeof size) == 0)
            continue;
        g_free(out.caveat);
        out = speed_at(s, size);
    }
    return out;
}

/* A small product is over in time however slow the kernel. For a large one, the usual size foretells. */
static bool is_small(shape size) { return workload_operations(size) <= 2e8; }

static bool would_end_in_time(shape size, const speed *usual)
{
    double footprint = (double)size.m * (double)size.k + (double)size.n * (double)(size.k + size.m);
    return usual->kernel_gops == 0 ||
           (footprint <= MOST_FOOTPRINT &&
            workload_operations(size) / usual->kernel_gops * 1e-9 < longest_seconds);
}

speed measure_speed(subject *s)
{
    if (!s->request->shape_count || convention_is_fixed(&s->convention))
        return usual_speed(s);
    shape wanted = s->request->shapes[0];
    speed usual = is_small(wanted) ? (speed){0} : usual_speed(s);
    speed own = {0};
    if (would_end_in_time(wanted, &usual))
        own = speed_at(s, wanted);
    else
        own.caveat =
            g_strdup_printf("at %zux%zux%zu a call would take too long", wanted.m, wanted.n, wanted.k);
    if (own.kernel_gops == 0 && is_small(wanted))
        usual = usual_speed(s);
    g_free(usual.caveat);
    usual.caveat = own.caveat;
    return own.kernel_gops == 0 && usual.kernel_gops > 0 ? usual : own;
}
