/* Reads x86-64 instructions with Zydis: their text, flow and demands on alignment. */
#include "inspect/decode/x86.h"

#include "inspect/decode/backend.h"

#include <string.h>

typedef struct {
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    uint64_t addresses[X86_GATHER_LANES];
} x86_state;

static void *open_x86(GError **error)
{
    (void)error;
    x86_state *s = g_new0(x86_state, 1);
    ZydisDecoderInit(&s->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&s->formatter, ZYDIS_FORMATTER_STYLE_INTEL);

    static const ZydisFormatterProperty turned_off[] = {
        ZYDIS_FORMATTER_PROP_FORCE_SCALE_ONE, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE,
        ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_FORMATTER_PROP_DISP_PADDING,
        ZYDIS_FORMATTER_PROP_IMM_PADDING};
    for (size_t i = 0; i < G_N_ELEMENTS(turned_off); i++)
        ZydisFormatterSetProperty(&s->formatter, turned_off[i], 0);
    ZydisFormatterSetProperty(&s->formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
    return s;
}

static flow flow_of(const ZydisDecodedInstruction *info)
{
    switch (info->meta.category) {
    case ZYDIS_CATEGORY_UNCOND_BR: return FLOW_JUMP;
    case ZYDIS_CATEGORY_COND_BR: return FLOW_BRANCH;
    case ZYDIS_CATEGORY_CALL: return FLOW_CALL;
    case ZYDIS_CATEGORY_RET: return FLOW_RETURN;
    case ZYDIS_CATEGORY_SYSCALL: return FLOW_SYSTEM_CALL;
    default: return FLOW_NEXT;
    }
}

static bool demands_alignment(const ZydisDecodedInstruction *info)
{
    switch (info->mnemonic) {
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_MOVUPD:
    case ZYDIS_MNEMONIC_MOVDQU:
    case ZYDIS_MNEMONIC_LDDQU:
    case ZYDIS_MNEMONIC_MASKMOVDQU:
    case ZYDIS_MNEMONIC_PCMPESTRI:
    case ZYDIS_MNEMONIC_PCMPESTRM:
    case ZYDIS_MNEMONIC_PCMPISTRI:
    case ZYDIS_MNEMONIC_PCMPISTRM: return false;
    default: break;
    }
    /* Without VEX, every other 16-byte operand must be aligned; with it, only those of the aligned moves. */
    ZydisExceptionClass class = info->meta.exception_class;
    return info->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY || class == ZYDIS_EXCEPTION_CLASS_AVX1 ||
           class == ZYDIS_EXCEPTION_CLASS_E1 || class == ZYDIS_EXCEPTION_CLASS_E1NF;
}

static unsigned alignment_of(const x86_instruction *x)
{
    for (unsigned i = 0; i < x->info.operand_count; i++) {
        const ZydisDecodedOperand *op = &x->operands[i];
        bool is_vector = op->size == 128 || (x->info.avx.vector_length > 128 && op->size > 128);
        if (op->type == ZYDIS_OPERAND_TYPE_MEMORY && is_vector && demands_alignment(&x->info))
            return op->size / 8;
    }
    return 0;
}

/* Zydis spells out the size of most EVEX memory operands, also where a vector register tells it. */
static void drop_evident_size(const x86_instruction *x, char *text)
{
    unsigned bits = x->info.avx.vector_length;
    bool is_evident = x86_index_bytes(x) != 0;
    for (unsigned i = 0; i < x->info.operand_count_visible; i++)
        is_evident |= x->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY && x->operands[i].size == bits &&
                      x->operands[0].size == bits;
    char *end = strstr(text, " ptr ");
    if (!is_evident || !end)
        return;
    char *start = g_strrstr_len(text, end - text, " ") + 1;
    end += strlen(" ptr ");
    memmove(start, end, strlen(end) + 1);
}

static bool read_x86(void *state, instruction *in, const uint8_t *bytes, size_t available)
{
    x86_state *s = state;
    x86_instruction x;
    char text[256];
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&s->decoder, bytes, available, &x.info, x.operands)) ||
        ZYAN_FAILED(ZydisFormatterFormatInstruction(&s->formatter, &x.info, x.operands,
                                                    x.info.operand_count_visible, text, sizeof text, in->pc,
                                                    NULL)))
        return false;

    drop_evident_size(&x, text);
    in->length = x.info.length;
    in->text = g_strdup(text);
    in->mnemonic = ZydisMnemonicGetString(x.info.mnemonic);
    in->flow = flow_of(&x.info);
    in->alignment = alignment_of(&x);
    const ZydisDecodedOperand *first = &x.operands[0];
    if (x.info.operand_count > 0 && first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && first->imm.is_relative)
        in->destination = in->pc + in->length + first->imm.value.u;
    in->operands = g_memdup2(&x, sizeof x);
    return true;
}

static bool effects_of(void *state, const instruction *in, const registers *before, GArray *operands)
{
    x86_state *s = state;
    return x86_effects(in, before, operands, s->addresses);
}

const decoder_backend x86_backend = {open_x86, g_free, read_x86, effects_of};
