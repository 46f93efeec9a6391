/* All that follows from an A64 instruction's text alone: what is read and written, and in which lanes. */
#ifndef INSPECT_DECODE_A64_MEANING_H
#define INSPECT_DECODE_A64_MEANING_H

#include "inspect/decode/a64/mnemonics.h"
#include "inspect/decode/a64/syntax.h"
#include "inspect/decode/decode.h"

/* How the instruction sees one operand of its text. */
typedef struct {
    unsigned use;
    unsigned offset, lane_bytes, stride; /* in bytes, within the register */
    unsigned lanes;                      /* 0: as many as the vector holds */

    /* The positions of the predicates over its lanes, and over a tile's rows; 0 for none. */
    unsigned gate, row_gate;
    unsigned gate_bytes; /* the lane size at which they are read */
    bool inverted;
} a64_role;

typedef struct {
    unsigned use;        /* 0 if memory is not touched */
    unsigned position;   /* of the address */
    unsigned first, end; /* the positions of the registers that memory's lanes line up with */
    unsigned lane_bytes; /* 0: the same as those registers' */
    bool interleaved;    /* ld2, st3: one lane of each register in turn */
    bool broadcast;      /* ld1r */
    unsigned period;     /* ld1rq: this many bytes, over and over */
} a64_transfer;

typedef enum {
    A64_ORDINARY,
    A64_ZEROES_BLOCK,  /* dc zva */
    A64_ZEROES_SOURCE, /* movaz */
    A64_STARTS_MODE,
    A64_STOPS_MODE,
    A64_SETS_MODE /* msr svcr, x0 */
} a64_special;

typedef struct {
    a64_statement statement;
    unsigned traits;
    bool complete;
    flow flow;
    a64_role roles[A64_MAX_OPERANDS];
    a64_transfer transfer;
    a64_special special;
} a64_meaning;

/* Text that cannot be parsed, or has an unknown mnemonic, gives a meaning that is not complete. */
void a64_interpret(const char *text, a64_meaning *out);

/* Where the last operand points: for a direct branch or a literal load. 0 if it is no such operand. */
uint64_t a64_target(const a64_meaning *m, uint64_t pc);

#endif
