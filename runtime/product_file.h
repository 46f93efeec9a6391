/* The file in which the command hands C = op(A) * op(B) to the product runner: this header, then the three
 * row-major matrices. Both sides are little-endian, and every field has 64 bits. */
#ifndef RUNTIME_PRODUCT_FILE_H
#define RUNTIME_PRODUCT_FILE_H

#include <stdint.h>

typedef struct {
    char type[8];              /* "f32", "f64" or "i32" */
    uint64_t trans_a, trans_b; /* glass_transpose */
    uint64_t m, n, k, lda, ldb, ldc;
    uint64_t a_offset, b_offset, c_offset, file_bytes;
    uint64_t streaming_bits; /* the runner sets it, with C: the vector length that it had, or 0 without SME */
} product_file;

#endif
