/* Edits preprocessed source so that the optimiser keeps what is to be tested. No line moves. */
#ifndef INSPECT_SUBJECT_COMPILE_PRESERVE_H
#define INSPECT_SUBJECT_COMPILE_PRESERVE_H

#include "inspect/subject/compile/outline.h"

/* Has every function that could be a kernel emitted, with its declared parameters, even if it is static or
 * inline. With `loads`, also has each vector load done whole, by an instruction of its own. */
char *preserve_source(const char *text, const outline *o, bool is_cxx, bool loads);

#endif
