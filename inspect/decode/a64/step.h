/* What the parts of a64_resolve share. Private to this folder. */
#ifndef INSPECT_DECODE_A64_STEP_H
#define INSPECT_DECODE_A64_STEP_H

#include "inspect/decode/a64/resolve.h"

typedef struct {
    const a64_meaning *meaning;
    uint64_t pc;
    const registers *before;
    a64_scratch *scratch;
    GArray *operands;
} a64_step;

/* Appends the operand with all its lanes active. The result is valid until the next one is added. */
operand *a64_add(const a64_step *step, operand o);
/* Appends all of a register that is not part of ZA. */
operand *a64_add_whole(const a64_step *step, const a64_register *r, unsigned position, unsigned use);
/* Switches lanes off as the predicate over that position says, for the given member of a list. */
void a64_apply_gate(const a64_step *step, unsigned position, unsigned member, operand *o);
uint64_t a64_general_value(const registers *state, const a64_register *r);

/* Appends the slices of the operand at that position. */
void a64_add_za(const a64_step *step, unsigned position);
void a64_add_all_of_za(const a64_step *step, unsigned position, unsigned use);

void a64_add_address_registers(const a64_step *step, unsigned position);
/* After the registers that it lines up with. */
void a64_add_memory(const a64_step *step);
void a64_add_zeroed_block(const a64_step *step);

#endif
