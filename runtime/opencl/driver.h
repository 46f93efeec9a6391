/* The parts of opencl-runner. It ends by _exit and leaves its OpenCL objects to that. */
#ifndef RUNTIME_OPENCL_DRIVER_H
#define RUNTIME_OPENCL_DRIVER_H

#include "inspect/opencl/device.h"
#include "runtime/opencl/protocol.h"

#include <jansson.h>

typedef struct {
    GArray *devices;
    const opencl_device *device;
    cl_context context;
    cl_program program;
} session;

json_t *describe_devices(const GArray *devices);
json_t *describe_program(const session *s, GError **error);

void serve_send(const driver_reply *reply);
/* Returns when the command closes the socket. False if it could not begin. */
bool serve(const session *s, const char *kernel_name, GError **error);

/* Maps each window between wide guards, so that a wild access on a CPU device faults and can be named. */
bool windows_map(const size_t bytes[WINDOW_COUNT], GError **error);
uint8_t *windows_data(unsigned slot);
/* From this process's address to the one by which the command knows it. Safe in a signal handler. */
uint64_t windows_translate(const void *address);

#endif
