/* Parameter types from DWARF. */
#ifndef INSPECT_SUBJECT_COMPILE_SIGNATURE_H
#define INSPECT_SUBJECT_COMPILE_SIGNATURE_H

#include "inspect/subject/compile/debug_file.h"
#include "inspect/subject/compile/object.h"

/* Fills in each function that the debug information describes, and adds the calls that it records. */
void signatures_read(object *o, debug_file *file);

#endif
