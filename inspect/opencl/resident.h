/* A product whose matrices are on an OpenCL device, for libglassmm or another library to run there. */
#ifndef INSPECT_OPENCL_RESIDENT_H
#define INSPECT_OPENCL_RESIDENT_H

#include "inspect/base/product.h"
#include "inspect/opencl/device.h"

typedef struct {
    char *device_name;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    product call;
    cl_mem a, b, c; /* null for an empty matrix */
} resident;

/* `device` is as for opencl_choose. */
resident *resident_open(const char *device, GError **error);
void resident_free(resident *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(resident, resident_free)

/* Copies A, B and C to the device, in place of any earlier product. */
bool resident_load(resident *self, const product *call, GError **error);
/* Enqueues libglassmm's GEMM for the loaded product, or for a variant of it on the same matrices. */
bool resident_enqueue(const resident *self, const product *call, GError **error);
bool resident_finish(const resident *self, GError **error);
/* Copies C back to where the call has it. */
bool resident_fetch(const resident *self, GError **error);

#endif
