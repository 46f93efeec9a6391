/* Records x86 by single steps: decodes the instruction, reads its operands, runs it, and reads its results.
 */
#include "inspect/record/x86/running.h"

#if defined(__x86_64__)
#include <string.h>

enum { LONGEST_INSTRUCTION = 15 };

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
    while (s.kind == STOP_SIGNAL && !x86_is_fault(s.number));
    if (s.kind != STOP_SIGNAL || s.number != SIGTRAP)
        return x86_end_with(t, s);
    debuggee_read_general(&t->debuggee, &t->state);
    return TRACEE_GOING;
}

static tracee_state execute_system_call(x86_tracee *t)
{
    uint64_t number = t->state.general[X86_RAX];
    if (x86_involves_thread(t, number))
        return TRACEE_THREADED;
    watchdog *limit = watchdog_start(&t->debuggee);
    tracee_state state = execute(t);
    if (watchdog_dismiss(limit))
        return TRACEE_HUNG;
    x86_steady_random_word(t, (int64_t)number);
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
        tracee_state passed = x86_pass_over(t, error);
        if (passed != TRACEE_GOING)
            return passed;
    }
    if (x86_has_returned(t))
        return TRACEE_RETURNED;
    const instruction *in = fetch(t);
    if (!in)
        return execute_undecoded(t, error);
    /* Its trap would pass for that of the step. */
    if (in->bytes[0] == BREAKPOINT)
        return x86_end_with(t, (stop){STOP_SIGNAL, SIGTRAP});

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
                         .run_to = x86_run_to,
                         .read = read_memory,
                         .write = write_memory,
                         .skip = x86_skip,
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
