/* A matrix in a buffer, and whether the buffer can serve it. */
#ifndef GMM_OPENCL_OPERAND_H
#define GMM_OPENCL_OPERAND_H

#include "opencl/build.h"

/* op(A), op(B) or C. */
typedef struct gmm_cl_operand {
    char name;
    cl_mem buffer;
    size_t offset, stride, rows, columns;
    bool by_row; /* whether its rows are contiguous */
    bool is_read, is_written;
} gmm_cl_operand;

/* Of a stored row or column. */
static inline size_t gmm_cl_line_length(const gmm_cl_operand *x) { return x->by_row ? x->columns : x->rows; }

/* Passes an operand that is neither read nor written. Any other must not be empty. */
glass_status gmm_cl_check_buffer(const gmm_cl_operand *x, const gmm_cl_target *target);

#endif
