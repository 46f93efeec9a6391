/* What an instruction does, in words, from tables. Nothing here depends on a run. */
#ifndef INSPECT_EXPLAIN_DESCRIBE_H
#define INSPECT_EXPLAIN_DESCRIBE_H

#include "inspect/decode/decode.h"

/* Whether it also touches memory is a matter of its operands: `vaddps zmm0, zmm0, [rax]` is an addition. */
typedef enum {
    OPERATION_UNKNOWN,
    OPERATION_LOAD,
    OPERATION_STORE,
    OPERATION_GATHER,
    OPERATION_SCATTER,
    OPERATION_BROADCAST, /* from a register or from memory */
    OPERATION_MOVE,
    OPERATION_CONSTANT, /* other than zero; also a series, or the vector length */
    OPERATION_ZERO,     /* also by idiom: `vpxor a, a, a` */
    OPERATION_SHUFFLE,  /* lanes change places, or are chosen from two sources */
    OPERATION_INSERT,
    OPERATION_EXTRACT,
    OPERATION_CONVERT, /* also widening and narrowing */
    OPERATION_ADD,     /* also subtraction, negation, and computing an address */
    OPERATION_MULTIPLY,
    OPERATION_WIDE_MULTIPLY, /* the result is wider than the factors: pmuludq, umull */
    OPERATION_MULTIPLY_ADD,
    OPERATION_OUTER_PRODUCT,
    OPERATION_REDUCE, /* lanes of one vector are added together: haddps, faddp, faddv */
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_ARITHMETIC, /* any other: logic, division, minimum, a conditional choice */
    OPERATION_COMPARE,    /* sets the flags alone */
    OPERATION_MASK,       /* makes or changes a mask or predicate */
    OPERATION_TO_ZA,      /* from vectors; a load into ZA is a load */
    OPERATION_FROM_ZA,
    OPERATION_MODE, /* smstart, smstop */
    OPERATION_BRANCH,
    OPERATION_CALL, /* also a return */
    OPERATION_PREFETCH,
    OPERATION_UPKEEP /* nop, vzeroupper, barriers, system registers */
} operation;

typedef struct {
    operation operation;
    /* One short clause with the element size and count, and any immediate decoded: "add 8 64-bit integers".
     * Null if no table has the instruction. */
    char *text;
    unsigned element_bytes; /* of the result; 0 where there is none */
    bool is_vector, is_float;
    char *detail;  /* a few sentences for --line, on what people find surprising; may be null */
    char *diagram; /* lines that show where each lane of a shuffle comes from; else null */
} description;

void description_clear(description *d);

/* `vector_bytes` is the SVE or streaming length, or 0 if it is not known. */
description describe(const instruction *in, unsigned vector_bytes);
description describe_x86(const instruction *in);
description describe_a64(const instruction *in, unsigned vector_bytes);

/* An A64 condition's meaning depends on what set the flags: b.mi is "negative", "less" or "first lane on". */
typedef enum { FLAGS_OF_INTEGERS, FLAGS_OF_FLOATS, FLAGS_OF_PREDICATE } flags_origin;
description describe_a64_after(const instruction *in, unsigned vector_bytes, flags_origin flags);

/* Where a lane of a shuffle's result comes from. A null register means that it is set to zero. */
typedef struct {
    const char *from;
    unsigned lane;
} lane_source;

char *lane_diagram(const char *destination, const lane_source *lanes, unsigned count, unsigned lane_bytes);

#endif
