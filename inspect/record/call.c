/* Records one call of a subject's kernel: a harness for each run, each with its own values in the matrices.
 */
#include "inspect/check/stray.h"
#include "inspect/record/fill.h"
#include "inspect/record/lockstep.h"
#include "inspect/record/record.h"
#include "inspect/record/twin.h"
#include "inspect/subject/run/child.h"

#include <float.h>
#include <string.h>

/* The cells that alpha and beta draw their values from come first. */
enum { ALPHA_CELL, BETA_CELL, FIRST_MATRIX_CELL };
enum { START_SECONDS = 20, TRACED_SLOWDOWN = 4 };
/* More than unoptimised code takes. */
enum { USUAL_FIXED_STEPS = 20000, USUAL_STEPS_PER_PRODUCT = 100 };

typedef struct {
    arena *memory;
    uint8_t *on_entry[MATRIX_COUNT]; /* each matrix's window */
    shared_range shared[WINDOW_COUNT];
    harness_child *child;
} harness_run;

typedef struct {
    lockstep lockstep;
    subject *subject;
    trial trial;
    harness_run runs[MAX_RUNS];
} recording;

/* 0 and 1 stay, since kernels branch on them. Any other becomes a value that a float or an int holds exactly;
 * an odd one for integers, so that multiplying by it loses no bits. */
static double scalar_for(const recording *r, role which, double given, unsigned run)
{
    const convention *c = &r->subject->convention;
    if (run == 0 || given == 0 || given == 1 || !convention_has(c, which))
        return given;
    float value;
    fill_cells(ELEMENT_F32, &value, 1, which == ROLE_ALPHA ? ALPHA_CELL : BETA_CELL, run);
    return c->type == ELEMENT_I32 ? (double)((int32_t)(value / FLT_EPSILON) | 1) : (double)value;
}

static void fill_stage(const stage *st, const double *const *shown, unsigned run)
{
    element_type type = st->subject->convention.type;
    uint64_t cell = FIRST_MATRIX_CELL;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &st->matrices[id];
        if (!m->rows)
            continue;
        size_t count = m->before + m->extent + m->after;
        fill_cells(type, (uint8_t *)m->data - m->before * element_size(type), count, cell, run);
        cell += count;
        for (size_t i = 0; run == 0 && id <= MATRIX_C && shown[id] && i < m->rows; i++) {
            for (size_t j = 0; j < m->columns; j++)
                element_set(type, m->data, i * m->step.row + j * m->step.column,
                            shown[id][i * m->columns + j]);
        }
    }
}

/* A stage lies in the subject's windows, which only one child can use. */
static bool copy_windows(harness_run *h, const arena *from, GError **error)
{
    h->memory = arena_new(error);
    if (!h->memory)
        return false;
    h->memory->block->stack_depth = from->block->stack_depth;
    h->memory->block->is_traced = true;
    for (unsigned slot = 0; slot < WINDOW_COUNT; slot++) {
        const window *source = &from->windows[slot];
        window copy;
        if (!source->data)
            continue;
        if (!arena_window(h->memory, slot, source->bytes, &copy, error))
            return false;
        memcpy(copy.data, source->data, source->bytes);
        h->shared[slot] = (shared_range){copy.address, copy.bytes, copy.data};
        if (slot < MATRIX_COUNT)
            h->on_entry[slot] = g_memdup2(source->data, source->bytes);
    }
    return true;
}

static void add_to_scene(scene *sc, const stage *st, const harness_run *h, unsigned run)
{
    sc->alpha[run] = st->trial.alpha;
    sc->beta[run] = st->trial.beta;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &st->matrices[id];
        if (!m->rows)
            continue;
        size_t offset = m->address - h->memory->windows[id].address;
        sc->data[id][run] = h->on_entry[id] + offset;
        if (run == 0) {
            sc->matrices[id] = *m;
            sc->matrices[id].data = h->memory->windows[id].data + offset;
        }
    }
}

typedef struct {
    tracee_spec spec;
    tracee **out;
} tracee_order;

static process *start_traced(const process_spec *spec, void *context, GError **error)
{
    tracee_order *order = context;
    order->spec.process = *spec;
    *order->out = tracee_start(&order->spec, error);
    return *order->out ? (*order->out)->process : NULL;
}

/* The call waits in the socket until the harness is ready for it. */
static bool enter_kernel(recording *r, unsigned run, const stage *st, GError **error)
{
    const program *p = r->subject->program;
    harness_run *h = &r->runs[run];
    tracee_order order = {{.target = p->target,
                           .vl = st->call.vl,
                           .seconds = MAX(START_SECONDS, TRACED_SLOWDOWN * st->call.seconds),
                           .shared = h->shared,
                           .shared_count = WINDOW_COUNT},
                          &r->lockstep.runs[run]};
    h->child = child_start_by(p, h->memory, start_traced, &order, error);
    if (!h->child)
        return false;
    child_send(h->child, &st->call);
    tracee *t = *order.out;
    tracee_state state = t->run_to(t, runner_arena(r->subject->runner)->block->kernel, error);
    if (state == TRACEE_GOING || state == TRACEE_FAILED)
        return state == TRACEE_GOING;
    return fail(error,
                "%s: when traced, the program does not get as far as calling %s; look at its libraries and "
                "constructors",
                p->name, p->function);
}

static bool start_run(recording *r, unsigned run, const record_options *options, GError **error)
{
    trial t = r->trial;
    t.alpha = scalar_for(r, ROLE_ALPHA, t.alpha, run);
    t.beta = scalar_for(r, ROLE_BETA, t.beta, run);
    stage st;
    if (!stage_lay(&st, r->subject, &t, error))
        return false;
    fill_stage(&st, options->shown, run);
    if (!copy_windows(&r->runs[run], runner_arena(r->subject->runner), error))
        return false;
    add_to_scene(&r->lockstep.source.scene, &st, &r->runs[run], run);
    return enter_kernel(r, run, &st, error);
}

/* Makes run 0's call again, untraced, so that the harness reports it as it does for `check`. */
static char *describe_untraced(const recording *r, bool only_hang)
{
    stage st;
    if (!stage_lay(&st, r->subject, &r->trial, NULL))
        return NULL;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        if (st.matrices[id].rows)
            memcpy(runner_arena(r->subject->runner)->windows[id].data, r->runs[0].on_entry[id],
                   r->runs[0].shared[id].bytes);
    }
    g_auto(outcome) o = {0};
    if (!stage_run(&st, &o, NULL) || o.ending == CALL_RETURNED || (only_hang && o.ending != CALL_HUNG))
        return NULL;
    g_autoptr(finding) f = outcome_finding(&st, &o);
    return f->place.file ? g_strdup_printf("%s:%d: %s", f->place.file, f->place.line, f->message)
                         : g_strdup(f->message);
}

static char *describe_fault(lockstep *l) { return describe_untraced((recording *)l, false); }

static char *describe_hang(lockstep *l) { return describe_untraced((recording *)l, true); }

static void note_threads(lockstep *l)
{
    const harness_block *block = ((recording *)l)->runs[0].memory->block;
    if (block->has_openmp)
        g_ptr_array_add(l->source.notes, g_strdup("OpenMP is held to one thread while the kernel is traced"));
    if (block->threads_in_turn)
        g_ptr_array_add(l->source.notes,
                        g_strdup("each thread that the kernel starts is traced there and then, to its end"));
}

static void recording_free(event_source *source)
{
    recording *r = (recording *)source;
    lockstep_clear(&r->lockstep);
    for (size_t run = 0; run < MAX_RUNS; run++) {
        harness_run *h = &r->runs[run];
        g_clear_pointer(&h->child, child_free);
        g_clear_pointer(&h->memory, arena_free);
        for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++)
            g_free(h->on_entry[id]);
    }
    g_free(r);
}

/* memset may write an element byte by byte, or twice, and starts with its lowest byte. */
static bool is_cleared(const lockstep *l, size_t row, size_t column)
{
    const staged_matrix *c = &l->source.scene.matrices[MATRIX_C];
    const size_t offset = (row * c->step.row + column * c->step.column) * element_size(l->source.scene.type);
    bool is_zero = l->state == STREAM_GOING;
    for (unsigned run = 0; run < l->source.runs && is_zero; run++) {
        uint8_t lowest;
        is_zero = l->runs[run]->read(l->runs[run], c->address + offset, &lowest, 1) && !lowest;
    }
    return is_zero;
}

static bool skip(lockstep *l, const record_options *options, GError **error)
{
    const size_t row = options->skip_row, column = options->skip_column;
    for (unsigned passed = 0; passed <= options->skip_further && l->state == STREAM_GOING;) {
        if (!lockstep_skip(l, row, column, error))
            return false;
        passed += !passed || !is_cleared(l, row, column);
    }
    return true;
}

event_source *record_call(subject *s, const trial *t, const record_options *options, GError **error)
{
    const bool is_twin = s->program->opencl != NULL;
    s = is_twin ? twin_prepare(s, t, options, error) : s;
    if (!s)
        return NULL;
    recording *r = g_new0(recording, 1);
    r->subject = s;
    r->trial = *t;
    lockstep *l = &r->lockstep;
    lockstep_init(l);
    l->symbols = runner_symbols(s->runner);
    l->max_steps = options->max_steps;
    l->has_callers_lines = !s->request->builtin && !is_twin;
    l->describe_fault = describe_fault;
    l->describe_hang = describe_hang;
    l->usual_steps = USUAL_FIXED_STEPS + USUAL_STEPS_PER_PRODUCT * t->size.m * t->size.n * t->size.k;
    l->add_notes = note_threads;

    g_autoptr(event_source) source = &l->source;
    source->free = recording_free;
    source->isa = target_isa(s->program->target);
    source->runs = options->shown[MATRIX_A] || options->shown[MATRIX_B] || options->shown[MATRIX_C] ? 3 : 2;
    source->fingerprints = true;
    source->scene =
        (scene){.known = true, .type = s->convention.type, .size = t->size, .update = s->convention.update};
    for (unsigned run = 0; run < source->runs; run++) {
        if (!start_run(r, run, options, error))
            return NULL;
    }
    if (options->skips && !skip(l, options, error))
        return NULL;
    return g_steal_pointer(&source);
}
