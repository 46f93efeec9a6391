/* What the command and opencl-runner say to each other.
 *
 *   opencl-runner list                                  prints the devices as JSON
 *   opencl-runner describe DEVICE FILE OPTIONS          prints the kernels as JSON
 *   opencl-runner serve DEVICE FILE OPTIONS KERNEL      answers each driver_request on the socket
 *
 * An empty DEVICE is the first. The first two print {"error": ...} if they fail. */
#ifndef RUNTIME_OPENCL_PROTOCOL_H
#define RUNTIME_OPENCL_PROTOCOL_H

#include "inspect/subject/runner.h"

#define DRIVER_PROGRAM "opencl-runner"

/* The descriptors of `serve`: the windows' file, the socket, and the file that takes its stderr. */
enum { DRIVER_MEMORY = 3, DRIVER_SOCKET, DRIVER_LOG };

typedef struct {
    enum { PASS_VALUE, PASS_BUFFER, PASS_LOCAL } how;
    unsigned slot;
    size_t offset, bytes;
    union {
        int64_t integer; /* little-endian, so its first bytes are the narrower types' */
        float f32;
        double f64;
    } value;
} driver_argument;

typedef struct {
    driver_argument arguments[MAX_PARAMETERS];
    size_t count;
    size_t window_bytes[WINDOW_COUNT];
    ndrange range;
    bool has_tight_buffers;
} driver_request;

typedef enum {
    DRIVER_READY = 1,
    DRIVER_STARTED, /* the driver has compiled for this local size, so the clock may run; another follows */
    DRIVER_RETURNED,
    DRIVER_FAULTED, /* by a signal */
    DRIVER_FAILED,  /* the driver says that the run went wrong */
    DRIVER_REFUSED  /* the kernel never ran */
} driver_news;

typedef struct {
    uint8_t news; /* first, as child_await reads it alone */
    bool is_simulator;
    int signal, signal_code;
    uint64_t address; /* as the windows' addresses go */
    double seconds;
    char message[1024];
} driver_reply;

#endif
