/* Who calls whom, by the source where there is one, and by relocations and debug information. */
#ifndef INSPECT_SUBJECT_COMPILE_CALLS_H
#define INSPECT_SUBJECT_COMPILE_CALLS_H

#include "inspect/subject/compile/unit.h"

typedef struct call_graph call_graph;

call_graph *calls_new(const GPtrArray *units);
void calls_free(call_graph *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(call_graph, calls_free)

/* Whether one function calls or names another, directly or through others. */
bool calls_reach(const call_graph *calls, const function *from, const function *to);

#endif
