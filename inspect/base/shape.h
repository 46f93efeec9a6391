/* The sizes of a product: C is m x n, and each of its elements sums k terms. */
#ifndef INSPECT_BASE_SHAPE_H
#define INSPECT_BASE_SHAPE_H

#include "inspect/base/error.h"

typedef struct {
    size_t m, n, k;
} shape;

/* Reads "MxNxK", each size from 1 to 2^31 - 1. */
bool shape_parse(const char *text, shape *out, GError **error);

#endif
