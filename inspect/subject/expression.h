/* Size expressions, such as "4 * up(M,16) * K": M N K, whole numbers, + - * /, brackets and up(x,t). */
#ifndef INSPECT_SUBJECT_EXPRESSION_H
#define INSPECT_SUBJECT_EXPRESSION_H

#include "inspect/base/shape.h"

/* Fails on bad syntax, overflow, division by zero and a negative result. */
bool expression_evaluate(const char *text, shape size, size_t *out, GError **error);
/* Fails only on what is wrong at every shape: the syntax. */
bool expression_validate(const char *text, GError **error);

static inline size_t size_rounded_up(size_t x, size_t multiple)
{
    return (x + multiple - 1) / multiple * multiple;
}

#endif
