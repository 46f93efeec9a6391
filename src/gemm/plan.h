/* Chooses how a product is computed. Pure: the same problem, kernel and machine always give the same plan. */
#ifndef GLASSMM_GEMM_PLAN_H
#define GLASSMM_GEMM_PLAN_H

#include "kernels/kernel.h"

/* A plan that needs no more than this runs on the stack. */
enum { GMM_STACK_WORKSPACE = 16 * 1024 };

typedef struct gmm_machine {
    size_t threads, l2_bytes;
    size_t workspace_bytes; /* for each thread; at least GMM_STACK_WORKSPACE */
    unsigned features;
    size_t streaming_bytes; /* SME's vector length, or 0 */
} gmm_machine;

typedef enum gmm_route {
    GMM_ROUTE_DIRECT,   /* tiles read A and B where they lie */
    GMM_ROUTE_PACKED,   /* B is copied, a block at a time, into panels that stay in L2 */
    GMM_ROUTE_THIN,     /* few rows: B streams past once, a few of its rows at a time */
    GMM_ROUTE_DOTS,     /* few rows, and B runs along k: it streams past once, as dot products */
    GMM_ROUTE_OUTER,    /* panels of A and B meet as outer products in a matrix unit */
    GMM_ROUTE_DEEP,     /* C is one small tile, and k is long */
    GMM_ROUTE_ELEMENTS, /* a plain loop */
    GMM_ROUTE_COUNT
} gmm_route;

/* The route, `flip` and `kc` fix the order of every sum, so they never depend on the threads. */
typedef struct gmm_plan {
    gmm_route route;
    bool flip;        /* computed as C^T = B^T * A^T, to which the fields below refer */
    bool pack_a;      /* A is copied so that its rows run along k */
    bool stage_c;     /* sums gather in the workspace, because C's rows are not contiguous */
    bool whole;       /* one block on one thread, with a workspace on the stack */
    bool b_is_packed; /* ahead of time: b_row and b_column then lead to the corner of each block and panel */
    bool prefetch;    /* B is read once, from beyond the near caches */
    bool b_in_place;  /* the outer route does not pack B */
    size_t mc, nc, kc;
    size_t a_stride, a_offset;      /* of the packed A: in elements, and in bytes into the workspace */
    size_t c_stride, c_offset;      /* likewise, of the staged C */
    size_t workspace_bytes;         /* for each thread */
    size_t row_parts, column_parts; /* C is cut into this grid, a part for each thread */
    size_t row_unit, column_unit;   /* cuts fall on multiples of these */
    gmm_integer_kernel *integers;   /* or null: it takes the packed route's blocks */
    size_t scratch_offset;          /* of that kernel's scratch, in bytes into the workspace */
} gmm_plan;

/* The elements in a vector of the outer route, or 0 where there is no such route. */
GMM_INLINE size_t gmm_outer_lanes(const gmm_kernel *kernel, const gmm_machine *machine)
{
    const bool runs = kernel->outer && !(kernel->outer->needs & ~machine->features);
    return runs ? machine->streaming_bytes / kernel->element_size : 0;
}

gmm_plan gmm_make_plan(const gmm_problem *p, const gmm_kernel *kernel, const gmm_machine *machine);

typedef enum gmm_keeping { GMM_KEEP_PANELS, GMM_KEEP_ROWS, GMM_KEEP_COLUMNS } gmm_keeping;

/* How best to lay out a B that serves many products. For panels, it also gives the plan that reads them. */
gmm_keeping gmm_plan_keeping(gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                             const gmm_machine *machine);
/* How many threads should take whole products of a batch. */
size_t gmm_batch_parts(const gmm_plan *plan, const gmm_problem *p, size_t count, const gmm_kernel *kernel,
                       const gmm_machine *machine);

#endif
