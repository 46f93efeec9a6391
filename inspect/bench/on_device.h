/* The entrants that run on an OpenCL device: glassmm's back end, and CLBlast. */
#ifndef INSPECT_BENCH_ON_DEVICE_H
#define INSPECT_BENCH_ON_DEVICE_H

#include "inspect/bench/entrant.h"

bool on_device_is_clblast(void *library);

/* `clblast` is that library's handle, or null for glassmm. */
bool on_device_load(void *clblast, const char *device, entrant *out, GError **error);

/* Enqueues the loaded product `count` times, and waits for the last. */
bool on_device_repeat(const entrant *self, size_t count, GError **error);

#endif
