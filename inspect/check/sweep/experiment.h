/* One call of a kernel, values included. The same experiment always fills memory in the same way. */
#ifndef INSPECT_CHECK_SWEEP_EXPERIMENT_H
#define INSPECT_CHECK_SWEEP_EXPERIMENT_H

#include "inspect/subject/stage.h"

typedef enum {
    VALUES_EXACT, /* integers so small that no order of summation rounds */
    VALUES_FULL,  /* every bit of the mantissa, or of an i32 */
    VALUES_ZERO   /* in C, scratch and padding too */
} value_set;

/* Memory that must not matter holds conspicuous numbers, or NaN where one of these is set. */
enum { NAN_IN_C = 1, NAN_IN_SCRATCH = 2, NAN_AROUND = 4, NAN_EVERYWHERE = 7 };

typedef struct {
    trial trial;
    size_t align; /* in bytes, if more than the convention promises; else 0 */
    value_set values;
    unsigned nans;
} experiment;

/* The indexes first .. end - 1 of a matrix: its extent, and the nearer part of its margins. */
typedef struct {
    ptrdiff_t first, end;
} index_range;

index_range filled_range(const staged_matrix *m);

bool experiment_lay(stage *st, subject *s, const experiment *e, GError **error);

/* `e`'s sizes, strides, scalars and length, with the placement and values of `manner`. */
experiment experiment_like(const experiment *e, const experiment *manner);

static inline double shape_terms(shape size) { return (double)size.m * (double)size.n * (double)size.k; }

enum { AXIS_M, AXIS_N, AXIS_K, AXIS_COUNT };

static inline size_t shape_along(shape size, int axis)
{
    return axis == AXIS_M ? size.m : axis == AXIS_N ? size.n : size.k;
}

#endif
