/* What a parameter's name suggests. Only running can confirm it. */
#ifndef INSPECT_SUBJECT_INFER_NAMES_H
#define INSPECT_SUBJECT_INFER_NAMES_H

#include "inspect/subject/convention.h"

typedef enum {
    HINT_NONE,
    HINT_ROLE,
    HINT_ANY_SIZE,
    HINT_ANY_STRIDE,
    HINT_ORDER_FLAG,
    HINT_TRANSPOSE_FLAG,
    HINT_SETTING /* a count of threads or a block size, which any sensible value suits */
} hint_kind;

typedef struct {
    hint_kind kind;
    role role;          /* of HINT_ROLE */
    bool may_repeat;    /* colsA and rowsB are both K */
    bool is_transposed; /* Bt */
    int setting;
} hint;

hint hint_from_name(const parameter *p);
/* How much the name speaks against the role: from 0, to 1 if a stride's name is taken for a size. */
double hint_doubt(hint h, role r);

#endif
