/* A library's GEMM functions: finds them, and calls them in a tight loop. Runs inside a worker. */
#ifndef INSPECT_BENCH_ENTRANT_H
#define INSPECT_BENCH_ENTRANT_H

#include "inspect/base/product.h"
#include "inspect/opencl/resident.h"

enum { ENTRANT_TYPES = ELEMENT_I32 + 1 };

typedef void (*any_function)(void);

typedef struct {
    /* Null where the library lacks the type. */
    any_function gemm[ENTRANT_TYPES];
    /* Calls `gemm`, whose real type it knows, `count` times: row-major, with alpha 1 and beta 0. */
    void (*repeat[ENTRANT_TYPES])(any_function gemm, const product *call, size_t count);
    /* What the library says of its version and kernels; may be empty. */
    char description[200];
    /* For a library that runs on an OpenCL device, and has no `repeat`: see on_device.h. */
    resident *device;
    bool is_clblast;
} entrant;

/* Where glassmm runs. */
typedef struct {
    bool is_opencl;
    const char *device; /* may be null */
} venue;

/* Loads a shared library for the life of the process. A null path means glassmm itself. */
bool entrant_load(const char *path, venue where, entrant *out, GError **error);

#endif
