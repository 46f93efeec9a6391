#include "opencl/driver.h"

#include "opencl/failure.h"

#include <dlfcn.h>
#include <pthread.h>

#define LOADER "libOpenCL.so.1"

gmm_cl_driver gmm_cl;
static const char *missing_function;

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        missing_function = name;
    return function;
}

/* The caller's queue came from the OpenCL that the program sees, which need not be the usual loader: Oclgrind
 * preloads its own, and FPGA vendors link theirs. The loader serves a caller that opened it privately. */
static void load(void)
{
    void *library = RTLD_DEFAULT;
    if (!dlsym(RTLD_DEFAULT, "clEnqueueNDRangeKernel")) {
        void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
        library = loader ? loader : library;
    }
#define FIND(name) gmm_cl.name = (__typeof__(gmm_cl.name))find(library, "cl" #name);
    GMM_CL_FUNCTIONS(FIND)
}

glass_status gmm_cl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (missing_function)
        return gmm_cl_fail(GLASS_NO_OPENCL, "neither the program nor " LOADER " has %s", missing_function);
    return GLASS_OK;
}
