/* Copies an instruction's operands out of a register file and memory, for a tracee's step. */
#ifndef INSPECT_RECORD_VALUES_H
#define INSPECT_RECORD_VALUES_H

#include "inspect/record/tracee.h"

/* Leaves `to` alone where nothing is mapped. */
typedef void memory_reader(void *context, uint64_t address, void *to, size_t bytes);

/* Starts zeroed, but for the first two. */
typedef struct {
    memory_reader *read;
    void *context;
    operand_bytes *operands;
    size_t operand_room;
    uint8_t *bytes;
    size_t byte_room, bytes_used;
} step_values;

void step_values_before(step_values *v, const effects *e, const registers *state);
/* With the same effects, once the instruction has run. */
const operand_bytes *step_values_after(step_values *v, const effects *e, const registers *state);
void step_values_clear(step_values *v);

#endif
