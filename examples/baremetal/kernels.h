/* The example's kernels. Each sets C = A * B, row-major, where A is M x K and B is K x N. */
#ifndef KERNELS_H
#define KERNELS_H

#include <stdint.h>

/* Scratch holds this many floats for each k: two vectors of the greatest length, 2048 bits. */
enum { SCRATCH_ROWS = 128 };

typedef void sme_kernel(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B, float *scratch,
                        float *C);

void matmul_plain(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B, float *C);
sme_kernel matmul_one_tile, matmul_four_tiles;

#endif
