/* Traces one call inside a linked program. Run 0 keeps the program's own data. Two more runs of the program
 * have A, B and C overwritten at the function's entry, which gives every lane a fingerprint. */
#include "inspect/event/entry.h"
#include "inspect/record/fill.h"
#include "inspect/record/lockstep.h"
#include "inspect/record/record.h"
#include "inspect/subject/compile/debug_file.h"

#include <unistd.h>

enum { DEFAULT_SECONDS = 60, X86_CANARY_OFFSET = 0x28 };

#define ARM_LIBRARIES "/usr/aarch64-linux-gnu"

typedef struct {
    lockstep lockstep;
    const request *request;
    entry_function function;
    GPtrArray *copies; /* what the scene's `data` points to */
} linked_run;

static bool is_position_independent_program(Elf *elf)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        bool is_dynamic = gelf_getshdr(section, &header) && header.sh_type == SHT_DYNAMIC;
        for (int i = 0; is_dynamic && gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
            if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE)
                return true;
        }
    }
    return false;
}

/* The ELF machine, or 0 if the file is no linked program. */
static unsigned program_machine(const char *path)
{
    g_autoptr(debug_file) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? debug_file_open(path, NULL) : NULL;
    GElf_Ehdr header;
    if (!file || !gelf_getehdr(file->elf, &header))
        return 0;
    return header.e_type == ET_EXEC || is_position_independent_program(file->elf) ? header.e_machine : 0;
}

bool request_is_linked_program(const request *r) { return r->files && program_machine(r->files[0]); }

/* A program may ask the CPU what it has, so by default it gets the most that can be had. */
static bool choose_target(const request *r, target *out, GError **error)
{
    const isa own = program_machine(r->files[0]) == EM_AARCH64 ? ISA_A64 : ISA_X86;
    if (r->has_target && target_isa(r->target) != own)
        return fail(error, "%s is not a program for %s: leave --target out", r->files[0],
                    target_title(r->target));
    *out = r->has_target ? r->target : TARGET_AVX512;
    if (r->has_target || own == ISA_X86)
        return true;
    const emulator *qemu = emulator_find(error);
    if (qemu)
        *out = (target)(TARGET_NEON + qemu->best_target);
    return qemu != NULL;
}

static bool explain_no_entry(const linked_run *self, tracee *t, tracee_state state, double seconds,
                             GError **error)
{
    const char *path = self->request->files[0], *name = self->function.name;
    if (state == TRACEE_FAILED)
        return false;
    if (state == TRACEE_HUNG)
        return fail(error, "%s did not call %s within %g s: give a longer --timeout", path, name, seconds);
    if (state == TRACEE_THREADED)
        return fail(error, "%s starts a thread or a process before it calls %s: make it run on one", path,
                    name);
    if (state == TRACEE_FAULTED)
        return fail(error, "%s died before it called %s: %s", path, name, g_strsignal(t->signal));
    g_auto(process_result) result = process_finish(g_steal_pointer(&t->process));
    char *words = g_strchomp((result.err->len ? result.err : result.out)->str), *last = strrchr(words, '\n');
    return fail(error, "%s exited with status %d and never called %s, which may be inlined%s%.200s", path,
                t->exit_status, name, *words ? "; it last said: " : "", last ? last + 1 : words);
}

static bool start_runs(linked_run *self, GError **error)
{
    const request *r = self->request;
    g_auto(GStrv) argv = g_strdupv(r->files);
    g_free(argv[0]);
    argv[0] = g_strconcat(strchr(r->files[0], '/') ? "" : "./", r->files[0], NULL);
    /* Lazy binding saves the vector registers where their labels cannot follow. */
    const char *const settings[] = {"LD_BIND_NOW=1", "OMP_NUM_THREADS=1", "GLASSMM_NUM_THREADS=1",
                                    g_getenv("QEMU_LD_PREFIX") ? NULL : "QEMU_LD_PREFIX=" ARM_LIBRARIES,
                                    NULL};
    tracee_spec spec = {.process = {.argv = (const char *const *)argv, .settings = settings},
                        .vl = r->vl,
                        .vl_is_sve_too = !r->has_target,
                        .seconds = r->seconds > 0 ? r->seconds : DEFAULT_SECONDS};
    if (!choose_target(r, &spec.target, error))
        return false;
    self->lockstep.source.isa = target_isa(spec.target);
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        tracee *t = self->lockstep.runs[run] = tracee_start(&spec, error);
        if (!t)
            return false;
        tracee_state state = t->run_to(t, self->function.address + t->bias, error);
        if (state != TRACEE_GOING)
            return explain_no_entry(self, t, state, spec.seconds, error);
    }
    return true;
}

static bool read_tracee(void *context, uint64_t address, void *to, size_t bytes)
{
    tracee *t = context;
    return t->read(t, address, to, bytes);
}

static bool learn_scene(linked_run *self, GError **error)
{
    scene *where = &self->lockstep.source.scene;
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        tracee *t = self->lockstep.runs[run];
        const entry_state state = {.registers = t->state, .read = read_tracee, .context = t};
        entry_facts facts = entry_presume(self->request);
        scene own;
        if (!entry_read(&self->function, &state, &facts, error) ||
            !entry_scene(&self->function.convention, &facts, &own, error))
            return false;
        if (run == 0)
            *where = own;
        else if (memcmp(own.matrices, where->matrices, sizeof own.matrices) != 0)
            return fail(error, "%s passes %s other sizes or addresses each time that it runs: fix its seed",
                        self->request->files[0], self->function.name);
    }
    const shape size = where->size;
    if (self->request->shape_count && memcmp(self->request->shapes, &size, sizeof size) != 0)
        return fail(error, "the program calls %s at %zux%zux%zu, which --shape cannot change: leave it out",
                    self->function.name, size.m, size.n, size.k);
    return true;
}

static bool overwrite_matrices(linked_run *self, unsigned run, GError **error)
{
    const scene *where = &self->lockstep.source.scene;
    tracee *t = self->lockstep.runs[run];
    uint64_t first_cell = 0;
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const staged_matrix *m = &where->matrices[id];
        g_autofree void *cells = g_malloc_n(m->extent, element_size(where->type));
        fill_cells(where->type, cells, m->extent, first_cell, run);
        first_cell += m->extent;
        if (!t->write(t, m->address, cells, m->extent * element_size(where->type)))
            return fail(error,
                        "cannot write %c, taken to be %zux%zu at 0x%" G_GINT64_MODIFIER "x: is --args right?",
                        "ABC"[id], m -> rows, m -> columns, m -> address);
    }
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
            return fail(error,
                        "cannot read %c, taken to be %zux%zu at 0x%" G_GINT64_MODIFIER "x: is --args right?",
                        "ABC"[id], m -> rows, m -> columns, m -> address);
    }
    return true;
}

/* The stack protector's random word would pass for data. No run returns to a frame that holds its old one. */
static void share_canary(lockstep *l)
{
    uint64_t address = l->runs[0]->state->thread_pointer + X86_CANARY_OFFSET, canary;
    if (l->source.isa == ISA_A64 && !symbols_find(l->symbols, "__stack_chk_guard", &address, NULL))
        return;
    for (unsigned run = 1; run < MAX_RUNS && read_tracee(l->runs[0], address, &canary, sizeof canary); run++)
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
                g_strdup_printf("%c and %c share memory, so a cell of both has the name of only one",
                                "ABC"[id], "ABC"[next]));
    }
}

static bool prepare(linked_run *self, const record_options *options, GError **error)
{
    const request *r = self->request;
    lockstep *l = &self->lockstep;
    if (!r->function)
        return fail(error, "%s is a linked program: name the kernel in it with --function", r->files[0]);
    if (!entry_describe(r, r->files[0], &self->function, error))
        return false;
    if (access(r->files[0], X_OK) != 0)
        return fail(error, "%s may not be run: chmod +x it", r->files[0]);
    if (!start_runs(self, error) || !symbols_add(l->symbols, r->files[0], l->runs[0]->bias, error) ||
        !learn_scene(self, error))
        return false;
    for (unsigned run = 0; run < MAX_RUNS; run++) {
        if ((run > 0 && !overwrite_matrices(self, run, error)) || !copy_matrices(self, run, error))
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
    self->request = r;
    self->copies = g_ptr_array_new_with_free_func(g_free);
    l->symbols = symbols_new();
    l->max_steps = options->max_steps;
    l->source.runs = MAX_RUNS;
    l->source.fingerprints = true;
    l->source.free = linked_free;
    g_autoptr(event_source) source = &l->source;
    return prepare(self, options, error) ? g_steal_pointer(&source) : NULL;
}
