/* Which of the functions in the user's files is the kernel. */
#ifndef INSPECT_SUBJECT_COMPILE_CHOICE_H
#define INSPECT_SUBJECT_COMPILE_CHOICE_H

#include "inspect/subject/compile/unit.h"

typedef struct {
    const unit *unit;
    const function *function;
    const definition *definition; /* null without source */
} candidate;

/* Whether its name speaks of a product. */
bool name_multiplies(const function *f);
/* Whether it speaks of a test, a reference or a helper. */
bool name_is_scaffolding(const function *f);

bool choose_kernel(const GPtrArray *units, const request *r, candidate *chosen, GPtrArray *notes,
                   GError **error);

#endif
