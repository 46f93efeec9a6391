/* Records x86 by single steps: decodes the instruction, reads its operands, runs it, and reads its results.
 */
#include "inspect/record/values.h"
#include "inspect/record/x86/bystanders.h"
#include "inspect/record/x86/debuggee.h"
#include "inspect/record/x86/repeat.h"

#if defined(__x86_64__)
#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>

enum { BREAKPOINT = 0xcc, LONGEST_INSTRUCTION = 15, MALLOC_KEY_BYTES = 8 };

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

static bool read_memory(tracee *self, uint64_t address, void *to, size_t bytes)
{
    const x86_tracee *t = (x86_tracee *)self;
    for (size_t i = 0; i < t->shared_count; i++) {
        const shared_range *range = &t->shared[i];
        if (bytes <= range->bytes && address - range->address <= range->bytes - bytes) {
            memcpy(to, range->data + (address - range->address), bytes);
            return true;
        }
    }
    return debuggee_read(&t->debuggee, address, to, bytes) == bytes;
}

static void read_operand(void *self, uint64_t address, void *to, size_t bytes)
{
    read_memory(self, address, to, bytes);
}

static bool write_memory(tracee *self, uint64_t address, const void *from, size_t bytes)
{
    return debuggee_write(&((x86_tracee *)self)->debuggee, address, from, bytes);
}

static bool is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGSYS || signal == SIGTRAP;
}

static tracee_state end_with(x86_tracee *t, stop s)
{
    *(s.kind == STOP_EXITED ? &t->tracee.exit_status : &t->tracee.signal) = s.number;
    return s.kind == STOP_EXITED ? TRACEE_EXITED : TRACEE_FAULTED;
}

/* malloc marks free blocks with a random word, which would look like data. */
static void steady_random_word(const x86_tracee *t, int64_t system_call)
{
    if (system_call == SYS_getrandom && t->state.general[X86_RAX] == MALLOC_KEY_BYTES)
        debuggee_write(&t->debuggee, t->state.general[X86_RDI], "the same", MALLOC_KEY_BYTES);
}

/* Whether it starts another thread, or hands work to one or waits for it. */
static bool involves_thread(const x86_tracee *t, uint64_t system_call)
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
            return s.kind == STOP_KILLED && s.number == SIGTRAP ? TRACEE_THREADED : end_with(t, s);
        int64_t system_call = debuggee_read_general(&t->debuggee, &t->state);
        signal = s.kind == STOP_SIGNAL ? s.number : 0;
        if (signal == SIGTRAP)
            return TRACEE_GOING;
        if (is_inside && is_fault(signal))
            return end_with(t, s);
        if (is_inside && involves_thread(t, (uint64_t)system_call))
            return TRACEE_THREADED;
        steady_random_word(t, system_call);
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
        return end_with(t, (stop){STOP_SIGNAL, SIGTRAP});
    debuggee_set_pc(d, --t->state.pc);
    return TRACEE_GOING;
}

static tracee_state run_to(tracee *self, uint64_t entry, GError **error)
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

static bool has_returned(const x86_tracee *t)
{
    return t->state.pc == t->return_address && t->state.general[X86_RSP] > t->entry_stack;
}

static tracee_state cannot_watch(const char *reason, GError **error)
{
    g_set_error(error, GLASSMM_ERROR, 0,
                "cannot use a hardware watchpoint (%s): give a --shape that is small enough to step through",
                reason);
    return TRACEE_FAILED;
}

static tracee_state skip(tracee *self, uint64_t address, size_t bytes, GError **error)
{
    x86_tracee *t = (x86_tracee *)self;
    if (!debuggee_watch(&t->debuggee, address, bytes))
        return cannot_watch(g_strerror(errno), error);
    uint64_t before = 0, after = 0;
    read_memory(self, address, &before, bytes);
    tracee_state state = run_to_breakpoint(t, t->return_address, error);
    debuggee_watch(&t->debuggee, address, 0);
    if (state != TRACEE_GOING || !has_returned(t))
        return state;
    /* Some virtual machines take a watchpoint and then ignore it. */
    read_memory(self, address, &after, bytes);
    return after == before ? TRACEE_RETURNED : cannot_watch("it does not fire", error);
}

static const instruction *fetch(x86_tracee *t)
{
    const instruction *in = g_hash_table_lookup(t->code, &t->state.pc);
    if (in)
        return in;
    uint8_t bytes[LONGEST_INSTRUCTION];
    in = decoder_read(t->decoder, t->state.pc, bytes,
                      debuggee_read(&t->debuggee, t->state.pc, bytes, sizeof bytes));
    if (in)
        g_hash_table_insert(t->code, (gpointer)&in->pc, (gpointer)in);
    return in;
}

/* Other signals are dropped: their handlers are no part of the function, and would part the runs. */
static tracee_state execute(x86_tracee *t)
{
    stop s;
    do
        s = debuggee_resume(&t->debuggee, PACE_STEP, 0);
    while (s.kind == STOP_SIGNAL && !is_fault(s.number));
    if (s.kind != STOP_SIGNAL || s.number != SIGTRAP)
        return end_with(t, s);
    debuggee_read_general(&t->debuggee, &t->state);
    return TRACEE_GOING;
}

static tracee_state execute_system_call(x86_tracee *t)
{
    uint64_t number = t->state.general[X86_RAX];
    if (involves_thread(t, number))
        return TRACEE_THREADED;
    watchdog *limit = watchdog_start(&t->debuggee);
    tracee_state state = execute(t);
    if (watchdog_dismiss(limit))
        return TRACEE_HUNG;
    steady_random_word(t, (int64_t)number);
    g_hash_table_remove_all(t->code);
    return state;
}

/* A gather or scatter that meets a page fault midway traps with some of its lanes still to do. */
static tracee_state execute_whole(x86_tracee *t, const instruction *in, unsigned iterations)
{
    if (in->flow == FLOW_SYSTEM_CALL)
        return execute_system_call(t);
    bool must_move_on = in->flow == FLOW_NEXT && !repeat_is(in);
    tracee_state state;
    do
        state = execute(t);
    while (state == TRACEE_GOING && t->state.pc == in->pc && (must_move_on || --iterations));
    return state;
}

/* From the entry of a function to its return, at full speed. */
static tracee_state pass_over(x86_tracee *t, GError **error)
{
    uint64_t back = 0;
    debuggee_read(&t->debuggee, t->state.general[X86_RSP], &back, sizeof back);
    return run_to_breakpoint(t, back, error);
}

static bool may_write_vectors(const effects *e)
{
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (o->use & USE_WRITTEN && (o->bank == BANK_VECTOR || o->bank == BANK_MASK))
            return true;
    }
    return !e->complete;
}

/* The CPU decides whether it is a fault. */
static tracee_state execute_undecoded(x86_tracee *t, GError **error)
{
    uint64_t pc = t->state.pc;
    tracee_state state = execute(t);
    if (state != TRACEE_GOING)
        return state;
    g_set_error(error, GLASSMM_ERROR, 0,
                "cannot trace the instruction at %#" G_GINT64_MODIFIER
                "x, which is newer than the decoder: build for an older CPU with --cflags",
                pc);
    return TRACEE_FAILED;
}

static tracee_state step(tracee *self, tracee_step *out, GError **error)
{
    x86_tracee *t = (x86_tracee *)self;
    if (g_hash_table_contains(t->bystanders, &t->state.pc)) {
        tracee_state passed = pass_over(t, error);
        if (passed != TRACEE_GOING)
            return passed;
    }
    if (has_returned(t))
        return TRACEE_RETURNED;
    const instruction *in = fetch(t);
    if (!in)
        return execute_undecoded(t, error);
    /* Its trap would pass for that of the step. */
    if (in->bytes[0] == BREAKPOINT)
        return end_with(t, (stop){STOP_SIGNAL, SIGTRAP});

    effects e = decoder_effects(t->decoder, in, &t->state);
    unsigned iterations = repeat_widen(in, &t->state, &e, t->widened);
    step_values_before(&t->values, &e, &t->state);
    tracee_state state = execute_whole(t, in, iterations);
    if (state != TRACEE_GOING)
        return state;
    if (may_write_vectors(&e))
        debuggee_read_vectors(&t->debuggee, &t->state);
    *out = (tracee_step){in, e, step_values_after(&t->values, &e, &t->state)};
    return TRACEE_GOING;
}

static void free_tracee(tracee *self)
{
    x86_tracee *t = (x86_tracee *)self;
    g_clear_pointer(&self->process, process_kill);
    debuggee_close(&t->debuggee);
    step_values_clear(&t->values);
    g_hash_table_unref(t->code);
    g_clear_pointer(&t->bystanders, g_hash_table_unref);
    decoder_free(t->decoder);
    g_free(t);
}

tracee *x86_tracee_start(const tracee_spec *spec, GError **error)
{
    g_autofree x86_tracee *t = g_new0(x86_tracee, 1);
    g_autoptr(decoder) d = decoder_new(ISA_X86, error);
    t->tracee = (tracee){.state = &t->state,
                         .run_to = run_to,
                         .read = read_memory,
                         .write = write_memory,
                         .skip = skip,
                         .step = step,
                         .free = free_tracee};
    t->tracee.process = d ? debuggee_start(&t->debuggee, spec, &t->tracee.bias, error) : NULL;
    if (!t->tracee.process)
        return NULL;
    t->state.isa = ISA_X86;
    t->shared = spec->shared;
    t->shared_count = spec->shared_count;
    t->decoder = g_steal_pointer(&d);
    t->code = g_hash_table_new(g_int64_hash, g_int64_equal);
    t->values = (step_values){.read = read_operand, .context = t};
    return (tracee *)g_steal_pointer(&t);
}
#else
tracee *x86_tracee_start(const tracee_spec *spec, GError **error)
{
    g_set_error(error, GLASSMM_ERROR, 0, "%s is for x86, and can be traced only on an x86 machine",
                spec->process.argv[0]);
    return NULL;
}
#endif
