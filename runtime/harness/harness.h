/* The parts of the harness. It is linked with a user's code, hence the prefix on every name. */
#ifndef RUNTIME_HARNESS_HARNESS_H
#define RUNTIME_HARNESS_HARNESS_H

#include "runtime/harness/protocol.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Not in static variables, which a kernel that overruns its own static buffer would overwrite. */
typedef struct {
    size_t page, stack_bytes;
    uint64_t mapped[HARNESS_WINDOWS], accessible[HARNESS_WINDOWS];
    uint32_t vector_bytes;
    atomic_bool in_kernel;
    atomic_int reporter; /* the thread that describes a signal, or 0 */
    unsigned recoveries;
    sigjmp_buf next_call, after_attempt;
} harness_state;

#define BLOCK ((harness_block *)HARNESS_BLOCK_ADDRESS)
#define STATE ((harness_state *)0xe800000000)

enum { SIGNAL_STACK_BYTES = 512 << 10 }; /* two frames that hold the largest ZA, and the unwinder */

/* Says what could not be done, with errno, and exits. */
_Noreturn void glassmm_give_up(const char *action);
void glassmm_reply(harness_reply reply);

void glassmm_map_memory(void);
void glassmm_size_windows(void);
bool glassmm_is_guard(uint64_t address);
void glassmm_prepare_stack(void);
void glassmm_measure_stack(void);

void glassmm_catch_signals(void);
/* For the calling thread. The result is to be unmapped, and is null on failure. */
void *glassmm_add_signal_stack(void);
void glassmm_copy_context(const ucontext_t *context, harness_stop *stop);

void glassmm_run_threads_in_turn(void);

/* The kernel's address, from a stub that is written for each program. */
extern uint64_t glassmm_kernel;
/* Calls the kernel as the block's machine says. */
void glassmm_trampoline(void);

#endif
