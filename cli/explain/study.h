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
    char *static_reason; /* null if it ran */
} study;

/* Leaves the origin's subject null unless the kernel ran. */
bool study_open(study *s, origin *o, bool is_static, GError **error);
void study_clear(study *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, study_clear)

#endif
