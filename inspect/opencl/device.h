/* The OpenCL devices of this machine. Loads the drivers, so it is for processes that may die with one. */
#ifndef INSPECT_OPENCL_DEVICE_H
#define INSPECT_OPENCL_DEVICE_H

#include "inspect/base/error.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

/* Create its context without properties: the loader may not know Oclgrind's platform. */
typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    char *platform_name, *name;
    cl_device_type kind;
    bool is_simulator;
} opencl_device;

/* Of opencl_device: GPUs and accelerators first, simulators last. With none, says what to install. */
GArray *opencl_devices(GError **error);
/* `wanted` is part of a platform's or device's name, in any case, or "pocl"; null takes the first. */
const opencl_device *opencl_choose(const GArray *devices, const char *wanted, GError **error);
/* Oclgrind's driver, which its package does not register; null if it is not installed. Loads nothing. */
const char *opencl_oclgrind_library(void);
/* Otherwise fails with "cannot DOING: " and the code in words. */
bool opencl_succeeded(cl_int code, const char *doing, GError **error);

#endif
