/* Finds the target that an ELF file's machine code needs. */
#ifndef INSPECT_SUBJECT_COMPILE_INSTRUCTIONS_H
#define INSPECT_SUBJECT_COMPILE_INSTRUCTIONS_H

#include "inspect/subject/compile/object.h"

#include <gelf.h>

/* Sets the object's target, and what it does with SME's modes. */
void instructions_survey(object *o, Elf *elf, isa which);

#endif
