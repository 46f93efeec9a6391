/* OpenCL's functions, found at run time so that libglassmm links with no OpenCL library. */
#ifndef GMM_OPENCL_DRIVER_H
#define GMM_OPENCL_DRIVER_H

#include <glassmm/opencl.h>
#include <stdbool.h>

#define GMM_CL_FUNCTIONS(X)      \
    X(BuildProgram)              \
    X(CreateKernel)              \
    X(CreateProgramWithSource)   \
    X(EnqueueMarkerWithWaitList) \
    X(EnqueueNDRangeKernel)      \
    X(GetCommandQueueInfo)       \
    X(GetDeviceInfo)             \
    X(GetKernelWorkGroupInfo)    \
    X(GetMemObjectInfo)          \
    X(GetProgramBuildInfo)       \
    X(ReleaseKernel)             \
    X(ReleaseProgram)            \
    X(SetKernelArg)

typedef struct gmm_cl_driver {
#define GMM_CL_MEMBER(name) __typeof__(cl##name) *(name);
    GMM_CL_FUNCTIONS(GMM_CL_MEMBER)
#undef GMM_CL_MEMBER
} gmm_cl_driver;

/* Usable once gmm_cl_load has succeeded. */
extern gmm_cl_driver gmm_cl;

glass_status gmm_cl_load(void);

#endif
