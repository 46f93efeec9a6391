/* Finds the sizes that are built into a kernel. */
#ifndef INSPECT_SUBJECT_INFER_FIXED_H
#define INSPECT_SUBJECT_INFER_FIXED_H

#include "inspect/subject/stage.h"

/* Whether some size is given by no parameter. */
bool fixed_is_needed(const convention *c);
/* Sets c->fixed from --shape, the array types, and what the kernel touches. `*found` is false if the kernel
 * does not behave like a product under these roles and this type. */
bool fixed_find(subject *s, convention *c, bool *found, GError **error);

#endif
