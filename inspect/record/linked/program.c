/* Traces one call inside a linked program. Run 0 keeps the program's own data. Two more runs of the program
 * have A, B and C overwritten at the function's entry, which gives every lane a fingerprint. */
#include "inspect/record/linked/witness.h"
#include "inspect/record/lockstep.h"
#include "inspect/record/record.h"

enum { DEFAULT_SECONDS = 60, X86_CANARY_OFFSET = 0x28 };

typedef struct {
    lockstep lockstep;
    GPtrArray *copies; /* what the scene's `data` points to */
} linked_run;

static bool start_runs(lockstep *l, const launch *how, GError **error)
{
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        l->runs[run] = launch_to_entry(how, error);
        if (!l->runs[run])
            return false;
    }
    l->source.isa = l->runs[0]->state->isa;
    return symbols_add(l->symbols, how->request->files[0], l->runs[0]->bias, error);
}

static bool learn_scene(lockstep *l, const request *r, const entry_function *f, GError **error)
{
    scene *where = &l->source.scene;
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        scene own;
        if (!witness_scene(r, f, l->runs[run], &own, error))
            return false;
        if (run == 0)
            *where = own;
        else if (memcmp(own.matrices, where->matrices, sizeof own.matrices) != 0)
            return fail(error,
                        "%s passes %s other sizes or addresses each time that it runs: fix its seed, and "
                        "allow address randomisation to be turned off",
                        r->files[0], r->function);
    }
    const shape size = where->size;
    if (r->shape_count && memcmp(r->shapes, &size, sizeof size) != 0)
        return fail(error, "the program calls %s at %zux%zux%zu, which --shape cannot change: leave it out",
                    r->function, size.m, size.n, size.k);
    return true;
}

static bool copy_matrices(linked_run *self, unsigned run, GError **error)
{
    scene *where = &self->lockstep.source.scene;
    tracee *t = self->lockstep.runs[run];
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const staged_matrix *m = &where->matrices[id];
        void *cells = g_malloc_n(m->extent, element_size(where->type));
        g_ptr_array_add(self->copies, cells);
        where->data[id][run] = cells;
        if (!t->read(t, m->address, cells, m->extent * element_size(where->type)))
            return launch_fail_matrix(where, id, error);
    }
    return true;
}

/* The stack protector's random word would pass for data. No run returns to a frame that holds its old one. */
static void share_canary(lockstep *l)
{
    uint64_t address = l->runs[0]->state->thread_pointer + X86_CANARY_OFFSET, canary;
    if (l->source.isa == ISA_A64 && !symbols_find(l->symbols, "__stack_chk_guard", &address, NULL))
        return;
    if (!l->runs[0]->read(l->runs[0], address, &canary, sizeof canary))
        return;
    for (unsigned run = 1; run < MAX_RUNS; run++)
        l->runs[run]->write(l->runs[run], address, &canary, sizeof canary);
}

static void note_overlaps(event_source *source)
{
    const size_t element = element_size(source->scene.type);
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const matrix_id next = id == MATRIX_C ? MATRIX_A : id + 1;
        const staged_matrix *m = &source->scene.matrices[id], *other = &source->scene.matrices[next];
        if (m->address < other->address + other->extent * element &&
            other->address < m->address + m->extent * element)
            g_ptr_array_add(
                source->notes,
                g_strdup_printf("%s and %s share memory, so a cell of both has the name of only one",
                                matrix_name(id), matrix_name(next)));
    }
}

static bool prepare(linked_run *self, const request *r, const record_options *options, GError **error)
{
    lockstep *l = &self->lockstep;
    if (!r->function)
        return fail(error, "%s is a linked program: name the kernel in it with --function", r->files[0]);
    entry_function f;
    g_autoptr(GError) no_roles = NULL;
    const bool has_roles = entry_describe(r, r->files[0], &f, &no_roles);
    if (!has_roles && (r->args || !f.address))
        return fail(error, "%s", no_roles->message);

    const launch how = {r, f.address, options->calls_to_pass, r->seconds > 0 ? r->seconds : DEFAULT_SECONDS};
    if (!start_runs(l, &how, error))
        return false;
    if (!witness_settle(&how, l->runs[0], has_roles, &f, l->source.notes) && !has_roles)
        return fail(error, "%s", no_roles->message);
    if (!learn_scene(l, r, &f, error))
        return false;
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        if ((run > 0 && !launch_overwrite(l->runs[run], &l->source.scene, run, error)) ||
            !copy_matrices(self, run, error))
            return false;
    }
    share_canary(l);
    note_overlaps(&l->source);
    return !options->skips || lockstep_skip(l, options->skip_row, options->skip_column, error);
}

static void linked_free(event_source *source)
{
    linked_run *self = (linked_run *)source;
    symbols *names = self->lockstep.symbols;
    lockstep_clear(&self->lockstep);
    symbols_free(names);
    g_ptr_array_unref(self->copies);
    g_free(self);
}

event_source *record_program(const request *r, const record_options *options, GError **error)
{
    linked_run *self = g_new0(linked_run, 1);
    lockstep *l = &self->lockstep;
    lockstep_init(l);
    self->copies = g_ptr_array_new_with_free_func(g_free);
    l->symbols = symbols_new();
    l->max_steps = options->max_steps;
    l->source.runs = MAX_RUNS;
    l->source.fingerprints = true;
    l->source.free = linked_free;
    g_autoptr(event_source) source = &l->source;
    return prepare(self, r, options, error) ? g_steal_pointer(&source) : NULL;
}
