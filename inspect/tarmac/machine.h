/* One processor's registers, as far as a trace has shown them. */
#ifndef INSPECT_TARMAC_MACHINE_H
#define INSPECT_TARMAC_MACHINE_H

#include "inspect/decode/decode.h"
#include "inspect/tarmac/group.h"

typedef struct {
    registers state;
    uint8_t known[sizeof(registers)]; /* 1 for each byte of `state` that is */
    bool is_recorded[FAMILY_COUNT];   /* the trace has had such a record */
    uint32_t learnt_predicates;       /* bits: known only from the lanes that they let through to memory */

    bool is_mode_known;
    unsigned lengths[2]; /* in bytes, outside and in streaming mode; 0 until known */

    int stack;
    uint64_t stacks[STACK_COUNT];
    bool is_stack_known[STACK_COUNT];
} machine;

/* Free it with g_free(). */
machine *machine_new(void);

void machine_write(machine *m, const register_write *w);
/* Takes the vector length from the width of a record. */
void machine_measure(machine *m, const tarmac_target *t);
/* The bits are SVCR's. */
void machine_set_mode(machine *m, unsigned bits);
void machine_use_stack(machine *m, int stack);

bool machine_knows(const machine *m, const operand *o);
/* Makes the active lanes unknown. */
void machine_forget(machine *m, const operand *o);
void machine_zero(machine *m, size_t offset, size_t bytes);

#endif
