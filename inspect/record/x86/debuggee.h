/* An x86-64 Linux process under ptrace: its stops, registers and memory. */
#ifndef INSPECT_RECORD_X86_DEBUGGEE_H
#define INSPECT_RECORD_X86_DEBUGGEE_H

#include "inspect/record/tracee.h"

#include <signal.h>

enum { X86_RAX = 0, X86_RCX = 1, X86_RSP = 4, X86_RSI = 6, X86_RDI = 7 };

typedef struct {
    GPid pid;
    int memory;     /* /proc/PID/mem */
    uint64_t entry; /* of the program, after the loader */
    double seconds;
} debuggee;

typedef enum { PACE_STEP, PACE_TO_SYSTEM_CALL } pace;
typedef enum { STOP_SIGNAL, STOP_SYSTEM_CALL, STOP_EXITED, STOP_KILLED } stop_kind;

typedef struct {
    stop_kind kind;
    int number; /* the signal, or the exit status */
} stop;

/* Null on failure. It stands at its first instruction. While any is open, this thread stays on one CPU. */
process *debuggee_start(debuggee *d, const tracee_spec *spec, uint64_t *bias, GError **error);
/* Leaves the process to the caller. */
void debuggee_close(debuggee *d);

/* Delivers the signal, unless it is 0, and waits for the next stop. */
stop debuggee_resume(const debuggee *d, pace how, int signal);

/* Kills the process unless it is dismissed within d->seconds. Dismissing it tells whether it did. */
typedef struct watchdog watchdog;
watchdog *watchdog_start(const debuggee *d);
bool watchdog_dismiss(watchdog *w);

/* Gives the number of the system call that it is in, or -1. */
int64_t debuggee_read_general(const debuggee *d, registers *state);
void debuggee_read_vectors(const debuggee *d, registers *state);
void debuggee_set_pc(const debuggee *d, uint64_t pc);
/* How many bytes were mapped. Protection is no obstacle. */
size_t debuggee_read(const debuggee *d, uint64_t address, void *to, size_t bytes);
bool debuggee_write(const debuggee *d, uint64_t address, const void *from, size_t bytes);

/* Raises SIGTRAP after a write to those bytes; 0 bytes turn that off. False, with errno, if it cannot. */
bool debuggee_watch(const debuggee *d, uint64_t address, size_t bytes);
bool debuggee_has_threads(const debuggee *d);
/* The si_code of the signal that it has stopped for. */
int debuggee_signal_code(const debuggee *d);

#endif
