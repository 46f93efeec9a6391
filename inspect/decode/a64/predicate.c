/* Expands predicates, which have a bit for each byte of a vector, and counters to a bit for each lane. */
#include "inspect/decode/a64/predicate.h"

#include <string.h>

void a64_predicate_lanes(const registers *r, unsigned number, unsigned lane_bytes,
                         uint64_t active[MAX_LANES / 64])
{
    memset(active, 0, MAX_LANES / 8);
    for (unsigned lane = 0, byte = 0; byte < r->vector_bytes; lane++, byte += lane_bytes)
        active[lane / 64] |= (uint64_t)(r->mask[number][byte / 8] >> byte % 8 & 1) << lane % 64;
}

/* The lowest set bit of the four gives the counter's own lane size, and the count lies above it:
 *
 *     bit 15    invert | ... count | 1 0 0    bit 0        counts lanes of 4 bytes
 */
void a64_counter_lanes(const registers *r, unsigned number, unsigned lane_bytes, unsigned vector,
                       uint64_t active[MAX_LANES / 64])
{
    memset(active, 0, MAX_LANES / 8);
    unsigned counter = r->mask[number][0] | (unsigned)r->mask[number][1] << 8;
    if (!(counter & 15))
        return;
    unsigned unit = counter & -counter;
    unsigned field = counter & ((2U << g_bit_storage(4 * r->vector_bytes - 1)) - 1);
    unsigned counted_bytes = (field - unit) / 2;
    bool inverted = counter >> 15;
    for (unsigned lane = 0; lane < r->vector_bytes / lane_bytes; lane++) {
        unsigned byte = vector * r->vector_bytes + lane * lane_bytes;
        bool on = byte % unit == 0 && (byte < counted_bytes) != inverted;
        active[lane / 64] |= (uint64_t)on << lane % 64;
    }
}
