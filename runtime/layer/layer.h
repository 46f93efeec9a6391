/* The OpenCL loader layer behind `glassmm capture`.
 *
 * The host keeps the programs and kernels that it made, so every query, log and binary is the driver's own.
 * Beside a program lies its shadow, built from the rewritten source, and a launch runs the shadow's kernel:
 *
 *     the host's queue    copy the inputs -> kernel, whose event the host gets
 *     a private queue                          -> read the counts -> if short, rerun on the copies -> spool
 */
#ifndef RUNTIME_LAYER_LAYER_H
#define RUNTIME_LAYER_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "inspect/capture/spool/writer.h"
#include "inspect/opencl/device.h"

/* These are set once, as the layer loads. */
extern cl_icd_dispatch driver;
extern const char *layer_spool;
extern spool_settings layer_settings;

/* Each puts its file's functions in the table through which the host calls. */
void programs_intercept(cl_icd_dispatch *table);
void kernels_intercept(cl_icd_dispatch *table);
void launch_intercept(cl_icd_dispatch *table);
void pending_intercept(cl_icd_dispatch *table);
void steer_intercept(cl_icd_dispatch *table);

/* Evaluates a call to one of the clGet*Info functions, given without its last three arguments, to a string
 * that the caller frees. It is empty if the call fails. */
#define QUERY_TEXT(function, ...)                            \
    ({                                                       \
        size_t query_size = 0;                               \
        function(__VA_ARGS__, 0, NULL, &query_size);         \
        char *query_text = g_malloc0(query_size + 1);        \
        function(__VA_ARGS__, query_size, query_text, NULL); \
        query_text;                                          \
    })

/* Likewise to a value, which is 0 if the call fails. */
#define QUERY(type, function, ...)                               \
    ({                                                           \
        type query_value = 0;                                    \
        function(__VA_ARGS__, sizeof(type), &query_value, NULL); \
        query_value;                                             \
    })

#endif
