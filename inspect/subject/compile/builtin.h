/* libglassmm's own back ends as kernels. */
#ifndef INSPECT_SUBJECT_COMPILE_BUILTIN_H
#define INSPECT_SUBJECT_COMPILE_BUILTIN_H

#include "inspect/subject/compile/toolchain.h"

/* Writes a C file whose one function calls the back end, and returns its path. Sets the tools' target. */
char *builtin_write(toolchain *tools, GPtrArray *notes, GError **error);
/* Adds a note if --builtin names an SME back end that leaves this shape to NEON, or an x86 one whose int32
 * arithmetic on it may be beyond the labels. */
void builtin_note_shape(const request *r, shape size, GPtrArray *notes);

#endif
