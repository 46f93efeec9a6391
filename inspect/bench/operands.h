/* The matrices, in memory shared with every worker: all libraries get the same addresses and the same pages.
 */
#ifndef INSPECT_BENCH_OPERANDS_H
#define INSPECT_BENCH_OPERANDS_H

#include "inspect/base/product.h"
#include "inspect/bench/workload.h"

typedef struct {
    char *memory;
    size_t size;
} arena;

/* Makes room for the largest of an array of workload. Fails beyond half of the machine's memory. */
bool arena_open(arena *self, const GArray *workloads, size_t element_bytes, GError **error);
void arena_close(arena *self);

/* Places C = op(A) * op(B) in the arena, and fills A and B: floats from -1 to 1, integers over the workload's
 * range. */
product operands_place(const arena *room, const workload *work, element_type type);

/* Gives A and B their values again, after a faulty library. */
void operands_fill(const product *call, unsigned range);

/* Fills C with NaN (as integers, -1), so that one library cannot pass on the answer of the one before. */
void operands_spoil_c(const product *call);

#endif
