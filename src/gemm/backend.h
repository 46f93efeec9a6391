/* The process-wide settings: which back end runs, and on how many threads. */
#ifndef GLASSMM_GEMM_BACKEND_H
#define GLASSMM_GEMM_BACKEND_H

#include "gemm/plan.h"

#include <stdatomic.h>

typedef enum gmm_type { GMM_TYPE_F32, GMM_TYPE_F64, GMM_TYPE_I32, GMM_TYPE_COUNT } gmm_type;

typedef struct gmm_backend {
    const char *name;
    unsigned needs;
    const gmm_kernel *kernels[GMM_TYPE_COUNT];
} gmm_backend;

/* The back end in use, for the shortest path to a kernel. Null before the first call, and while logging. */
extern __attribute__((visibility("hidden"))) _Atomic(const gmm_backend *) gmm_quiet_backend;

const gmm_backend *gmm_current_backend(void);
gmm_machine gmm_current_machine(void);
bool gmm_is_verbose(void);

/* With GLASSMM_VERBOSE, says what runs and why. `swapped` is for a column-major call. */
void gmm_log_plan(gmm_type type, bool swapped, const gmm_problem *p, const gmm_plan *plan);

#endif
