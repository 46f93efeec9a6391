/* Which of the functions in the user's files is the kernel. */
#ifndef INSPECT_SUBJECT_COMPILE_CHOICE_H
#define INSPECT_SUBJECT_COMPILE_CHOICE_H

#include "inspect/subject/compile/unit.h"

typedef struct {
    const unit *unit;
    const function *function;
    const definition *definition; /* null without source */
} candidate;

/* `wanted` is --function, or null. */
bool choose_kernel(const GPtrArray *units, const char *wanted, candidate *chosen, GPtrArray *notes,
                   GError **error);

#endif
