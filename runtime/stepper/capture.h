/* Copies the emulated CPU's registers. Only for the thread whose callback is running. */
#ifndef RUNTIME_STEPPER_CAPTURE_H
#define RUNTIME_STEPPER_CAPTURE_H

#include "runtime/stepper/protocol.h"

/* Once, before the first capture. */
void capture_prepare(void);
/* All but the pc, which QEMU does not keep up to date within a block. */
void capture(register_choice wanted, registers *out);

#endif
