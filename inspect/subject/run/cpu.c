/* Runs a CPU kernel in the harness, with a new child whenever the last may be damaged, and reads its outcome.
 */
#include "inspect/subject/run/abi.h"
#include "inspect/subject/run/backend.h"
#include "inspect/subject/run/child.h"
#include "inspect/subject/run/frame.h"

#include <string.h>

enum { START_SECONDS = 20, REPORT_SECONDS = 2, MOST_SAVED_BYTES = 8 << 20 };

typedef struct {
    const program *program;
    arena *memory;
    launcher launcher;
    uint32_t lengths;     /* as in the block; 0 for a kernel that has none */
    harness_child *child; /* null until the next call needs one */
    bool just_recovered;  /* the child abandoned its last call at a guard */
    bool shuns_recovery;
    symbols *symbols;
    GHashTable *modules; /* "bias path" of those that the symbols have */
} cpu_runner;

static process_result end_child(cpu_runner *r, bool is_ending)
{
    if (is_ending)
        process_wait(r->child->process, REPORT_SECONDS);
    return child_finish(g_steal_pointer(&r->child));
}

static void drop_child(cpu_runner *r)
{
    if (r->child) {
        process_result result = end_child(r, false);
        process_result_clear(&result);
    }
}

static bool start(cpu_runner *r, GError **error)
{
    r->child = child_start(r->program, r->memory, (const char *const *)r->launcher.prefix, error);
    if (!r->child)
        return false;
    int reply = child_await(r->child, START_SECONDS);
    if (reply == HARNESS_READY)
        return true;
    g_auto(process_result) result = end_child(r, reply == CHILD_GONE);
    g_autofree char *failure = process_describe_failure(&result);
    return fail(error,
                "%s: before %s could be called, the program %s; look at its libraries and constructors",
                r->program->name, r->program->function, failure ? failure : "exited");
}

/* Their lines are not the user's, even where debug information for them is installed. */
static bool is_system_library(const char *path)
{
    return g_regex_match_simple(
        "/(ld-linux[^/]*|lib(c|m|mvec|pthread|gcc_s|stdc\\+\\+|c\\+\\+|gomp|omp))\\.so[^/]*$", path,
        G_REGEX_RAW, 0);
}

/* Read on demand: a kernel that never faults needs none. A file that cannot be read leaves places unknown. */
static symbols *cpu_symbols(void *state)
{
    cpu_runner *r = state;
    if (!r->symbols) {
        r->symbols = symbols_new();
        symbols_add(r->symbols, r->program->executable, 0, NULL);
    }
    const harness_block *block = r->memory->block;
    for (size_t i = 0; i < MIN(block->module_count, HARNESS_MODULES); i++) {
        const harness_module *module = &block->modules[i];
        g_autofree char *path = g_strndup(module->path, sizeof module->path);
        char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", module->bias, path);
        if (g_hash_table_add(r->modules, key) && !is_system_library(path))
            symbols_add(r->symbols, path, module->bias, NULL);
    }
    return r->symbols;
}

/* The innermost frame that has a line; failing that, the function at the pc. */
static source_place find_place(cpu_runner *r, const registers *state)
{
    const harness_block *block = r->memory->block;
    symbols *known = cpu_symbols(r);
    source_place own = state ? symbols_place(known, state->pc) : (source_place){0};
    for (size_t i = 0; !own.file && i < MIN(block->caller_count, HARNESS_CALLERS); i++) {
        source_place caller = symbols_place(known, block->callers[i]);
        if (caller.file)
            return caller;
    }
    return own;
}

static void read_stop(cpu_runner *r, outcome *out)
{
    const harness_stop *stop = &r->memory->block->stop;
    out->ending = stop->signal == HARNESS_STOP_SIGNAL ? CALL_HUNG : CALL_FAULTED;
    out->signal = stop->signal;
    out->signal_code = stop->signal_code;
    out->address = stop->address;
    out->state = frame_registers(target_isa(r->program->target), stop);
    out->stack_overflow = frame_is_stack_overflow(out->state, stop);
    memcpy(out->code, stop->code, sizeof out->code);
    out->place = find_place(r, out->state);
}

/* The child is of no more use. Where it made no report, the way it ended is the outcome. */
static bool retire(cpu_runner *r, int reply, outcome *out, GError **error)
{
    g_auto(process_result) result = end_child(r, reply == CHILD_GONE);
    g_autofree char *words = child_last_words(result.err);
    if (reply == CHILD_GONE && r->memory->block->gave_up)
        return fail(error, "%s: %s", r->program->name, words ? words : "the harness failed");
    if (reply == CHILD_SILENT) {
        out->ending = CALL_HUNG;
    } else if (reply == CHILD_GONE) {
        out->ending = result.signal ? CALL_FAULTED : CALL_EXITED;
        out->signal = result.signal;
        out->exit_status = result.signal ? 0 : result.exit_code;
        out->place = find_place(r, NULL);
    }
    if (out->ending == CALL_EXITED || out->signal == SIGABRT)
        out->last_words = g_steal_pointer(&words);
    return true;
}

static bool choose_length(const cpu_runner *r, unsigned *vl, GError **error)
{
    if (!r->lengths)
        *vl = 0;
    else if (!*vl)
        *vl = r->launcher.vl;
    else if ((*vl & (*vl - 1)) || !(r->lengths & *vl / 8))
        return fail(error, "this CPU has no %s vectors of %u bits: leave out --vl",
                    target_title(r->program->target), *vl);
    return true;
}

static bool call_once(cpu_runner *r, const call *c, outcome *out, GError **error)
{
    call sent = *c;
    if (!choose_length(r, &sent.vl, error) || (!r->child && !start(r, error)))
        return false;
    child_send(r->child, &sent);
    int reply = child_await(r->child, c->seconds);
    bool is_late = reply == CHILD_SILENT;
    if (is_late) {
        kill(process_id(r->child->process), HARNESS_STOP_SIGNAL);
        reply = child_await(r->child, REPORT_SECONDS);
    }
    if (reply == HARNESS_RETURNED) {
        out->abi = abi_check(r->program, &r->memory->block->machine);
        out->seconds = (double)r->memory->block->nanoseconds * 1e-9;
    } else if (reply == HARNESS_RECOVERED || reply == HARNESS_STOPPED) {
        read_stop(r, out);
    }
    r->just_recovered = !is_late && reply == HARNESS_RECOVERED && !r->shuns_recovery;
    return r->just_recovered || (!is_late && reply == HARNESS_RETURNED) || retire(r, reply, out, error);
}

/* An abandoned call may have left a lock held or a "busy" flag set. So if the next one hangs or gives up,
 * it is made again in a new child, and only that counts. */
static bool cpu_call(void *state, const call *c, outcome *out, GError **error)
{
    cpu_runner *r = state;
    g_autofree uint8_t *saved = r->just_recovered ? arena_save(r->memory, MOST_SAVED_BYTES) : NULL;
    if (r->just_recovered && !saved)
        drop_child(r);
    if (!call_once(r, c, out, error))
        return false;
    if (!saved || out->ending == CALL_RETURNED || out->signal == SIGSEGV)
        return true;
    r->shuns_recovery = true;
    outcome_clear(out);
    arena_restore(r->memory, saved);
    return call_once(r, c, out, error);
}

static void cpu_close(void *state)
{
    cpu_runner *r = state;
    drop_child(r);
    launcher_clear(&r->launcher);
    g_clear_pointer(&r->symbols, symbols_free);
    g_hash_table_unref(r->modules);
    g_free(r);
}

static bool takes_integers(const program *p)
{
    for (size_t i = 0; i < p->parameter_count; i++) {
        if (p->parameters[i].has_element && p->parameters[i].element == ELEMENT_I32)
            return true;
    }
    return false;
}

static bool choose_launcher(const program *p, launcher *out, GError **error)
{
    if (target_isa(p->target) == ISA_X86)
        return true;
    return launcher_init(out, target_as_arm(p->target), 0, error) &&
           (p->target < TARGET_SME || !takes_integers(p) || launcher_check_integer_sme(out, error));
}

static void *cpu_open(const program *p, G_GNUC_UNUSED const device_options *options, arena *memory,
                      runner_traits *traits, GError **error)
{
    cpu_runner *r = g_new0(cpu_runner, 1);
    r->program = p;
    r->memory = memory;
    r->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!choose_launcher(p, &r->launcher, error) || !start(r, error)) {
        cpu_close(r);
        return NULL;
    }
    if (p->target >= TARGET_SVE)
        r->lengths = p->target == TARGET_SVE ? memory->block->sve_lengths : memory->block->sme_lengths;
    *traits = (runner_traits){.is_emulated = r->launcher.qemu != NULL};
    for (unsigned bytes = MAX_VECTOR_BYTES >> (MOST_LENGTHS - 1); bytes <= MAX_VECTOR_BYTES; bytes *= 2) {
        if (r->lengths & bytes)
            traits->lengths[traits->length_count++] = 8 * bytes;
    }
    traits->length_count = MAX(traits->length_count, 1);
    return r;
}

const runner_backend cpu_backend = {cpu_open, cpu_call, cpu_symbols, cpu_close, NULL};
