/* Links the user's objects with the harness. */
#ifndef INSPECT_SUBJECT_COMPILE_LINK_H
#define INSPECT_SUBJECT_COMPILE_LINK_H

#include "inspect/subject/compile/choice.h"

/* The executable's path, which the caller frees. */
char *link_harness(const toolchain *tools, const GPtrArray *units, const candidate *kernel, GError **error);

#endif
