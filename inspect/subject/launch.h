/* How many work-items an OpenCL kernel gets. */
#ifndef INSPECT_SUBJECT_LAUNCH_H
#define INSPECT_SUBJECT_LAUNCH_H

#include "inspect/subject/request.h"

enum { MOST_DIMENSIONS = 3 };

/* One launch. Sizes past `dimensions` are 1, and each local size divides its global one. */
typedef struct {
    unsigned dimensions;
    size_t global[MOST_DIMENSIONS], local[MOST_DIMENSIONS];
    size_t local_bytes; /* of each __local argument */
} ndrange;

/* Interned size expressions. The lists are as --global and --local take them. */
typedef struct {
    const char *global_by_rows, *global_by_columns; /* for each layout; null for a CPU's kernel */
    const char *local, *local_bytes;
    /* The length and the count of C's contiguous lines, where the kernel has them built in; else 0. */
    size_t line_length, line_count;
    /* What these two must be multiples of, for a kernel that does only whole tiles; else 0. */
    size_t tile_length, tile_count;
} launch_rule;

static inline const char *launch_global(const launch_rule *rule, matrix_layout layout)
{
    return layout == LAYOUT_COLUMN ? rule->global_by_columns : rule->global_by_rows;
}

/* Evaluates a list such as "up(N,16),M". `option` names it in an error. */
bool launch_evaluate_list(const char *option, const char *list, shape size, size_t out[MOST_DIMENSIONS],
                          unsigned *count, GError **error);
/* Fails where OpenCL would refuse the launch. */
bool launch_evaluate(const launch_rule *rule, matrix_layout layout, shape size, ndrange *out, GError **error);

#endif
