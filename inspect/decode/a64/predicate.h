/* Which lanes a predicate, or a predicate-as-counter, switches on. */
#ifndef INSPECT_DECODE_A64_PREDICATE_H
#define INSPECT_DECODE_A64_PREDICATE_H

#include "inspect/decode/decode.h"

/* Sets bit i of `active` if lane i is on. */
void a64_predicate_lanes(const registers *r, unsigned number, unsigned lane_bytes,
                         uint64_t active[MAX_LANES / 64]);
/* A counter spans up to four vectors; `vector` says which of them. */
void a64_counter_lanes(const registers *r, unsigned number, unsigned lane_bytes, unsigned vector,
                       uint64_t active[MAX_LANES / 64]);

#endif
