/* The contract between the routes and the kernels. Kernels keep no state and allocate nothing. */
#ifndef GLASSMM_KERNELS_KERNEL_H
#define GLASSMM_KERNELS_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GMM_INLINE static inline __attribute__((always_inline))
#define GMM_NOINLINE static __attribute__((noinline))

enum { GMM_CACHE_LINE = 64 };

/* int32 is computed as unsigned, where wrapping is defined. */
typedef union gmm_scalar {
    float f32;
    double f64;
    uint32_t i32;
    uint64_t bits;
} gmm_scalar;

/* These write all eight bytes at once, or the next copy of the scalar would stall. */
GMM_INLINE gmm_scalar gmm_i32(uint32_t x) { return (gmm_scalar){.bits = x | (uint64_t)x << 32}; }
GMM_INLINE gmm_scalar gmm_f32(float x)
{
    return gmm_i32((union {
                       float real;
                       uint32_t bits;
                   }){x}
                       .bits);
}
GMM_INLINE gmm_scalar gmm_f64(double x) { return (gmm_scalar){.f64 = x}; }

/* C = alpha * A * B + beta * C, with no size 0. A[i][j] is element i * a_row + j * a_column, so layouts and
 * transposes are only strides. With beta = 0, C is not read. */
typedef struct gmm_problem {
    size_t m, n, k;
    const void *a, *b;
    void *c;
    size_t a_row, a_column, b_row, b_column, c_row, c_column;
    gmm_scalar alpha, beta;
} gmm_problem;

/* So few sums cannot hide the latency of a multiply-add. */
enum { GMM_DEEP_SUMS = 4 };

/* A panel of an outer-product kernel has room for a multiple of this many steps of k. */
enum { GMM_PANEL_STEPS = 4 };

/* Work for one stay in streaming mode: A is packed whole, and B a strip of columns at a time. */
typedef struct gmm_outer_block {
    const gmm_problem *problem; /* c_column is 1 */
    size_t strip_width;
    void *a_panels; /* a panel for each vector of rows, times `passes` */
    void *b_panels; /* one for each vector of a strip; or null, to read a B whose b_column is 1 in place */
} gmm_outer_block;

/* Sums outer products in a matrix unit, whose vector length is known only at run time. */
typedef struct gmm_outer_kernel {
    unsigned needs; /* GMM_CPU_ features beyond those of its back end */
    size_t passes;  /* over k, each with its own copy of A */
    void (*multiply)(const gmm_outer_block *block);
} gmm_outer_kernel;

/* Like a kernel's `multiply_packed`, for int32, with fewer multiplies. Takes a_column as 1, k as at most
 * GMM_INTEGER_DEPTH and n as at most GMM_INTEGER_WIDTH. */
typedef void gmm_integer_kernel(const gmm_problem *p, void *scratch);
enum { GMM_INTEGER_DEPTH = 512, GMM_INTEGER_WIDTH = 256, GMM_INTEGER_SCRATCH = 512 * 1024 };

/* Computes `count` register tiles, one below the other, whose last vector holds `last` columns. The problem
 * gives k, the strides and the scalars. */
typedef void gmm_tiles(const gmm_problem *p, const void *a, const void *b, void *c, size_t last,
                       size_t count);

/* One call of them. Offsets are in bytes. */
typedef struct gmm_tiles_call {
    gmm_tiles *tiles;
    size_t last, count, a_offset, b_offset, c_offset;
} gmm_tiles_call;

GMM_INLINE void gmm_call_tiles(const gmm_tiles_call *call, const gmm_problem *p, const void *a, const void *b,
                               void *c)
{
    call->tiles(p, (const char *)a + call->a_offset, (const char *)b + call->b_offset,
                (char *)c + call->c_offset, call->last, call->count);
}

enum { GMM_MOST_CALLS = 8 };

/* Lists no more than it has room for, but counts them all. */
typedef struct gmm_call_list {
    size_t count;
    gmm_tiles_call calls[GMM_MOST_CALLS];
} gmm_call_list;

/* One element type on one ISA. Within each function, an element's result does not depend on the tile that it
 * falls in, which is why the split among threads cannot change it. */
typedef struct gmm_kernel {
    size_t element_size, lanes;
    size_t rows, columns; /* the main tile */
    size_t narrow_rows;   /* the height of tiles with fewer vectors */
    size_t narrow_lanes;  /* a last vector with no more columns than this costs half; or 0 */
    size_t dot_rows, dot_columns;
    gmm_scalar zero, one;

    /* Takes b_column and c_column as 1. */
    void (*multiply)(const gmm_problem *p);
    /* Likewise, where p->b is what pack_b wrote, and the panel of column j starts at j * b_column. */
    void (*multiply_packed)(const gmm_problem *p);
    /* Like `multiply`, for a few rows of a B that is in no near cache. */
    void (*multiply_streaming)(const gmm_problem *p);
    /* Like `multiply`, for at most GMM_DEEP_SUMS vectors, two to a row. Steps of k take turns among sums. */
    void (*multiply_deep)(const gmm_problem *p);
    /* Vectors run along k. Takes a_column and b_row as 1. `prefetch` is for a B that is in no near cache. */
    void (*dots)(const gmm_problem *p, bool prefetch);
    /* Takes any strides. */
    void (*multiply_elements)(const gmm_problem *p);
    /* Fills an empty list with calls that give `multiply`'s result. */
    void (*list_calls)(const gmm_problem *p, gmm_call_list *list);

    /* Writes B as panels of `columns` columns, row after row. The last is as many vectors wide as it needs.
     */
    void (*pack_b)(void *panels, const gmm_problem *p);
    /* Writes an A whose a_row is 1 as rows that lie `stride` elements apart. */
    void (*pack_a)(void *rows, size_t stride, const gmm_problem *p);
    /* C = alpha * sums + beta * C, for a C whose c_row is 1. The rows of `sums` lie `stride` elements apart.
     */
    void (*merge)(const gmm_problem *p, const void *sums, size_t stride);
    /* C = beta * C. Takes c_column as 1. */
    void (*scale)(const gmm_problem *p);

    const gmm_outer_kernel *outer;                                  /* or null */
    gmm_integer_kernel *multiply_integers, *multiply_integers_vnni; /* likewise */
} gmm_kernel;

#define GMM_BACKEND(name, needs) extern const gmm_kernel gmm_##name##_f32, gmm_##name##_f64, gmm_##name##_i32;
#include "kernels/kernels.def"
#undef GMM_BACKEND

GMM_INLINE size_t gmm_min(size_t x, size_t y) { return x < y ? x : y; }
GMM_INLINE size_t gmm_max(size_t x, size_t y) { return x > y ? x : y; }
GMM_INLINE size_t gmm_divide_up(size_t x, size_t unit) { return (x + unit - 1) / unit; }
GMM_INLINE size_t gmm_round_up(size_t x, size_t unit) { return gmm_divide_up(x, unit) * unit; }

#endif
