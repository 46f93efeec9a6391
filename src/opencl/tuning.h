/* The kernels' parameters, by kind of device, and the launch that follows from them. Calls no OpenCL. */
#ifndef GMM_OPENCL_TUNING_H
#define GMM_OPENCL_TUNING_H

#include <glassmm/glassmm.h>
#include <stdbool.h>

/* Each kind has a kernel of its own. */
typedef enum gmm_cl_kind { GMM_CL_CPU, GMM_CL_GPU } gmm_cl_kind;

typedef struct gmm_cl_limits {
    gmm_cl_kind kind;
    size_t vector_bytes, local_bytes, compute_units;
    size_t group_items, items_across, items_down; /* the most in a work-group, and along its two sides */
} gmm_cl_limits;

typedef struct gmm_cl_tuning {
    gmm_cl_kind kind;
    size_t rows, vectors, width;     /* a tile of C in registers: rows x (vectors x width) */
    size_t tiles_down, tiles_across; /* a work-group's block. A CPU's is one tile across. */
    size_t depth;                    /* the steps of k that local memory holds */
} gmm_cl_tuning;

typedef struct gmm_cl_launch {
    size_t global[2], local[2]; /* across, then down */
} gmm_cl_launch;

/* The device's parameters, changed as `wishes` says and then cut down to its limits. Wishes may be null, or
 * such as "gpu,rows=4,depth=8". False if they cannot be understood. */
bool gmm_cl_tune(const gmm_cl_limits *limits, size_t element_bytes, const char *wishes, gmm_cl_tuning *out);

size_t gmm_cl_local_bytes(const gmm_cl_tuning *tuning, size_t element_bytes);
size_t gmm_cl_group_items(const gmm_cl_tuning *tuning);

gmm_cl_launch gmm_cl_plan_launch(const gmm_cl_tuning *tuning, size_t compute_units, size_t m, size_t n);

#endif
