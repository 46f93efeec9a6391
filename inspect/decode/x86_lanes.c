/* Which lanes of its operands an x86 instruction uses, given its mask. */
#include "inspect/decode/x86.h"

#include <string.h>

static bool is_evex(const x86_instruction *x) { return x->info.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX; }

unsigned x86_index_bytes(const x86_instruction *x)
{
    ZydisInstructionCategory category = x->info.meta.category;
    if (category != ZYDIS_CATEGORY_GATHER && category != ZYDIS_CATEGORY_AVX2GATHER &&
        category != ZYDIS_CATEGORY_SCATTER)
        return 0;
    return x->info.opcode & 1 ? 8 : 4;
}

/* The lane width of a move that is masked by a vector's sign bits; else 0. */
static unsigned masked_move_bytes(const x86_instruction *x)
{
    switch (x->info.mnemonic) {
    case ZYDIS_MNEMONIC_MASKMOVDQU:
    case ZYDIS_MNEMONIC_VMASKMOVDQU: return 1;
    case ZYDIS_MNEMONIC_VMASKMOVPS:
    case ZYDIS_MNEMONIC_VPMASKMOVD: return 4;
    case ZYDIS_MNEMONIC_VMASKMOVPD:
    case ZYDIS_MNEMONIC_VPMASKMOVQ: return 8;
    default: return 0;
    }
}

unsigned x86_lane_bytes(const x86_instruction *x, const ZydisDecodedOperand *op)
{
    if (x86_index_bytes(x))
        return (is_evex(x) ? x->info.raw.evex.W : x->info.raw.vex.W) ? 8 : 4;
    if (masked_move_bytes(x))
        return masked_move_bytes(x);
    unsigned bytes = op->element_size / 8;
    if (bytes >= 1 && bytes <= 8)
        return bytes;
    /* Bitwise operations and structures have no lanes of their own. */
    return op->size % 32 == 0 ? 4 : 1;
}

const ZydisDecodedOperand *x86_governor(const x86_instruction *x)
{
    if (is_evex(x))
        return x->info.raw.evex.aaa ? &x->operands[1] : NULL;
    if (x86_index_bytes(x))
        return &x->operands[2];
    return masked_move_bytes(x) ? &x->operands[1] : NULL;
}

static bool is_scalar(const x86_instruction *x)
{
    return g_str_has_suffix(ZydisISASetGetString(x->info.meta.isa_set), "_SCALAR");
}

unsigned x86_governed_lanes(const x86_instruction *x)
{
    if (is_scalar(x))
        return 1;
    const ZydisDecodedOperand *result = &x->operands[0], *source = &x->operands[2];
    unsigned vector_bytes = MAX(x->info.avx.vector_length / 8, 16);
    if (x86_index_bytes(x) || masked_move_bytes(x))
        return vector_bytes / MAX(x86_index_bytes(x), x86_lane_bytes(x, result));
    if (result->type == ZYDIS_OPERAND_TYPE_REGISTER &&
        ZydisRegisterGetClass(result->reg.value) == ZYDIS_REGCLASS_MASK)
        return vector_bytes / x86_lane_bytes(x, source);
    /* Where lanes change width, the wider ones fill the vector. */
    if (x->info.meta.category == ZYDIS_CATEGORY_CONVERT || x->info.meta.category == ZYDIS_CATEGORY_DATAXFER)
        return vector_bytes / MAX(x86_lane_bytes(x, result), x86_lane_bytes(x, source));
    return result->size / 8 / x86_lane_bytes(x, result);
}

static uint64_t lanes_switched_on(const x86_instruction *x, const registers *before)
{
    const ZydisDecodedOperand *governor = x86_governor(x);
    unsigned id = (uint8_t)ZydisRegisterGetId(governor->reg.value), lanes = x86_governed_lanes(x);
    uint64_t on = 0;
    if (is_evex(x)) {
        memcpy(&on, before->mask[id], sizeof on);
        return on & x86_low_bits(lanes);
    }
    unsigned bytes = x86_lane_bytes(x, governor);
    for (unsigned lane = 0; lane < lanes; lane++)
        on |= (uint64_t)(before->vector[id][(lane + 1) * bytes - 1] >> 7) << lane;
    return on;
}

static uint64_t packed_together(uint64_t on) { return x86_low_bits((unsigned)__builtin_popcountll(on)); }

/* Zydis gives the size of the part of a register that is used, but not its place. It starts at byte 0 but
 * for these. */
static unsigned part_offset(const x86_instruction *x, const ZydisDecodedOperand *op)
{
    const ZydisDecodedOperand *last = &x->operands[x->info.operand_count_visible - 1];
    bool is_result = op == &x->operands[0];
    switch (x->info.mnemonic) {
    case ZYDIS_MNEMONIC_MOVHPS:
    case ZYDIS_MNEMONIC_MOVHPD: return 8;
    case ZYDIS_MNEMONIC_MOVLHPS: return is_result ? 8 : 0;
    case ZYDIS_MNEMONIC_MOVHLPS:
    case ZYDIS_MNEMONIC_VMOVHLPS:
    case ZYDIS_MNEMONIC_UNPCKHPS:
    case ZYDIS_MNEMONIC_UNPCKHPD:
    case ZYDIS_MNEMONIC_PUNPCKHBW:
    case ZYDIS_MNEMONIC_PUNPCKHWD:
    case ZYDIS_MNEMONIC_PUNPCKHDQ:
    case ZYDIS_MNEMONIC_PUNPCKHQDQ: return is_result ? 0 : 8;
    case ZYDIS_MNEMONIC_VMOVHPS:
    case ZYDIS_MNEMONIC_VMOVHPD: return op == last ? 8 : 0;
    default: return 0;
    }
}

static uint64_t part_used(const x86_instruction *x, const ZydisDecodedOperand *op)
{
    unsigned bytes = op->size / 8, lane_bytes = x86_lane_bytes(x, op);
    /* Of a wider register Zydis may give too small a size, as for vextractf128. */
    if (bytes >= 16 || ZydisRegisterGetClass(op->reg.value) != ZYDIS_REGCLASS_XMM)
        return UINT64_MAX;
    return x86_low_bits(bytes / lane_bytes) << part_offset(x, op) / lane_bytes;
}

uint64_t x86_lanes_read(const x86_instruction *x, const ZydisDecodedOperand *vector)
{
    return part_used(x, vector);
}

uint64_t x86_lanes_written(const x86_instruction *x, const ZydisDecodedOperand *vector,
                           const registers *before)
{
    if (x->info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY)
        return part_used(x, vector);
    bool merges = x86_index_bytes(x) || x->info.avx.mask.mode == ZYDIS_MASK_MODE_MERGING;
    if (!merges || vector != &x->operands[0])
        return UINT64_MAX;

    uint64_t on = lanes_switched_on(x, before);
    if (x->info.meta.category == ZYDIS_CATEGORY_COMPRESS)
        on = packed_together(on);
    return on | ~x86_low_bits(x86_governed_lanes(x));
}

/* Shuffles and the like read all of their memory operand, whatever the mask. */
static bool mask_spares_memory(const x86_instruction *x)
{
    switch (x->info.meta.exception_class) {
    case ZYDIS_EXCEPTION_CLASS_E1NF:
    case ZYDIS_EXCEPTION_CLASS_E2NF:
    case ZYDIS_EXCEPTION_CLASS_E3NF:
    case ZYDIS_EXCEPTION_CLASS_E4NF:
    case ZYDIS_EXCEPTION_CLASS_E5NF:
    case ZYDIS_EXCEPTION_CLASS_E6NF:
    case ZYDIS_EXCEPTION_CLASS_E9NF:
    case ZYDIS_EXCEPTION_CLASS_E10NF:
    case ZYDIS_EXCEPTION_CLASS_E11NF: return x->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
    default: return x->info.mnemonic != ZYDIS_MNEMONIC_VDBPSADBW; /* which Zydis misfiles */
    }
}

uint64_t x86_lanes_accessed(const x86_instruction *x, unsigned memory_lanes, const registers *before)
{
    if (!x86_governor(x) || !mask_spares_memory(x))
        return UINT64_MAX;
    uint64_t on = lanes_switched_on(x, before);
    if (x->info.meta.category == ZYDIS_CATEGORY_COMPRESS || x->info.meta.category == ZYDIS_CATEGORY_EXPAND)
        return packed_together(on);

    /* A broadcast feeds several lanes from one of memory, and a dot product one lane from several. */
    unsigned governed = x86_governed_lanes(x);
    bool broadcasts = x->info.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID;
    unsigned lanes_per_bit = broadcasts ? 1 : MAX(memory_lanes / governed, 1);
    uint64_t accessed = 0;
    for (unsigned lane = 0; lane < governed; lane++)
        if (on >> lane & 1)
            accessed |= x86_low_bits(lanes_per_bit) << lane * lanes_per_bit % memory_lanes;
    return accessed;
}
