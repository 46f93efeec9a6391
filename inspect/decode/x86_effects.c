/* Turns Zydis's operands into rows of lanes, with the addresses that the registers give them. */
#include "inspect/decode/x86.h"

#include <string.h>

enum { RCX = 1 };

typedef struct {
    const instruction *in;
    const x86_instruction *x;
    const registers *before;
    GArray *operands;
    uint64_t *addresses;
    unsigned position;
    bool complete;
} walk;

static const char *register_name(ZydisRegister r)
{
    return g_intern_static_string(ZydisRegisterGetString(r));
}

static void add(walk *w, operand o, uint64_t active)
{
    o.position = w->position;
    o.stride = o.addresses ? 0 : o.lane_bytes;
    o.active[0] = active & x86_low_bits(o.lanes);
    g_array_append_val(w->operands, o);
}

/* From the start of `general`. */
static size_t general_offset(ZydisRegister r)
{
    size_t id = (uint8_t)ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, r));
    return id * sizeof(uint64_t) + (r >= ZYDIS_REGISTER_AH && r <= ZYDIS_REGISTER_BH);
}

static uint64_t general_value(const walk *w, ZydisRegister r)
{
    if (r == ZYDIS_REGISTER_RIP || r == ZYDIS_REGISTER_EIP)
        return w->in->pc + w->in->length;
    uint64_t value = 0;
    if (r != ZYDIS_REGISTER_NONE)
        memcpy(&value, (const uint8_t *)w->before->general + general_offset(r), x86_register_bytes(r));
    return value;
}

static void add_general(walk *w, ZydisRegister r, unsigned use)
{
    unsigned bytes = x86_register_bytes(r);
    operand o = {
        register_name(r), BANK_GENERAL,        use,
        .lanes = 1,       .lane_bytes = bytes, .start = REGISTER_LOCATION(general) + general_offset(r)};
    o.cleared_bytes = use & USE_WRITTEN && bytes == 4 ? 4 : 0;
    add(w, o, 1);
}

static void add_vector(walk *w, ZydisRegister r, unsigned use, unsigned lane_bytes, uint64_t active)
{
    unsigned bytes = x86_register_bytes(r);
    size_t id = (uint8_t)ZydisRegisterGetId(r);
    operand o = {register_name(r),
                 BANK_VECTOR,
                 use,
                 .lanes = bytes / lane_bytes,
                 .lane_bytes = lane_bytes,
                 .start = REGISTER_LOCATION(vector) + id * sizeof w->before->vector[0]};
    if (use & USE_WRITTEN && w->x->info.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
        o.cleared_bytes = X86_VECTOR_BYTES - bytes;
    add(w, o, active);
}

static void add_word(walk *w, ZydisRegister r, bank in_bank, unsigned use, location start)
{
    add(w, (operand){register_name(r), in_bank, use, .lanes = 1, .lane_bytes = 8, .start = start}, 1);
}

static unsigned use_of(const ZydisDecodedOperand *op)
{
    unsigned use = (op->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? USE_READ : 0) |
                   (op->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? USE_WRITTEN : 0);
    /* A register that may keep its value passes it on. */
    if (op->type == ZYDIS_OPERAND_TYPE_REGISTER && op->actions & ZYDIS_OPERAND_ACTION_CONDWRITE)
        use |= USE_READ;
    return use;
}

static void add_register(walk *w, const ZydisDecodedOperand *op)
{
    ZydisRegister r = op->reg.value;
    unsigned use = op == x86_governor(w->x) ? USE_GOVERNING | (use_of(op) & USE_WRITTEN) : use_of(op);
    switch (ZydisRegisterGetClass(r)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64: add_general(w, r, use); break;
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        add_vector(w, r, use, x86_lane_bytes(w->x, op),
                   use & USE_WRITTEN ? x86_lanes_written(w->x, op, w->before) : x86_lanes_read(w->x, op));
        /* Its destination is half of the table, which it reads whatever the mask. */
        if (use & USE_WRITTEN && x86_governor(w->x) && g_str_has_prefix(w->in->mnemonic, "vpermt2"))
            add_vector(w, r, USE_READ, x86_lane_bytes(w->x, op), UINT64_MAX);
        break;
    case ZYDIS_REGCLASS_MASK:
        /* k0 in the place of a write mask stands for no mask. */
        if (op->encoding != ZYDIS_OPERAND_ENCODING_MASK || use & USE_GOVERNING)
            add_word(w, r, BANK_MASK, use,
                     REGISTER_LOCATION(mask) + (r - ZYDIS_REGISTER_K0) * sizeof w->before->mask[0]);
        break;
    case ZYDIS_REGCLASS_FLAGS:
        add_word(w, ZYDIS_REGISTER_RFLAGS, BANK_FLAGS, use, REGISTER_LOCATION(flags));
        break;
    case ZYDIS_REGCLASS_IP: break;
    default: /* x87, MMX, AMX and system registers are not in the register file */
        w->complete &= r == ZYDIS_REGISTER_MXCSR;
    }
}

/* Zydis names the stack slot of a push as [rsp], and a pop's destination by rsp as it was. */
static int64_t stack_adjustment(const x86_instruction *x, const ZydisDecodedOperand *op)
{
    if (op->mem.base != ZYDIS_REGISTER_RSP || !(op->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return 0;
    if (op->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
        return -(op->size / 8);
    return x->info.mnemonic == ZYDIS_MNEMONIC_POP ? op->size / 8 : 0;
}

static uint64_t address_of(const walk *w, const ZydisDecodedOperand *op, uint64_t index)
{
    uint64_t address = general_value(w, op->mem.base) + index * op->mem.scale +
                       (uint64_t)(op->mem.disp.value + stack_adjustment(w->x, op));
    if (op->mem.base != ZYDIS_REGISTER_RSP)
        address &= x86_low_bits(w->x->info.address_width);
    return address + (op->mem.segment == ZYDIS_REGISTER_FS ? w->before->thread_pointer : 0);
}

static void compute_gather_addresses(walk *w, const ZydisDecodedOperand *op, unsigned lanes)
{
    const uint8_t *indexes = w->before->vector[(uint8_t)ZydisRegisterGetId(op->mem.index)];
    size_t bytes = x86_index_bytes(w->x);
    for (unsigned lane = 0; lane < lanes; lane++) {
        int64_t index = 0;
        memcpy(&index, indexes + lane * bytes, bytes);
        w->addresses[lane] = address_of(w, op, (uint64_t)(bytes == 4 ? (int32_t)index : index));
    }
}

static void add_address_registers(walk *w, const ZydisDecodedOperand *op)
{
    /* To lea they are data. */
    unsigned use = op->mem.type == ZYDIS_MEMOP_TYPE_AGEN ? USE_READ : USE_ADDRESS;
    if (op->mem.base != ZYDIS_REGISTER_NONE && ZydisRegisterGetClass(op->mem.base) != ZYDIS_REGCLASS_IP)
        add_general(w, op->mem.base, use);
    if (op->mem.type == ZYDIS_MEMOP_TYPE_VSIB)
        add_vector(w, op->mem.index, use, x86_index_bytes(w->x), x86_low_bits(x86_governed_lanes(w->x)));
    else if (op->mem.index != ZYDIS_REGISTER_NONE)
        add_general(w, op->mem.index, use);
}

static bool only_hints(const x86_instruction *x)
{
    ZydisInstructionCategory category = x->info.meta.category;
    return category == ZYDIS_CATEGORY_PREFETCH || category == ZYDIS_CATEGORY_PREFETCHWT1 ||
           category == ZYDIS_CATEGORY_CLDEMOTE || x->info.meta.isa_set == ZYDIS_ISA_SET_AVX512PF_512;
}

/* A single step runs one iteration of a repeated instruction, or none. */
static bool repeats_no_more(const walk *w)
{
    const ZydisDecodedInstruction *info = &w->x->info;
    return info->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE) &&
           (w->before->general[RCX] & x86_low_bits(info->address_width)) == 0;
}

static void add_memory(walk *w, const ZydisDecodedOperand *op)
{
    bool gathers = op->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
    if ((op->mem.type != ZYDIS_MEMOP_TYPE_MEM && !gathers) || only_hints(w->x))
        return;
    if (op->mem.segment == ZYDIS_REGISTER_GS || op->size == 0 || op->size > X86_VECTOR_BYTES * 8) {
        w->complete = false;
        return;
    }

    operand o = {g_intern_static_string("memory"), BANK_MEMORY, use_of(op),
                 .lane_bytes = x86_lane_bytes(w->x, op)};
    if (gathers) {
        o.lanes = x86_governed_lanes(w->x);
        o.addresses = w->addresses;
        compute_gather_addresses(w, op, o.lanes);
    } else {
        o.lanes = op->size / 8 / o.lane_bytes;
        o.start = address_of(w, op, general_value(w, op->mem.index));
    }
    add(w, o, repeats_no_more(w) ? 0 : x86_lanes_accessed(w->x, o.lanes, w->before));
}

/* vzeroupper writes no lane of an xmm register, but clears all above it. */
static void add_zeroed_vectors(walk *w, bool wholly)
{
    for (uint8_t id = 0; id < 16; id++)
        add_vector(w, ZydisRegisterEncode(wholly ? ZYDIS_REGCLASS_YMM : ZYDIS_REGCLASS_XMM, id), USE_WRITTEN,
                   4, wholly ? UINT64_MAX : 0);
}

static bool has_unlisted_effects(const x86_instruction *x)
{
    switch (x->info.mnemonic) {
    case ZYDIS_MNEMONIC_SYSCALL:
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_ENTER:
    case ZYDIS_MNEMONIC_CLZERO: return true;
    case ZYDIS_MNEMONIC_BT: /* the bit's number may lead outside the operand */
    case ZYDIS_MNEMONIC_BTC:
    case ZYDIS_MNEMONIC_BTR:
    case ZYDIS_MNEMONIC_BTS:
        return x->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
               x->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER;
    default: return false;
    }
}

bool x86_effects(const instruction *in, const registers *before, GArray *operands, uint64_t *addresses)
{
    const x86_instruction *x = in->operands;
    walk w = {in, x, before, operands, addresses, .complete = !has_unlisted_effects(x)};
    ZydisMnemonic mnemonic = x->info.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_NOP)
        return true;
    if (mnemonic == ZYDIS_MNEMONIC_VZEROUPPER || mnemonic == ZYDIS_MNEMONIC_VZEROALL)
        add_zeroed_vectors(&w, mnemonic == ZYDIS_MNEMONIC_VZEROALL);

    for (unsigned i = 0; i < x->info.operand_count; i++) {
        const ZydisDecodedOperand *op = &x->operands[i];
        /* A write mask is printed as part of the destination. */
        w.position += i > 0 && op->encoding != ZYDIS_OPERAND_ENCODING_MASK;
        if (op->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            add_register(&w, op);
        } else if (op->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            add_memory(&w, op);
            add_address_registers(&w, op);
        }
    }
    return w.complete;
}
