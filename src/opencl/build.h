/* Builds the kernel for one device and element type. */
#ifndef GMM_OPENCL_BUILD_H
#define GMM_OPENCL_BUILD_H

#include "gemm/backend.h"
#include "opencl/driver.h"
#include "opencl/tuning.h"

typedef struct gmm_cl_target {
    cl_context context;
    cl_device_id device;
    gmm_type type;
} gmm_cl_target;

typedef struct gmm_cl_kernel {
    cl_kernel handle; /* holds its program, and through that the context */
    gmm_cl_tuning tuning;
    size_t compute_units;
} gmm_cl_kernel;

static inline size_t gmm_cl_element_bytes(gmm_type type) { return type == GMM_TYPE_F64 ? 8 : 4; }

/* After a failure the handle is null. */
glass_status gmm_cl_build(const gmm_cl_target *target, gmm_cl_kernel *out);

#endif
