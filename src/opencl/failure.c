#include "opencl/failure.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct failure {
    cl_int code;
    char text[4000];
} failure;

/* A key and not _Thread_local, so that a thread that never fails pays nothing. */
static pthread_key_t key;
static bool has_key;

static void create_key(void) { has_key = pthread_key_create(&key, free) == 0; }

/* Null if memory has run out. */
static failure *own_failure(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key)
        return NULL;
    failure *own = pthread_getspecific(key);
    if (own)
        return own;
    own = calloc(1, sizeof *own);
    if (pthread_setspecific(key, own) == 0)
        return own;
    free(own);
    return NULL;
}

glass_status gmm_cl_fail(glass_status status, const char *format, ...)
{
    failure *own = own_failure();
    if (own) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(own->text, sizeof own->text, format, arguments);
        va_end(arguments);
        own->code = CL_SUCCESS;
    }
    return status;
}

glass_status gmm_cl_refuse(glass_status status)
{
    return gmm_cl_fail(status, "%s", glass_status_text(status));
}

glass_status gmm_cl_check(cl_int code, const char *function, const char *log)
{
    if (code == CL_SUCCESS)
        return GLASS_OK;
    gmm_cl_fail(GLASS_OPENCL_FAILED, "%s returned %d%s%s", function, code, log ? ":\n" : "", log ? log : "");
    failure *own = own_failure();
    if (own)
        own->code = code;
    return GLASS_OPENCL_FAILED;
}

const char *glass_opencl_failure_text(void)
{
    const failure *own = own_failure();
    return own ? own->text : "out of memory";
}

cl_int glass_opencl_failure_code(void)
{
    const failure *own = own_failure();
    return own ? own->code : CL_OUT_OF_HOST_MEMORY;
}
