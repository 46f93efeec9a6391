/* Gathers what the viewer shows beside a trace: check's verdict, and explain's listing. */
#ifndef CLI_VIEWER_H
#define CLI_VIEWER_H

#include "cli/explain/study.h"
#include "inspect/report/viewer.h"

/* Starts zeroed. */
typedef struct {
    viewer_options options;
    study study;
    verdict *verdict;
    trial call;
} viewing;

/* Opens the origin. A faulty kernel is called as its finding was, but for what the user says otherwise. */
event_source *viewing_open(viewing *v, origin *o, GError **error);
void viewing_clear(viewing *v);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(viewing, viewing_clear)

#endif
