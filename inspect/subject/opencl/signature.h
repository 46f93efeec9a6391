/* A kernel's parameters, from the names of their types. */
#ifndef INSPECT_SUBJECT_OPENCL_SIGNATURE_H
#define INSPECT_SUBJECT_OPENCL_SIGNATURE_H

#include "inspect/subject/compile/object.h"

#include <jansson.h>

/* `kernel` is as opencl-runner describes it. The source's `tokens` resolve typedefs. */
function signature_of_kernel(json_t *kernel, const GArray *tokens);

#endif
