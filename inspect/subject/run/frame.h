/* Turns what the harness copied from a signal frame into a register file. */
#ifndef INSPECT_SUBJECT_RUN_FRAME_H
#define INSPECT_SUBJECT_RUN_FRAME_H

#include "inspect/event/registers.h"
#include "runtime/harness/protocol.h"

/* The caller frees it. */
registers *frame_registers(isa set, const harness_stop *stop);
bool frame_is_stack_overflow(const registers *state, const harness_stop *stop);

#endif
