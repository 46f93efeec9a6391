/* The shape at which a kernel is traced when the user names none. */
#ifndef INSPECT_RECORD_READABLE_H
#define INSPECT_RECORD_READABLE_H

#include "inspect/subject/subject.h"

/* A small shape at which the kernel multiplies whole vectors, if it has such a loop, and also runs a tail.
 * No size is below that of `least`, unless the kernel has it fixed. */
shape readable_shape(subject *s, shape least);

#endif
