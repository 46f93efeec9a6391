/* Joins iterations of `rep movs` and `rep stos` into one step, so that an element moves whole. */
#ifndef INSPECT_RECORD_X86_REPEAT_H
#define INSPECT_RECORD_X86_REPEAT_H

#include "inspect/decode/decode.h"

enum { MOST_REPEAT_OPERANDS = 12 };

/* Whether the instruction has a repeat prefix, and so may stay at its pc for many steps. */
bool repeat_is(const instruction *in);
/* How many iterations the step is to take. If several, `e` becomes theirs, with its operands in `room`. */
unsigned repeat_widen(const instruction *in, const registers *before, effects *e,
                      operand room[MOST_REPEAT_OPERANDS]);

#endif
