/* Describes a kernel and one call of it, as every report about a kernel does. */
#ifndef INSPECT_REPORT_KERNEL_H
#define INSPECT_REPORT_KERNEL_H

#include "inspect/report/text.h"
#include "inspect/subject/stage.h"

/* "mm.c: mm(M, N, K, A, B, C), f32, row-major, C = A*B, AVX-512", with no newline. */
void kernel_print(FILE *stream, const subject *s);
json_t *kernel_json(const subject *s);

/* "2x3x4 with 256-bit vectors, lda = 7, beta = 2": the shape, and what else is not plain. */
char *trial_describe(const subject *s, const trial *t);
/* An object with "shape", "vl", "padding", "alpha" and "beta". */
json_t *trial_json(const subject *s, const trial *t);

#endif
