/* Short runs that settle what to explain: at which shape, and which functions. */
#ifndef INSPECT_EXPLAIN_TELLING_H
#define INSPECT_EXPLAIN_TELLING_H

#include "inspect/explain/explanation.h"

/* A small shape at which the vector loops and their tails run, and the loops repeat. `e` is the subject's,
 * and need only have its descriptions. */
shape telling_shape(subject *s, const explanation *e);

/* False of a kernel that leaves the work to a library, or to a function that it calls through a pointer. */
bool explanation_multiplies(const explanation *e);
/* The address of each step of a call at that shape, as listing_step, up to a limit that is at least `steps`.
 */
GArray *stepped_addresses(subject *s, shape size, uint64_t steps);

#endif
