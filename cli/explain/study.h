/* Gets from what the user named to an explanation: by running it where that is possible, else by reading. */
#ifndef CLI_EXPLAIN_STUDY_H
#define CLI_EXPLAIN_STUDY_H

#include "cli/kernel/origin.h"
#include "inspect/explain/summary.h"

/* Starts zeroed. */
typedef struct {
    program *unrun; /* a kernel that was compiled only to be read */
    listing *listing;
    explanation *explanation;
    trial call;          /* of the origin's subject, if it has one */
    char *static_reason; /* null if it ran */
} study;

/* Gets as far as the descriptions. Leaves the origin's subject null unless the kernel is to be called. */
bool study_open(study *s, origin *o, bool is_static, GError **error);
/* Watches the run, if there is one, and finds the groups. */
bool study_finish(study *s, origin *o, GError **error);
/* Null if the listing names none, or the subject does. */
const char *study_function(const study *s, const origin *o);
void study_clear(study *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, study_clear)

#endif
