/* Decides which steps, and which of their writes, a trace shows. */
#ifndef INSPECT_REPORT_TRACE_FILTER_H
#define INSPECT_REPORT_TRACE_FILTER_H

#include "inspect/label/labeller.h"
#include "inspect/report/trace.h"

typedef struct {
    const trace_filter *filter;
    const scene *where;
    GArray *registers;   /* the filter's, parsed; null for all */
    GHashTable *feeders; /* the holdings that reach the filter's element; null for all */
} selection;

bool selection_init(selection *s, const trace_filter *filter, const event_source *source, GError **error);
void selection_clear(selection *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)

/* By its number and line alone. */
bool selection_has_step(const selection *s, const event *e);
bool selection_has_register(const selection *s, const operand *o);
/* Whether single slices of ZA were asked for, so that the rest of their tile is not. */
bool selection_names_slice(const selection *s);
/* Whether the operand is written, and that is to be shown. */
bool selection_has_write(const selection *s, const labelled_operand *o);
/* Whether the step put something in that lane which reaches the element. */
bool selection_lane_feeds(const selection *s, const labelled_operand *o, unsigned lane);

#endif
