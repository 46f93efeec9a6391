/* Takes one step in every run, makes sure that it was the same step, and says why the stream stops. */
#include "inspect/record/lockstep.h"

#include <signal.h>
#include <string.h>

#define DEPENDS_ON_VALUES \
    "depends on values that differ between runs, such as the matrices', so no later lane could be labelled"
#define ONLY_WITH_SHOWN_VALUES                                                                              \
    "is not the same for the values shown as for the random ones that give the labels: show other values, " \
    "or none"

typedef struct {
    uint64_t return_address;
    source_place place;
} caller;

G_GNUC_PRINTF(2, 3) static void add_note(lockstep *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(l->source.notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static source_place place_of(lockstep *l, const instruction *in)
{
    source_place *known = g_hash_table_lookup(l->places, in);
    if (!known) {
        known = g_new(source_place, 1);
        *known = l->symbols ? symbols_place(l->symbols, in->pc) : (source_place){0};
        g_hash_table_insert(l->places, (gpointer)in, known);
    }
    return *known;
}

/* Follows calls and returns, so that a copy by memcpy has the user's line. */
static source_place follow_place(lockstep *l, const instruction *in)
{
    const caller *top = l->callers->len ? &g_array_index(l->callers, caller, l->callers->len - 1) : NULL;
    if (top && top->return_address == in->pc) {
        g_array_set_size(l->callers, l->callers->len - 1);
        top = l->callers->len ? top - 1 : NULL;
    }
    source_place place = place_of(l, in);
    if (!place.file && top && l->has_callers_lines)
        place = (source_place){top->place.file, top->place.line, place.function};
    if (in->flow == FLOW_CALL)
        g_array_append_val(l->callers, ((caller){in->pc + in->length, place}));
    l->last_place = place.file ? place : l->last_place;
    return place;
}

/* "'jp 0x4011d0' at mm.c:9". Inside a library, the line is that of the user's call. */
static char *describe_instruction(const lockstep *l, const instruction *in)
{
    if (!l->last_place.file)
        return g_strdup_printf("'%s' at %#" G_GINT64_MODIFIER "x", in->text, in->pc);
    return g_strdup_printf("'%s' at %s:%d", in->text, l->last_place.file, l->last_place.line);
}

static stream_state part_ways(lockstep *l, const char *what, const instruction *in, bool only_shown)
{
    g_autofree char *where = describe_instruction(l, in);
    add_note(l, "stopped after step %" G_GUINT64_FORMAT ": the %s of %s %s", l->steps, what, where,
             only_shown ? ONLY_WITH_SHOWN_VALUES : DEPENDS_ON_VALUES);
    return STREAM_TRUNCATED;
}

static void note_unknown_effects(lockstep *l, const tracee_step *step)
{
    const instruction *in = step->instruction;
    if (step->effects.complete || l->met_unknown_effects || in->flow == FLOW_SYSTEM_CALL ||
        !place_of(l, in).file)
        return;
    l->met_unknown_effects = true;
    g_autofree char *where = describe_instruction(l, in);
    add_note(l, "%s uses state that is not recorded, such as the x87's: labels may be lost there", where);
}

static char *describe_plainly(const tracee *t, tracee_state state)
{
    if (state == TRACEE_EXITED)
        return g_strdup_printf("the program exits with status %d before the function returns",
                               t->exit_status);
    if (state == TRACEE_HUNG)
        return g_strdup("the function does not return in time: --timeout sets the limit");
    return g_strdup_printf("the function is ended by signal %d (%s) at %#" G_GINT64_MODIFIER "x", t->signal,
                           g_strsignal(t->signal), t->state->pc);
}

static stream_state conclude(lockstep *l, unsigned run, tracee_state state, GError **error)
{
    if (state == TRACEE_RETURNED)
        return STREAM_ENDED;
    if (state == TRACEE_THREADED)
        g_set_error(error, GLASSMM_ERROR, 0,
                    "the kernel works with another thread or process, and a trace follows only one: trace "
                    "the function "
                    "that each thread calls, with --function, or build the kernel for one thread");
    if (state == TRACEE_THREADED || state == TRACEE_FAILED)
        return STREAM_FAILED;
    if (state == TRACEE_FAULTED && l->runs[run]->signal == SIGILL)
        l->source.refused_at = l->runs[run]->state->pc;
    char *words = run == 0 && l->describe_fault ? l->describe_fault(l) : NULL;
    g_ptr_array_add(l->source.notes, words ? words : describe_plainly(l->runs[run], state));
    if (run > 0)
        add_note(l, "that happened with random values in the matrices, but not with those shown");
    return STREAM_FAULTED;
}

/* What differs between two runs' effects, or null. */
static const char *difference(const effects *a, const effects *b)
{
    if (a->count != b->count)
        return "effect";
    for (size_t i = 0; i < a->count; i++) {
        const operand *x = &a->operands[i], *y = &b->operands[i];
        if (x->lanes != y->lanes || memcmp(x->active, y->active, sizeof x->active) != 0)
            return "mask";
        if (x->start != y->start)
            return "address";
        for (unsigned lane = 0; x->addresses && lane < x->lanes; lane++) {
            if (operand_active(x, lane) && x->addresses[lane] != y->addresses[lane])
                return "address";
        }
    }
    return NULL;
}

static void merge(lockstep *l, const tracee_step *steps, source_place place, event *out)
{
    const effects *e = &steps[0].effects;
    g_array_set_size(l->values, (guint)e->count);
    operand_values *values = (void *)l->values->data;
    for (size_t i = 0; i < e->count; i++) {
        for (unsigned run = 0; run < l->source.runs; run++) {
            values[i].before[run] = steps[run].values[i].before;
            values[i].after[run] = steps[run].values[i].after;
        }
    }
    l->last_instruction = steps[0].instruction;
    *out = (event){.step = ++l->steps,
                   .instruction = l->last_instruction,
                   .place = place,
                   .effects = *e,
                   .values = values,
                   .state = l->runs[0]->state};
}

static stream_state advance(lockstep *l, event *out, GError **error)
{
    /* From the last run down: a difference in the first pair of three is one that only run 0 has. */
    for (unsigned run = l->source.runs - 1; run > 0; run--) {
        if (l->runs[run]->state->pc != l->runs[run - 1]->state->pc)
            return part_ways(l, "outcome", l->last_instruction, l->source.runs - run > 1);
    }
    char *hang = l->describe_hang && l->steps == l->usual_steps ? l->describe_hang(l) : NULL;
    if (hang) {
        g_ptr_array_add(l->source.notes, hang);
        return STREAM_FAULTED;
    }
    tracee_step steps[MAX_RUNS] = {0};
    for (unsigned run = 0; run == 0 || run < l->source.runs; run++) {
        tracee_state state = l->runs[run]->step(l->runs[run], &steps[run], error);
        if (state != TRACEE_GOING)
            return conclude(l, run, state, error);
        /* Only now is it known that there is more to see. */
        if (l->max_steps && l->steps == l->max_steps)
            return STREAM_TRUNCATED;
    }
    source_place place = follow_place(l, steps[0].instruction);
    for (unsigned run = l->source.runs - 1; run > 0; run--) {
        const char *what = difference(&steps[run - 1].effects, &steps[run].effects);
        if (what)
            return part_ways(l, what, steps[0].instruction, l->source.runs - run > 1);
    }
    note_unknown_effects(l, &steps[0]);
    merge(l, steps, place, out);
    return STREAM_GOING;
}

/* Without this, every pointer would look like data. */
static bool stand_together(const lockstep *l, GError **error)
{
    const registers *first = l->runs[0]->state;
    for (unsigned run = 1; run < l->source.runs; run++) {
        if (l->runs[run]->state->thread_pointer != first->thread_pointer ||
            l->runs[run]->state->pc != first->pc)
            return fail(
                error,
                "labelling needs runs with the same addresses, but their randomisation cannot be turned "
                "off here: in a container, use --security-opt seccomp=unconfined");
    }
    return true;
}

static stream_state lockstep_next(event_source *source, event *out, GError **error)
{
    lockstep *l = (lockstep *)source;
    if (l->state == STREAM_FAILED)
        g_set_error(error, GLASSMM_ERROR, 0, "the recording has already failed");
    if (l->state != STREAM_GOING)
        return l->state;
    l->state = l->steps || stand_together(l, error) ? advance(l, out, error) : STREAM_FAILED;
    if (l->state != STREAM_GOING && l->add_notes)
        l->add_notes(l);
    return l->state;
}

bool lockstep_skip(lockstep *l, size_t row, size_t column, GError **error)
{
    const staged_matrix *c = &l->source.scene.matrices[MATRIX_C];
    if (row >= c->rows || column >= c->columns)
        return fail(error, "C has %zu rows and %zu columns, so there is no C[%zu][%zu]", c->rows, c->columns,
                    row, column);
    if (!stand_together(l, error))
        return false;
    size_t each = element_size(l->source.scene.type);
    uint64_t address = c->address + (row * c->step.row + column * c->step.column) * each;
    /* Run 0 may store a zero over a zero, which random values do not, so run 1 shows it the way. */
    bool is_led = l->source.runs > 1 && l->runs[0]->skip_like;
    tracee_state lead = is_led ? l->runs[1]->skip(l->runs[1], address, each, error) : TRACEE_GOING;
    if (lead == TRACEE_FAILED)
        l->state = STREAM_FAILED;
    for (unsigned run = 0; run < l->source.runs && l->state == STREAM_GOING; run++) {
        tracee *t = l->runs[run];
        tracee_state state = lead;
        if (is_led && run == 0 && lead == TRACEE_GOING)
            state = t->skip_like(t, l->runs[1]);
        else if (!is_led || run != 1)
            state = t->skip(t, address, each, error);
        if (state == TRACEE_RETURNED)
            add_note(l, "the kernel never writes C[%zu][%zu]", row, column);
        if (state != TRACEE_GOING) {
            l->state = conclude(l, run, state, error);
        } else if (l->runs[run]->state->pc != l->runs[0]->state->pc) {
            add_note(l, "the way to C[%zu][%zu] " DEPENDS_ON_VALUES, row, column);
            l->state = STREAM_TRUNCATED;
        }
    }
    return l->state != STREAM_FAILED;
}

void lockstep_init(lockstep *l)
{
    l->source.next = lockstep_next;
    l->source.notes = g_ptr_array_new_with_free_func(g_free);
    l->places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    l->values = g_array_new(FALSE, TRUE, sizeof(operand_values));
    l->callers = g_array_new(FALSE, FALSE, sizeof(caller));
    l->has_callers_lines = true;
}

void lockstep_clear(lockstep *l)
{
    for (size_t run = 0; run < MAX_RUNS; run++)
        g_clear_pointer(&l->runs[run], tracee_free);
    g_ptr_array_unref(l->source.notes);
    g_hash_table_unref(l->places);
    g_array_unref(l->values);
    g_array_unref(l->callers);
}
