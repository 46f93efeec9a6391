/* What a runner needs from one way of running kernels. */
#ifndef INSPECT_SUBJECT_RUN_BACKEND_H
#define INSPECT_SUBJECT_RUN_BACKEND_H

#include "inspect/subject/run/arena.h"

enum { MOST_LENGTHS = 5 };

typedef struct {
    unsigned lengths[MOST_LENGTHS];
    size_t length_count;
    bool is_emulated;
} runner_traits;

/* The program and the arena outlive the state that `open` returns. An outcome arrives zeroed. */
typedef struct {
    void *(*open)(const program *p, const device_options *options, arena *memory, runner_traits *traits,
                  GError **error);
    bool (*call)(void *state, const call *c, outcome *out, GError **error);
    symbols *(*symbols)(void *state);
    void (*close)(void *state);
    const char *(*driver_output)(const void *state); /* may be null */
} runner_backend;

/* In the harness, natively or under QEMU. */
extern const runner_backend cpu_backend;
/* In opencl-runner, on a device. */
extern const runner_backend opencl_backend;

#endif
