/* What each format of a trace provides. */
#ifndef INSPECT_REPORT_TRACE_WRITER_H
#define INSPECT_REPORT_TRACE_WRITER_H

#include "inspect/report/trace/filter.h"

typedef struct {
    stream_state state;
    uint64_t steps, unexplained;
    bool left_by_filter; /* truncated after the filter's last step, and not by the source */
} trace_ending;

typedef struct trace_writer trace_writer;
struct trace_writer {
    /* Optional. Once the first step is known, which is null if there is none. */
    void (*begin)(trace_writer *self, const event *first);
    /* Is given every step that the selection has. One that was kept for later has no event->state. */
    void (*step)(trace_writer *self, const labelled_step *step);
    void (*end)(trace_writer *self, const trace_ending *ending);
    void (*free)(trace_writer *self);
};

static inline void trace_writer_free(trace_writer *writer) { writer->free(writer); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace_writer, trace_writer_free)

trace_writer *jsonl_writer_new(FILE *stream, const selection *chosen);
trace_writer *text_writer_new(FILE *stream, const selection *chosen, const labeller *labels,
                              const trace_options *options);

#endif
