/* libglassmm's own back ends as kernels. */
#ifndef INSPECT_SUBJECT_COMPILE_BUILTIN_H
#define INSPECT_SUBJECT_COMPILE_BUILTIN_H

#include "inspect/subject/compile/toolchain.h"

/* Writes a C file whose one function calls the back end, and returns its path. Sets the tools' target. */
char *builtin_write(toolchain *tools, GPtrArray *notes, GError **error);

#endif
