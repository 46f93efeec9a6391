/* What a mnemonic suggests about how lanes are paired. The values must bear it out. */
#ifndef INSPECT_LABEL_FOLLOW_FORM_H
#define INSPECT_LABEL_FOLLOW_FORM_H

#include "inspect/decode/decode.h"

typedef enum {
    FORM_OTHER,
    FORM_MOVE,    /* each lane comes from the same place in a source */
    FORM_CLEAR,   /* exclusive or and the like, whose zeros are no copies */
    FORM_SHUFFLE, /* only rearranges lanes, in a way that the values must show */
    FORM_REVERSE, /* within each `variant` bytes, or if that is 0 the whole vector */
    FORM_TABLE,   /* by the indexes in its last source */
    FORM_ZIP,     /* these three take the half that `variant` says */
    FORM_UNZIP,
    FORM_TRANSPOSE,
    FORM_EXTRACT, /* from byte `variant` of two joined vectors */
    FORM_CONVERT,
    /* From here on they compute. */
    FORM_NEGATE,   /* of source number `variant` */
    FORM_MULTIPLE, /* by the immediate `variant` */
    FORM_ADD,
    FORM_MULTIPLY,
    FORM_MULTIPLY_ADD, /* `variant` says which of the three sources is added */
    FORM_OUTER_PRODUCT,
    FORM_PAIRWISE,
    FORM_TREE_SUM,
    FORM_ORDERED_SUM,
    FORM_DOT /* `variant` is dpps's immediate */
} form_kind;

typedef struct {
    form_kind kind;
    unsigned variant;
    bool is_float;
    bool is_scalar;  /* an x86 instruction that computes lane 0 and passes the others on */
    bool broadcasts; /* a short source is repeated */
    bool zeroes;     /* under AVX-512's {z} */
    bool negates[2]; /* the product or first source; the addend or second source */
} form;

form form_of(const instruction *in);

#endif
