/* The arguments of the host's kernels, kept so that a shadow's kernel can be given the same. */
#ifndef RUNTIME_LAYER_KERNELS_H
#define RUNTIME_LAYER_KERNELS_H

#include "runtime/layer/layer.h"

typedef struct {
    enum { ARGUMENT_UNSET, ARGUMENT_PLAIN, ARGUMENT_SVM } kind;
    size_t size;
    void *bytes; /* null for local memory, and may be for a null buffer */
    const void *svm;
} argument;

typedef struct {
    cl_program program;
    char *name;
    argument *arguments;
    cl_uint argument_count;
    GHashTable *execution_info; /* cl_kernel_exec_info -> GBytes */
} kernel_note;

/* Null unless its program has a shadow. */
const kernel_note *kernel_find(cl_kernel kernel);
/* The kernel of that name in `program`, with the same arguments. */
cl_kernel kernel_recreate(const kernel_note *note, cl_program program, GError **error);
/* Whether it may reach shared virtual memory. */
bool kernel_uses_svm(const kernel_note *note);

#endif
