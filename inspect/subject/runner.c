/* Owns the windows, and hands each call to the back end that runs this kind of kernel. */
#include "inspect/subject/runner.h"

#include "inspect/subject/run/backend.h"

struct runner {
    const runner_backend *backend;
    void *state;
    arena *memory;
    runner_traits traits;
};

void outcome_clear(outcome *o)
{
    g_free(o->abi.registers);
    g_free(o->last_words);
    g_free(o->state);
    *o = (outcome){0};
}

runner *runner_open(const program *p, GError **error)
{
    return runner_open_device(p, &(device_options){0}, error);
}

runner *runner_open_device(const program *p, const device_options *options, GError **error)
{
    g_autoptr(runner) r = g_new0(runner, 1);
    r->backend = p->opencl ? &opencl_backend : &cpu_backend;
    r->memory = arena_new(error);
    if (!r->memory)
        return NULL;
    r->state = r->backend->open(p, options, r->memory, &r->traits, error);
    return r->state ? g_steal_pointer(&r) : NULL;
}

void runner_close(runner *r)
{
    if (!r)
        return;
    if (r->state)
        r->backend->close(r->state);
    g_clear_pointer(&r->memory, arena_free);
    g_free(r);
}

arena *runner_arena(runner *r) { return r->memory; }

bool runner_window(runner *r, unsigned slot, size_t bytes, window *out, GError **error)
{
    return arena_window(r->memory, slot, bytes, out, error);
}

bool runner_call(runner *r, const call *c, outcome *out, GError **error)
{
    *out = (outcome){0};
    return r->backend->call(r->state, c, out, error);
}

const unsigned *runner_lengths(const runner *r, size_t *count)
{
    *count = r->traits.length_count;
    return r->traits.lengths;
}

bool runner_is_emulated(const runner *r) { return r->traits.is_emulated; }

const char *runner_driver_output(const runner *r)
{
    return r->backend->driver_output ? r->backend->driver_output(r->state) : "";
}

symbols *runner_symbols(runner *r) { return r->backend->symbols(r->state); }
