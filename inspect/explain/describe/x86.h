/* The tables that describe x86 instructions, and what their readers share. */
#ifndef INSPECT_EXPLAIN_DESCRIBE_X86_H
#define INSPECT_EXPLAIN_DESCRIBE_X86_H

#include "inspect/decode/x86.h"
#include "inspect/explain/describe.h"

typedef struct {
    char kind; /* f float, b bfloat16, i integer, s signed, u unsigned; 0 if the bits have no type */
    unsigned bytes;
} x86_element;

/* An instruction as the tables see it, the same for SSE, VEX and EVEX. */
typedef struct {
    const x86_instruction *x;
    /* Less the mask and a vector instruction's immediate. */
    const ZydisDecodedOperand *operands[ZYDIS_MAX_OPERAND_COUNT_VISIBLE];
    unsigned operand_count;
    /* The first operand and the last two. With only two operands, as in SSE, `a` is `d`. */
    const ZydisDecodedOperand *d, *a, *b;
    const ZydisDecodedOperand *mask;
    bool has_immediate, broadcasts;
    unsigned immediate, vector_bytes;

    /* From the name and the rule. */
    x86_element from, to;
    bool is_scalar;
    unsigned lanes;
    const char *order;     /* of an FMA's operands, "231" */
    const char *condition; /* in words */
} x86_form;

/* Where the lanes of a result come from, before any mask. */
typedef struct {
    lane_source lanes[X86_VECTOR_BYTES];
    unsigned count, lane_bytes;
    char picks[160]; /* the immediate, in words */
} x86_lane_map;

typedef enum {
    WHEN_ALWAYS,
    WHEN_IMMEDIATE,  /* it has one */
    WHEN_SAME,       /* `a` and `b` are one register */
    WHEN_LOADS,      /* `b` is memory */
    WHEN_STORES,     /* `d` is memory */
    WHEN_ZERO,       /* the immediate is 0, and `d` a register */
    WHEN_ONES,       /* its low byte is 255 */
    WHEN_CONSTANT,   /* `b` is an immediate, and `d` a register */
    WHEN_TO_MASK,    /* `d` is a mask register */
    WHEN_TO_GENERAL, /* `d` is a general register */
    WHEN_REGISTERS,  /* no operand is memory */
    WHEN_SSE,        /* it has no VEX or EVEX prefix */
    WHEN_128_BITS,
    WHEN_ONE_OPERAND,
    WHEN_REPEATED
} x86_when;

/* The first rule that fits is taken. A table ends with a rule that has no names. */
typedef struct {
    /* Zydis's mnemonics, less a vector instruction's `v`, with spaces between. In them,
     *   $ is ps pd ph ss sd sh     # is b w d q     % is 8 16 32 64     ~ is 132 213 231     @ is a condition
     * The first three give the element; where a name has two, they are the source's and the result's. */
    const char *names;
    operation operation;
    const char *text; /* x86_text.c lists the {placeholders} */
    x86_when when;
    /* What the name leaves open: "u" (unsigned), "f32", "s16>s32" (source and result), "1i32" (one lane),
     * "f>s0" (as wide as `d`). */
    const char *type;
    const char *detail; /* with placeholders too */
    void (*map)(const x86_form *f, x86_lane_map *m);
} x86_rule;

extern const x86_rule x86_general_rules[], x86_move_rules[], x86_shuffle_rules[], x86_arithmetic_rules[],
    x86_mask_rules[];

/* Null if there is none. Completes `f`. */
const x86_rule *x86_find_rule(x86_form *f);

/* A register's name, or "memory". */
const char *x86_operand_name(const ZydisDecodedOperand *op);
void x86_fill_in(GString *out, const char *text, const x86_form *f, const x86_lane_map *m);
/* The formula of which `table` is the truth table. */
void x86_append_logic(GString *out, unsigned table, const char *const names[3]);

static inline bool x86_is_memory(const ZydisDecodedOperand *op)
{
    return op && op->type == ZYDIS_OPERAND_TYPE_MEMORY;
}

static inline ZydisRegisterClass x86_class(const ZydisDecodedOperand *op)
{
    return op && op->type == ZYDIS_OPERAND_TYPE_REGISTER ? ZydisRegisterGetClass(op->reg.value)
                                                         : ZYDIS_REGCLASS_INVALID;
}

static inline bool x86_is_vector(const ZydisDecodedOperand *op)
{
    ZydisRegisterClass class = x86_class(op);
    return class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM;
}

#endif
