/* Which registers and addresses an instruction reads and writes. What it computes is not known here. */
#ifndef INSPECT_DECODE_DECODE_H
#define INSPECT_DECODE_DECODE_H

#include "inspect/base/error.h"
#include "inspect/event/registers.h"

typedef enum { FLOW_NEXT, FLOW_JUMP, FLOW_BRANCH, FLOW_CALL, FLOW_RETURN, FLOW_SYSTEM_CALL } flow;

/* What does not depend on the registers' values. */
typedef struct {
    isa isa;
    uint64_t pc;
    uint8_t bytes[15], length;
    const char *text, *mnemonic; /* "vpgatherqd ymm0 {k2}, [zmm14]" */
    flow flow;
    uint64_t destination; /* of a direct jump, branch or call; else 0 */
    unsigned alignment;   /* that its memory operand must have, in bytes; else 0 */
    const void *operands; /* the decoder's own */
} instruction;

typedef enum { BANK_GENERAL, BANK_VECTOR, BANK_MASK, BANK_ZA, BANK_ZT0, BANK_FLAGS, BANK_MEMORY } bank;

typedef enum {
    USE_READ = 1,
    USE_WRITTEN = 2,
    USE_ADDRESS = 4,  /* read only to form an address, or to choose a ZA slice */
    USE_GOVERNING = 8 /* the mask or predicate that switches lanes off */
} operand_use;

enum { MAX_LANES = MAX_VECTOR_BYTES };

/* A row of lanes: a register, a ZA slice, or a vector's worth of memory. A tile is its horizontal slices, and
 * a register list its members, each an operand. A register's `lanes` cover the part that its name stands for.
 */
typedef struct {
    const char *name; /* interned: "ymm0", "z3.s", "za0h.s[3]", "memory" */
    bank bank;
    unsigned use;
    unsigned position; /* in the instruction's text, from 0; shared by the members of a tile or list */
    unsigned lanes, lane_bytes;
    location start;
    int64_t stride;                  /* bytes from one lane to the next */
    const uint64_t *addresses;       /* of a gather or scatter, in place of those two; else null */
    uint64_t active[MAX_LANES / 64]; /* an inactive lane of memory is not touched */
    unsigned cleared_bytes;          /* past the last lane, that a write sets to zero */
} operand;

static inline bool operand_active(const operand *o, unsigned lane)
{
    return o->active[lane / 64] >> lane % 64 & 1;
}

static inline location operand_location(const operand *o, unsigned lane)
{
    return o->addresses ? o->addresses[lane] : o->start + (uint64_t)(lane * o->stride);
}

typedef struct {
    const operand *operands;
    size_t count;
    bool complete; /* false if the instruction has effects that the decoder does not know */
} effects;

typedef struct decoder decoder;

decoder *decoder_new(isa which, GError **error);
void decoder_free(decoder *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(decoder, decoder_free)

/* Null if the bytes are no instruction. Cached by address and bytes; lives as long as the decoder. */
const instruction *decoder_read(decoder *d, uint64_t pc, const uint8_t *bytes, size_t available);
/* Looks only at general registers, masks, the mode, and a vector that holds indexes or serves as a mask.
 * Valid until the next call. */
effects decoder_effects(decoder *d, const instruction *in, const registers *before);

#endif
