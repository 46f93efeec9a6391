/* The two calling conventions: where arguments go, and what a callee must leave as it was. */
#ifndef INSPECT_SUBJECT_RUN_ABI_H
#define INSPECT_SUBJECT_RUN_ABI_H

#include "inspect/subject/runner.h"
#include "runtime/harness/protocol.h"

/* Sets the registers and stack words that the kernel starts with. */
void abi_prepare(const program *p, const call *c, harness_block *block);
abi_breach abi_check(const program *p, const harness_machine *after);

#endif
