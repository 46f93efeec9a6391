/* Finds the local size that a kernel is written for. */
#ifndef INSPECT_SUBJECT_OPENCL_SEARCH_H
#define INSPECT_SUBJECT_OPENCL_SEARCH_H

#include "inspect/subject/opencl/tiling.h"

/* `given` is the local size, or null. If none is found, out->local[0] is 0. The tiling may not be solid. */
bool search_tiling(prober *p, const size_t *given, tiling *out, GError **error);

#endif
