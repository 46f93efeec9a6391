/* Writes a run as one page of HTML that needs nothing else. The parts are in viewer/. */
#ifndef INSPECT_REPORT_VIEWER_H
#define INSPECT_REPORT_VIEWER_H

#include "inspect/check/finding.h"
#include "inspect/explain/explanation.h"

#include <stdio.h>

typedef struct {
    const subject *subject; /* null for a program or a Tarmac trace */
    const char *title;      /* stands in its place */
    uint64_t max_steps;     /* the source's limit, to be named if it was reached; 0 for none */

    /* Has seen no run, and is shown this one. If it is null, the listing is of the instructions that ran. */
    explanation *explanation;
    const verdict *verdict; /* null if the kernel was not checked */
    const trial *call;      /* that is traced, if there is a verdict */
} viewer_options;

/* Returns how the stream stopped; STREAM_FAILED with an error. Adds to the source's notes. */
stream_state viewer_write(FILE *stream, event_source *source, const viewer_options *options, GError **error);

#endif
