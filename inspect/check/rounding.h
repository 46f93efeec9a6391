/* How far rounding can move a sum of k products, as a share of the sum of their magnitudes. */
#ifndef INSPECT_CHECK_ROUNDING_H
#define INSPECT_CHECK_ROUNDING_H

#include "inspect/base/element.h"

#include <float.h>
#include <math.h>

static inline double rounding_factor(element_type type, size_t k)
{
    /* A term meets at most k + 2 roundings: (1 + u)^(k + 2) - 1. One more covers the reference's own result,
     * and the long double term its sum. */
    double unit = (type == ELEMENT_F32 ? FLT_EPSILON : DBL_EPSILON) / 2 + (double)LDBL_EPSILON;
    return expm1((double)(k + 3) * unit);
}

#endif
