/* All that the library asks of the CPU and the operating system. */
#ifndef GLASSMM_PLATFORM_PLATFORM_H
#define GLASSMM_PLATFORM_PLATFORM_H

#include <stddef.h>

enum {
    GMM_CPU_AVX2 = 1 << 0,
    GMM_CPU_AVX512 = 1 << 1,
    GMM_CPU_SME = 1 << 2,
    GMM_CPU_SME2 = 1 << 3,
    GMM_CPU_SME_F64 = 1 << 4,
    GMM_CPU_AVX512_VNNI = 1 << 5
};

/* The GMM_CPU_ features that both the CPU and the operating system support. */
unsigned gmm_cpu_features(void);
size_t gmm_cpu_l2_bytes(void);
/* The streaming vector length, which each thread can set for itself. Needs GMM_CPU_SME. */
size_t gmm_cpu_streaming_bytes(void);

/* Null if the variable is unset or empty. */
const char *gmm_environment(const char *name);
size_t gmm_default_threads(void);
__attribute__((format(printf, 1, 2))) void gmm_log(const char *format, ...);

/* The size of every workspace. */
size_t gmm_workspace_bytes(void);
/* Aligned to a cache line; null if there is no memory. The same `part` tends to get the same memory again. */
void *gmm_workspace_acquire(size_t part);
void gmm_workspace_release(size_t part, void *workspace);

enum { GMM_MOST_THREADS = 256 };

/* Runs work(context, part) once for each part, on at most `parts` threads, and returns when all are done.
 * The caller does whatever no worker takes, so this cannot fail. */
void gmm_parallel(void (*work)(const void *context, size_t part), const void *context, size_t parts);

#endif
