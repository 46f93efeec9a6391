/* Keeps one built kernel for each context, device and element type. */
#ifndef GMM_OPENCL_CACHE_H
#define GMM_OPENCL_CACHE_H

#include "opencl/build.h"

/* Builds the kernel if need be. It is the caller's alone until given back, since its arguments are state. */
glass_status gmm_cl_borrow(const gmm_cl_target *target, gmm_cl_kernel **out);
void gmm_cl_give_back(gmm_cl_kernel *kernel);

#endif
