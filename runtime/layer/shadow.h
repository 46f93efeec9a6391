/* A program's rewritten twin, for one device: its own macros may decide what the source says. */
#ifndef RUNTIME_LAYER_SHADOW_H
#define RUNTIME_LAYER_SHADOW_H

#include "runtime/layer/layer.h"

#include <stdatomic.h>

/* One source, as it was compiled. Made by unit_new, and shared with g_atomic_rc_box_acquire. */
typedef struct {
    char *source, *options;
    GHashTable *headers; /* name -> text */
} unit;

unit *unit_new(const char *source, const char *options);
void unit_release(void *shared);

/* Shared with g_atomic_rc_box_acquire. */
typedef struct {
    spool_id id;
    cl_program program;
    GPtrArray *kernels;   /* the names of those that take the buffer */
    bool has_variables;   /* at program scope: they outlive a launch, and all its kernels share them */
    atomic_size_t needed; /* the bytes of the last launch that outgrew its buffer */
} shadow;

/* Tells the spool of `original`, which was built from `units`. Null if it is to run unchanged. */
shadow *shadow_build(cl_program original, cl_device_id device, const GPtrArray *units);
void shadow_release(void *shared);

#endif
