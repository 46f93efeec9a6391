/* The values of an event's operands, with null for those that the trace does not give. */
#ifndef INSPECT_TARMAC_PACKED_H
#define INSPECT_TARMAC_PACKED_H

#include "inspect/event/event.h"
#include "inspect/tarmac/machine.h"

/* Starts as zeros. */
typedef struct {
    operand_values *operands;
    uint8_t *bytes;
    size_t operand_room, byte_room, bytes_used;
} packed_values;

void packed_before(packed_values *v, const effects *e, const machine *m);
/* Once the records are applied. False if data was written whose value is unknown. */
bool packed_after(packed_values *v, const effects *e, const machine *m, const tarmac_group *g);
void packed_clear(packed_values *v);

#endif
