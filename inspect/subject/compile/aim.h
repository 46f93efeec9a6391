/* Settles the target of a set of files. */
#ifndef INSPECT_SUBJECT_COMPILE_AIM_H
#define INSPECT_SUBJECT_COMPILE_AIM_H

#include "inspect/subject/compile/unit.h"

/* Before compiling: sets the target and OpenMP in `tools`, and leaves the sources preprocessed for them. */
bool aim_by_source(toolchain *tools, const GPtrArray *units, GPtrArray *notes, GError **error);
/* After compiling: raises the target to what the instructions need, and refuses one that cannot run here. */
bool aim_by_code(toolchain *tools, const GPtrArray *units, GError **error);

#endif
