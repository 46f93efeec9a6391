/* Takes a run's labelled steps through the filters to a writer. */
#include "inspect/report/trace.h"

#include "inspect/report/trace/feeders.h"
#include "inspect/report/trace/writer.h"

typedef struct {
    FILE *stream;
    labeller *labels;
    selection *chosen;
    trace_writer *writer;

    stream_state state;
    labelled_step step; /* at hand, while the stream is going */
} tracing;

static void advance(tracing *t, GError **error) { t->state = labeller_next(t->labels, &t->step, error); }

static trace_ending ending_now(const tracing *t)
{
    return (trace_ending){t->state, labeller_steps(t->labels), labeller_unexplained(t->labels), false};
}

/* From the step at hand on. */
static trace_ending write_as_they_come(tracing *t, GError **error)
{
    const uint64_t last = t->chosen->filter->last_step;
    trace_ending so_far = {STREAM_TRUNCATED, 0, 0, true};
    for (; t->state == STREAM_GOING; advance(t, error)) {
        if (ferror(t->stream) || (last && t->step.event->step > last))
            return so_far;
        if (selection_has_step(t->chosen, t->step.event))
            t->writer->step(t->writer, &t->step);
        so_far.steps = labeller_steps(t->labels);
        so_far.unexplained = labeller_unexplained(t->labels);
    }
    return ending_now(t);
}

static bool element_exists(const selection *chosen, GError **error)
{
    const trace_filter *f = chosen->filter;
    const shape size = chosen->where->size;
    if (!chosen->where->known)
        return fail(
            error,
            "cannot follow C[%zu][%zu] without the matrices: say where they are, with --at and --shape",
            f->row, f->column);
    return (f->row < size.m && f->column < size.n) ||
           fail(error, "there is no C[%zu][%zu]: C is %zux%zu", f->row, f->column, size.m, size.n);
}

/* What the run stored in the element, or null. */
static const holding *stored_in_element(const tracing *t)
{
    const trace_filter *f = t->chosen->filter;
    const scene *where = t->chosen->where;
    const staged_matrix *c = &where->matrices[MATRIX_C];
    const size_t index = f->row * c->step.row + f->column * c->step.column;
    const holding *h = labeller_holding(t->labels, c->address + index * element_size(where->type));
    return h && h->made != MADE_ON_ENTRY ? h : NULL;
}

/* An element that was never stored is followed as far as its sum got. */
static trace_ending write_what_feeds(tracing *t, GError **error)
{
    const trace_filter *f = t->chosen->filter;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    const holding *latest_sum = NULL;
    for (; t->state == STREAM_GOING; advance(t, error)) {
        const holding *sum = step_own_sum(&t->step, f->row, f->column);
        latest_sum = sum ? sum : latest_sum;
        labelled_step *copy = selection_has_step(t->chosen, t->step.event) ? step_keep(&t->step) : NULL;
        if (copy)
            g_ptr_array_add(kept, copy);
    }
    if (t->state == STREAM_FAILED)
        return ending_now(t);
    const holding *stored = stored_in_element(t);
    t->chosen->feeders = feeders_of(stored ? stored : latest_sum);
    for (guint i = 0; i < kept->len && !ferror(t->stream); i++)
        t->writer->step(t->writer, g_ptr_array_index(kept, i));
    return ending_now(t);
}

stream_state trace_write(FILE *stream, event_source *source, const trace_options *options, GError **error)
{
    g_auto(selection) chosen = {0};
    if (!selection_init(&chosen, &options->filter, source, error))
        return STREAM_FAILED;
    g_autoptr(labeller) labels = labeller_new(source, options->filter.has_element);
    g_autoptr(trace_writer) writer = options->format == TRACE_JSONL
                                         ? jsonl_writer_new(stream, &chosen)
                                         : text_writer_new(stream, &chosen, labels, options);
    tracing t = {.stream = stream, .labels = labels, .chosen = &chosen, .writer = writer};

    /* A Tarmac trace may know its matrices only once it has begun. */
    advance(&t, error);
    if (t.state == STREAM_FAILED || (options->filter.has_element && !element_exists(&chosen, error)))
        return STREAM_FAILED;
    if (writer->begin)
        writer->begin(writer, t.state == STREAM_GOING ? t.step.event : NULL);
    const trace_ending ending =
        options->filter.has_element ? write_what_feeds(&t, error) : write_as_they_come(&t, error);
    if (ending.state != STREAM_FAILED)
        writer->end(writer, &ending);
    return ending.state;
}
