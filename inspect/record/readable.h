/* The shape at which a kernel is traced when the user names none. */
#ifndef INSPECT_RECORD_READABLE_H
#define INSPECT_RECORD_READABLE_H

#include "inspect/subject/subject.h"

/* A small shape at which the kernel multiplies whole vectors, if it has such a loop, and also runs a tail.
 * No size is below that of `least`, unless the kernel has it fixed. */
shape readable_shape(subject *s, shape least);

/* The elements in the widest vector of the kernel's target. */
size_t readable_lanes(const subject *s);
/* The allowed shape nearest to the wish. Sizes that are one parameter take the greatest wished for. */
shape readable_nearest(subject *s, shape wish);

#endif
