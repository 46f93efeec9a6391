/* The lanes and addresses of one execution of an A64 instruction. */
#ifndef INSPECT_DECODE_A64_RESOLVE_H
#define INSPECT_DECODE_A64_RESOLVE_H

#include "inspect/decode/a64/meaning.h"

/* Kept between calls. Starts as zeros. */
typedef struct {
    uint64_t addresses[MAX_LANES];
    const char *slice_names[3][5][MAX_VECTOR_BYTES]; /* by direction, lane size and row of ZA */
} a64_scratch;

/* Appends to an array of `operand`, and returns whether that is all that the instruction does.
 *
 * Memory has one operand for each register loaded or stored, in the same order and with the same lanes. xzr
 * is an operand without lanes, which keeps that order. Under p0/m a result is read and written, and only the
 * lanes that change are active; under p0/z all are written, so all are active. */
bool a64_resolve(const a64_meaning *m, uint64_t pc, const registers *before, a64_scratch *scratch,
                 GArray *operands);

#endif
