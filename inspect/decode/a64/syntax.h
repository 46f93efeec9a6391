/* An A64 instruction's text, taken apart. Accepts LLVM's, GNU's and Tarmac's spelling, in either case. */
#ifndef INSPECT_DECODE_A64_SYNTAX_H
#define INSPECT_DECODE_A64_SYNTAX_H

#include "inspect/base/error.h"

#include <stdint.h>

typedef enum {
    A64_NO_REGISTER,
    A64_GENERAL,   /* x0, w0, sp */
    A64_ZERO,      /* xzr, wzr */
    A64_NEON,      /* v0.4s, s0, q0 */
    A64_Z,         /* z0.s */
    A64_PREDICATE, /* p0 */
    A64_COUNTER,   /* pn8 */
    A64_TILE,      /* za0.s */
    A64_ROW,       /* za0h.s */
    A64_COLUMN,    /* za0v.s */
    A64_ARRAY,     /* za, za.s */
    A64_ZT0
} a64_register_kind;

typedef struct {
    const char *name; /* interned, in lower case */
    a64_register_kind kind;
    uint8_t number;
    uint8_t lane_bytes; /* 0 if the name gives none */
    uint8_t lanes;      /* likewise */
} a64_register;

/* [base, index, extension #shift] or [base, #offset, mul vl]. Either register may be a vector. */
typedef struct {
    a64_register base, index;
    int64_t offset;
    unsigned shift;
    enum { A64_WHOLE, A64_UXTW, A64_SXTW } extension;
    bool in_vectors;  /* mul vl */
    bool symbolic;    /* the offset is a symbol's, so unknown */
    bool writes_back; /* before or after the access; a post-index amount is the next operand */
} a64_address;

/* What follows a register or list in brackets: [3], [w12, 1] or [w8, 0:1, vgx4]. */
typedef struct {
    bool present;
    a64_register selector;
    unsigned first, span, groups;
} a64_subscript;

typedef enum {
    A64_REGISTERS,
    A64_ADDRESS,
    A64_IMMEDIATE, /* also a distance from the pc; of a real number, only the whole part */
    A64_TARGET,    /* an absolute address, as objdump shows it: 4005d0 <f+0x10> */
    A64_WORD       /* a shift, condition, pattern, label or system register */
} a64_operand_kind;

enum { A64_MAX_MEMBERS = 8, A64_MAX_OPERANDS = 6 };

typedef struct {
    a64_operand_kind kind;
    union {
        struct {
            a64_register members[A64_MAX_MEMBERS];
            unsigned count;
            a64_subscript subscript;
            char qualifier; /* 'm' for p0/m, 'z' for p0/z, else 0 */
        };
        a64_address address;
        int64_t value;
        const char *word; /* interned, in lower case */
    };
} a64_operand;

typedef struct {
    const char *mnemonic; /* interned, in lower case */
    unsigned count;
    a64_operand operands[A64_MAX_OPERANDS];
} a64_statement;

/* The text starts at the mnemonic, and may end in a comment. The mnemonic is set even on failure. */
bool a64_parse(const char *text, a64_statement *out, GError **error);

/* The kind of the operand's first register; A64_NO_REGISTER also past the last operand. */
a64_register_kind a64_kind_at(const a64_statement *s, unsigned position);
/* The word at that position, or "". */
const char *a64_word_at(const a64_statement *s, unsigned position);

/* 4 for 's'; 0 if it is none of "bhsdq". */
unsigned a64_letter_bytes(char letter);

#endif
