/* Runs an x86 tracee at full speed between the parts that tracee.c steps through, and judges its stops. */
#ifndef INSPECT_RECORD_X86_RUNNING_H
#define INSPECT_RECORD_X86_RUNNING_H

#include "inspect/record/values.h"
#include "inspect/record/x86/debuggee.h"
#include "inspect/record/x86/repeat.h"

enum { BREAKPOINT = 0xcc };

typedef struct {
    tracee tracee;
    debuggee debuggee;
    const shared_range *shared;
    size_t shared_count;
    decoder *decoder;
    GHashTable *code; /* instructions by address, until a system call may have mapped others */
    GHashTable *bystanders;
    step_values values;
    operand widened[MOST_REPEAT_OPERANDS];
    uint64_t entry_stack, return_address;
    registers state;
} x86_tracee;

/* The tracee's run_to and skip. */
tracee_state x86_run_to(tracee *self, uint64_t entry, GError **error);
tracee_state x86_skip(tracee *self, uint64_t address, size_t bytes, GError **error);
/* From the entry of a function to its return. */
tracee_state x86_pass_over(x86_tracee *t, GError **error);

bool x86_is_fault(int signal);
bool x86_has_returned(const x86_tracee *t);
/* Notes the exit status or the signal of a last stop. */
tracee_state x86_end_with(x86_tracee *t, stop s);
/* Whether it starts another thread, or hands work to one or waits for it. */
bool x86_involves_thread(const x86_tracee *t, uint64_t system_call);
/* malloc marks free blocks with a random word, which would look like data. */
void x86_steady_random_word(const x86_tracee *t, int64_t system_call);

#endif
