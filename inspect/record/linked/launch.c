/* Tells a linked program from other files, runs it to the call, and says why it never got there. */
#include "inspect/record/linked/launch.h"

#include "inspect/record/fill.h"
#include "inspect/record/record.h"
#include "inspect/subject/compile/debug_file.h"

#include <inttypes.h>
#include <unistd.h>

enum { X86_SP = 4, A64_LINK = 30 };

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
    const unsigned machine = program_machine(r->files[0]);
    const isa own = machine == EM_AARCH64 ? ISA_A64 : ISA_X86;
    if (own == ISA_X86 && machine != EM_X86_64)
        return fail(error, "%s is for neither x86-64 nor AArch64", r->files[0]);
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

static tracee *start(const launch *l, GError **error)
{
    const request *r = l->request;
    if (access(r->files[0], X_OK) != 0) {
        (void)fail(error, "%s may not be run: chmod +x it", r->files[0]);
        return NULL;
    }
    g_auto(GStrv) argv = g_strdupv(r->files);
    g_free(argv[0]);
    argv[0] = g_strconcat(strchr(r->files[0], '/') ? "" : "./", r->files[0], NULL);
    tracee_spec spec = {.process = {.argv = (const char *const *)argv}, .vl = r->vl, .seconds = l->seconds};
    return choose_target(r, &spec.target, error) ? tracee_start(&spec, error) : NULL;
}

static bool explain_no_entry(const launch *l, tracee *t, tracee_state state, unsigned calls, GError **error)
{
    const char *path = l->request->files[0], *name = l->request->function;
    if (state == TRACEE_FAILED)
        return false;
    if (state == TRACEE_HUNG)
        return fail(error, "%s did not call %s within %g s: give a longer --timeout", path, name, l->seconds);
    if (state == TRACEE_THREADED)
        return fail(error, "%s calls %s among several threads or processes: make it run on one", path, name);
    if (calls)
        return fail(error, "%s ends after call %u of %s: give a smaller --call", path, calls, name);
    if (state == TRACEE_FAULTED)
        return fail(error, "%s died before it called %s: %s", path, name, g_strsignal(t->signal));
    g_auto(process_result) result = process_finish(g_steal_pointer(&t->process));
    char *words = g_strchomp((result.err->len ? result.err : result.out)->str), *last = strrchr(words, '\n');
    return fail(error, "%s exited with status %d and never called %s%s%s%.200s", path, t->exit_status, name,
                t->exit_status ? "" : ", which may be inlined", *words ? "; it last said: " : "",
                last ? last + 1 : words);
}

static tracee_state run_to_return(tracee *t, GError **error)
{
    uint64_t address = t->state->general[A64_LINK];
    if (t->state->isa == ISA_X86)
        t->read(t, t->state->general[X86_SP], &address, sizeof address);
    return t->run_to(t, address, error);
}

bool launch_finish_call(tracee *t) { return run_to_return(t, NULL) == TRACEE_GOING; }

tracee *launch_to_entry(const launch *l, GError **error)
{
    g_autoptr(tracee) t = start(l, error);
    if (!t)
        return NULL;
    tracee_state state = t->run_to(t, l->address + t->bias, error);
    unsigned calls = 0;
    for (; state == TRACEE_GOING && calls < l->calls_to_pass; calls++) {
        state = run_to_return(t, error);
        if (state == TRACEE_GOING)
            state = t->run_to(t, l->address + t->bias, error);
    }
    return state == TRACEE_GOING || explain_no_entry(l, t, state, calls, error) ? g_steal_pointer(&t) : NULL;
}

static bool read_tracee(void *context, uint64_t address, void *to, size_t bytes)
{
    tracee *t = context;
    return t->read(t, address, to, bytes);
}

entry_state launch_state(tracee *t)
{
    return (entry_state){.registers = t->state, .read = read_tracee, .context = t};
}

bool launch_fail_matrix(const scene *where, matrix_id id, GError **error)
{
    const staged_matrix *m = &where->matrices[id];
    return fail(error,
                "%s is taken to be %zux%zu at 0x%" PRIx64 ", which is not all mapped: is --args right?",
                matrix_name(id), m->rows, m->columns, m->address);
}

bool launch_overwrite(tracee *t, const scene *where, unsigned run, GError **error)
{
    uint64_t first_cell = 0;
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const staged_matrix *m = &where->matrices[id];
        g_autofree void *cells = g_malloc_n(m->extent, element_size(where->type));
        fill_cells(where->type, cells, m->extent, first_cell, run);
        first_cell += m->extent;
        if (!t->write(t, m->address, cells, m->extent * element_size(where->type)))
            return launch_fail_matrix(where, id, error);
    }
    return true;
}
