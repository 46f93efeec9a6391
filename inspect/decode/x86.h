/* What the parts of the x86 decoder share. */
#ifndef INSPECT_DECODE_X86_H
#define INSPECT_DECODE_X86_H

#include "inspect/decode/decode.h"

#include <Zydis/Zydis.h>

enum { X86_VECTOR_BYTES = 64, X86_GATHER_LANES = 16 };

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} x86_instruction;

static inline uint64_t x86_low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline unsigned x86_register_bytes(ZydisRegister r)
{
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, r) / 8;
}

/* `addresses` has room for a gather's. Returns whether the operands are all that the instruction does. */
bool x86_effects(const instruction *in, const registers *before, GArray *operands, uint64_t *addresses);

/* Of a vector register or of memory. */
unsigned x86_lane_bytes(const x86_instruction *x, const ZydisDecodedOperand *op);
/* The register that switches lanes off, or null. */
const ZydisDecodedOperand *x86_governor(const x86_instruction *x);
/* How many lanes it switches. */
unsigned x86_governed_lanes(const x86_instruction *x);
/* The width of an index of a gather or scatter; 0 for other instructions. */
unsigned x86_index_bytes(const x86_instruction *x);

/* These three give a bit for each lane; bits past the operand's last lane mean nothing. */
uint64_t x86_lanes_read(const x86_instruction *x, const ZydisDecodedOperand *vector);
uint64_t x86_lanes_written(const x86_instruction *x, const ZydisDecodedOperand *vector,
                           const registers *before);
uint64_t x86_lanes_accessed(const x86_instruction *x, unsigned memory_lanes, const registers *before);

#endif
