/* Makes an assembly listing from an old or another compiler fit for today's assembler. */
#ifndef INSPECT_SUBJECT_COMPILE_LISTING_H
#define INSPECT_SUBJECT_COMPILE_LISTING_H

#include "inspect/base/error.h"

/* The mended text, which keeps the file's name and line numbers, or null if nothing needs mending. */
char *listing_mend(const char *path, const char *text, GPtrArray *notes);

#endif
