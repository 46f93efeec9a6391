/* Writes the labelled steps of a run, as text or as JSON lines. */
#ifndef INSPECT_REPORT_TRACE_H
#define INSPECT_REPORT_TRACE_H

#include "inspect/event/event.h"

#include <stdio.h>

/* Each part that is given narrows what is shown. All zero shows everything. */
typedef struct {
    char **registers; /* null-terminated: "zmm3" (also ymm3 and xmm3), "za0", "za", "memory" */
    const char *file; /* the end of the source file's path; null for any */
    int first_line, last_line;
    uint64_t first_step, last_step;
    bool has_element; /* only what feeds C[row][column] */
    size_t row, column;
} trace_filter;

/* "17", "17..20" or "mm.c:17". The filter keeps a pointer to the text, which is cut at its colon. */
bool trace_filter_parse_lines(trace_filter *filter, char *text, GError **error);
/* "100", "100..200", "100.." or "..200" */
bool trace_filter_parse_steps(trace_filter *filter, const char *text, GError **error);

typedef enum { TRACE_TEXT, TRACE_JSONL } trace_format;

typedef struct {
    trace_format format;
    trace_filter filter;

    /* The rest is for text; JSON always has every instruction and its values. */
    bool values;            /* beside the labels */
    bool grids;             /* draw each ZA tile that changes, cell by cell */
    bool all;               /* also instructions that touch nothing of the matrices */
    uint64_t max_steps;     /* the source's limit, to be named if it was reached; 0 for none */
    const subject *subject; /* described in the header; null for a program or a Tarmac trace */
    const char *title;      /* what the header says in its place */
} trace_options;

/* Labels the source and writes its steps and a summary; the source's notes are left to the caller. Returns
 * how the stream stopped: STREAM_TRUNCATED also after the filter's last step, and STREAM_FAILED with an
 * error, also for a filter that cannot apply. Stops early if the stream cannot be written, which ferror()
 * then shows. */
stream_state trace_write(FILE *stream, event_source *source, const trace_options *options, GError **error);

#endif
