/* The products that are timed: the standard suite, seeded random ones, and the limit on their size. */
#ifndef INSPECT_BENCH_WORKLOAD_H
#define INSPECT_BENCH_WORKLOAD_H

#include "inspect/base/shape.h"

/* Row-major C = op(A) * op(B). The strides count elements. */
typedef struct {
    shape size;
    bool transpose_a, transpose_b;
    size_t lda, ldb, ldc;
    unsigned range; /* integers lie from -range to range; 0 for all of int32 */
} workload;

/* With no padding between rows. */
workload workload_dense(shape size, bool transpose_a, bool transpose_b);

/* These append to an array of workload. */
void workloads_add_suite(GArray *list, size_t largest_cube);
void workloads_add_random(GArray *list, unsigned count, guint32 seed);

/* 2MNK */
double workload_operations(shape size);

/* Fails if one call would take minutes. */
bool workload_check_size(const workload *work, GError **error);

/* "16x4096x4096 NT": a letter each for A and B, T where it is transposed. Free it with g_free. */
char *workload_name(const workload *work);

#endif
