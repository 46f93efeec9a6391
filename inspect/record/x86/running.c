#include "inspect/record/x86/running.h"

#include "inspect/record/x86/bystanders.h"

#if defined(__x86_64__)
#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

enum { MALLOC_KEY_BYTES = 8 };

bool x86_is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGSYS || signal == SIGTRAP;
}

tracee_state x86_end_with(x86_tracee *t, stop s)
{
    *(s.kind == STOP_EXITED ? &t->tracee.exit_status : &t->tracee.signal) = s.number;
    return s.kind == STOP_EXITED ? TRACEE_EXITED : TRACEE_FAULTED;
}

bool x86_has_returned(const x86_tracee *t)
{
    return t->state.pc == t->return_address && t->state.general[X86_RSP] > t->entry_stack;
}

void x86_steady_random_word(const x86_tracee *t, int64_t system_call)
{
    if (system_call == SYS_getrandom && t->state.general[X86_RAX] == MALLOC_KEY_BYTES)
        debuggee_write(&t->debuggee, t->state.general[X86_RDI], "the same", MALLOC_KEY_BYTES);
}

bool x86_involves_thread(const x86_tracee *t, uint64_t system_call)
{
    int command = (int)t->state.general[X86_RSI] & FUTEX_CMD_MASK;
    if (system_call == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET))
        return true;
    if (system_call == SYS_futex || system_call == SYS_sched_yield)
        return debuggee_has_threads(&t->debuggee);
    return system_call == SYS_clone || system_call == SYS_clone3 || system_call == SYS_fork ||
           system_call == SYS_vfork;
}

/* Until a trap. Before the function, the program may start threads and handle its own faults. */
static tracee_state run_until_trap(x86_tracee *t)
{
    bool is_inside = t->return_address != 0;
    for (int signal = 0;;) {
        stop s = debuggee_resume(&t->debuggee, PACE_TO_SYSTEM_CALL, signal);
        if (s.kind == STOP_EXITED || s.kind == STOP_KILLED)
            /* Another thread has met the breakpoint. */
            return s.kind == STOP_KILLED && s.number == SIGTRAP ? TRACEE_THREADED : x86_end_with(t, s);
        int64_t system_call = debuggee_read_general(&t->debuggee, &t->state);
        signal = s.kind == STOP_SIGNAL ? s.number : 0;
        if (signal == SIGTRAP)
            return TRACEE_GOING;
        if (is_inside && x86_is_fault(signal))
            return x86_end_with(t, s);
        if (is_inside && x86_involves_thread(t, (uint64_t)system_call))
            return TRACEE_THREADED;
        x86_steady_random_word(t, system_call);
    }
}

/* At full speed, to the address or to the watchpoint. */
static tracee_state run_to_breakpoint(x86_tracee *t, uint64_t address, GError **error)
{
    const debuggee *d = &t->debuggee;
    uint8_t covered;
    if (!debuggee_read(d, address, &covered, 1) || !debuggee_write(d, address, &(uint8_t){BREAKPOINT}, 1)) {
        g_set_error(error, GLASSMM_ERROR, 0, "cannot set a breakpoint at %#" G_GINT64_MODIFIER "x: %s",
                    address, g_strerror(errno));
        return TRACEE_FAILED;
    }
    watchdog *limit = watchdog_start(d);
    tracee_state state = run_until_trap(t);
    if (watchdog_dismiss(limit))
        return TRACEE_HUNG;
    if (state != TRACEE_GOING)
        return state;
    debuggee_write(d, address, &covered, 1);
    debuggee_read_vectors(d, &t->state);
    if (debuggee_signal_code(d) == TRAP_HWBKPT)
        return TRACEE_GOING;
    if (t->state.pc != address + 1)
        return x86_end_with(t, (stop){STOP_SIGNAL, SIGTRAP});
    debuggee_set_pc(d, --t->state.pc);
    return TRACEE_GOING;
}

tracee_state x86_run_to(tracee *self, uint64_t entry, GError **error)
{
    x86_tracee *t = (x86_tracee *)self;
    /* A function in a shared library is not mapped until the loader has passed control to the program. */
    uint8_t byte;
    tracee_state state = TRACEE_GOING;
    if (!debuggee_read(&t->debuggee, entry, &byte, 1))
        state = run_to_breakpoint(t, t->debuggee.entry, error);
    if (state == TRACEE_GOING)
        state = run_to_breakpoint(t, entry, error);
    t->entry_stack = t->state.general[X86_RSP];
    debuggee_read(&t->debuggee, t->entry_stack, &t->return_address, sizeof t->return_address);
    if (state == TRACEE_GOING)
        t->bystanders = bystanders_find(t->debuggee.pid);
    return state;
}

static tracee_state cannot_watch(const char *reason, GError **error)
{
    g_set_error(error, GLASSMM_ERROR, 0,
                "cannot use a hardware watchpoint (%s): give a --shape that is small enough to step through",
                reason);
    return TRACEE_FAILED;
}

tracee_state x86_skip(tracee *self, uint64_t address, size_t bytes, GError **error)
{
    x86_tracee *t = (x86_tracee *)self;
    if (!debuggee_watch(&t->debuggee, address, bytes))
        return cannot_watch(g_strerror(errno), error);
    uint64_t before = 0, after = 0;
    self->read(self, address, &before, bytes);
    tracee_state state = run_to_breakpoint(t, t->return_address, error);
    debuggee_watch(&t->debuggee, address, 0);
    if (state != TRACEE_GOING || !x86_has_returned(t))
        return state;
    /* Some virtual machines take a watchpoint and then ignore it. */
    self->read(self, address, &after, bytes);
    return after == before ? TRACEE_RETURNED : cannot_watch("it does not fire", error);
}

tracee_state x86_pass_over(x86_tracee *t, GError **error)
{
    uint64_t back = 0;
    debuggee_read(&t->debuggee, t->state.general[X86_RSP], &back, sizeof back);
    return run_to_breakpoint(t, back, error);
}
#endif
