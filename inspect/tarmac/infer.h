/* Finds an instruction's lanes and addresses where the registers that decide them are not in the trace. */
#ifndef INSPECT_TARMAC_INFER_H
#define INSPECT_TARMAC_INFER_H

#include "inspect/tarmac/machine.h"

typedef struct {
    decoder *decoder;
    machine *machine;
    const tarmac_group *group;
    const instruction *instruction;

    effects effects;
    bool is_unplaced; /* an operand was left out, since nothing tells where it lies */
    GArray *operands; /* where the effects are kept if they differ from the decoder's */
    uint64_t addresses[MAX_LANES];
} inference;

/* Fills `effects` and `is_unplaced`. The machine may learn a predicate. */
void infer_effects(inference *n);

#endif
