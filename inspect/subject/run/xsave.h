/* Reads x86 vector and mask registers from an XSAVE area, as a signal frame or ptrace gives it. */
#ifndef INSPECT_SUBJECT_RUN_XSAVE_H
#define INSPECT_SUBJECT_RUN_XSAVE_H

#include "inspect/event/registers.h"

/* The area is this CPU's, in the standard form. Sets vector, mask and vector_bytes, and nothing else. */
void xsave_read(const uint8_t *area, size_t bytes, registers *state);

#endif
