/* The tables that describe A64 instructions, and the language that their rows are written in. */
#ifndef INSPECT_EXPLAIN_DESCRIBE_A64_H
#define INSPECT_EXPLAIN_DESCRIBE_A64_H

#include "inspect/decode/a64/meaning.h"
#include "inspect/explain/describe.h"

/* A statement less its governing predicates and its final shift or extension, so that one row serves NEON and
 * SVE, predicated or not. */
typedef struct {
    const char *mnemonic;
    const a64_operand *operands[A64_MAX_OPERANDS]; /* those past `count` are blank, not null */
    unsigned count;
    const a64_operand *gate, *column_gate; /* or null; a tile has both */
    const char *modifier;                  /* "lsl #2" or "sxtw" after a register; else null */
    unsigned shift;                        /* of the last immediate: #1, lsl #12 */
    double real;                           /* the last immediate, with its fraction */
    unsigned vector_bytes;                 /* 0 if it is not known */
    const a64_transfer *transfer;
    flags_origin flags;
} a64_form;

/* The first row whose pattern matches all of "mnemonic operands" describes it. An operand is one letter:
 *
 *   r  x0, w0      v  v0.4s         z  z0.s          p  p0         t  za0.s            m  [x0, #8]    g  [x0,
 * z0.s] s  s0, q0      V  several       Z  several       P  several    h  za0h.s[w12, 0]   i  #8, a target 0
 * xzr, #0     e  v0.s[1]       x  z0.s[1]       n  pn8        a  za.s[w8, 0]      w  a word      T  zt0
 *
 * "mnemonic:variant operands" is tried first. The variant is a system instruction's word, `za` for all of ZA,
 * or `same` where a register cancels itself or an outer product does not widen.
 *
 * One <a|b|c> in the pattern chooses from each {first|second|third} in the text and the detail. There, % and
 * a letter stand for a phrase of a64_phrases.c, about the operand whose digit follows, or else the last. */
typedef struct {
    const char *pattern;
    operation operation;
    const char *text, *detail;
} a64_row;

/* Each ends with a null pattern. */
extern const a64_row a64_memory_rows[], a64_sme_rows[], a64_lane_rows[], a64_arithmetic_rows[],
    a64_control_rows[];

/* Appends the template, with its phrases filled in and alternative `choice` taken. */
void a64_expand(GString *out, const char *template, const a64_form *f, unsigned choice);
/* Appends "4 32-bit floats" for the operand's lanes, in one of the styles that expand_phrase() lists. */
void a64_phrase_elements(GString *out, const a64_form *f, const a64_operand *o, unsigned bytes, char style);
/* Appends the data that a load or store moves, or its address. */
void a64_phrase_data(GString *out, const a64_form *f);
void a64_phrase_address(GString *out, const a64_form *f);

/* "not equal" for ne. */
const char *a64_condition(const char *code, flags_origin flags);

bool a64_is_float(const a64_form *f);

/* Null unless the text alone says where each lane of the result comes from. */
char *a64_diagram(const a64_form *f);

#endif
