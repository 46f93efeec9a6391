/* The shape at which a kernel is explained when the user names none. */
#ifndef INSPECT_EXPLAIN_TELLING_H
#define INSPECT_EXPLAIN_TELLING_H

#include "inspect/explain/explanation.h"

/* A small shape at which the vector loops and their tails run, and the loops repeat. `e` is the subject's,
 * and need only have its descriptions. */
shape telling_shape(subject *s, const explanation *e);

#endif
