/* Keeps, for each thread, why its last call failed. Each function returns the status to pass on. */
#ifndef GMM_OPENCL_FAILURE_H
#define GMM_OPENCL_FAILURE_H

#include <glassmm/opencl.h>

__attribute__((format(printf, 2, 3))) glass_status gmm_cl_fail(glass_status status, const char *format, ...);

/* For a status that says it all. */
glass_status gmm_cl_refuse(glass_status status);

/* GLASS_OK if the code is CL_SUCCESS. The log may be null. */
glass_status gmm_cl_check(cl_int code, const char *function, const char *log);

#endif
