/* One launch of a shadow's kernel, from its buffer to its records in the spool. */
#ifndef RUNTIME_LAYER_RECORDING_H
#define RUNTIME_LAYER_RECORDING_H

#include "runtime/layer/inputs.h"
#include "runtime/layer/shadow.h"

/* The functions below own and free the pointers. The caller sets those up to `event`. */
typedef struct {
    spool_id id;
    spool_launch launch;
    shadow *program;
    cl_context context;
    cl_device_id device;
    cl_kernel kernel;
    cl_uint buffer_index; /* among the kernel's arguments */
    inputs *saved;        /* or null, and then `no_rerun` says why */
    GError *no_rerun;
    bool is_simulated;
    bool is_live; /* see inputs_are_live */
    cl_event event;

    cl_command_queue queue; /* private, so that none of the host's commands can hold it up */
    cl_mem buffer;
    size_t size;
} recording;

/* The most bytes that a buffer of records may have. */
size_t recording_limit(cl_device_id device);
/* Gives the kernel an empty buffer. On failure the last one stays. */
bool recording_reserve(recording *run, size_t size, GError **error);
/* Waits for the event, reruns if need be, tells the spool, and frees the recording. */
void recording_finish(recording *run);
void recording_free(recording *run);

#endif
