/* Reads the options of an origin, tells its kind, and refuses the options that mean nothing for that kind. */
#include "cli/kernel/origin.h"

#include "cli/kernel/options.h"
#include "inspect/subject/opencl/source.h"
#include "inspect/tarmac/read.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_given(const char *const (*options)[2], size_t count, const char *reason, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        if (options[i][1])
            return fail(error, "--%s %s", options[i][0], reason);
    }
    return true;
}

static bool options_suit_kind(const origin *o, GError **error)
{
    const request *r = &o->request;
    const char *const of_tarmac[][2] = {{"at", o->at}, {"program", o->program}, {"cpu", o->cpu}};
    const char *const of_kernel[][2] = {{"fill", o->fill},
                                        {"matrix-a", o->matrix_files[0]},
                                        {"matrix-b", o->matrix_files[1]},
                                        {"matrix-c", o->matrix_files[2]},
                                        {"padding", o->scalars.has_padding ? "" : NULL},
                                        {"alpha", o->scalars.has_alpha ? "" : NULL},
                                        {"beta", o->scalars.has_beta ? "" : NULL},
                                        {"cc", r->cc},
                                        {"cflags", r->cflags}};
    /* A mistyped name was taken for a kernel's, which is no fault of the options. */
    if (o->kind == ORIGIN_KERNEL && r->files && (o->at || o->program || o->cpu || o->call) &&
        access(r->files[0], R_OK) != 0)
        return fail(error, "cannot read %s: %s", r->files[0], g_strerror(errno));
    if (o->kind != ORIGIN_TARMAC &&
        !refuse_given(of_tarmac, G_N_ELEMENTS(of_tarmac), "is for a Tarmac file: leave it out", error))
        return false;
    if (o->kind != ORIGIN_PROGRAM && o->call)
        return fail(error, "--call is for a linked program: leave it out");
    if (o->kind == ORIGIN_TARMAC && r->files && r->files[1])
        return fail(error, "a Tarmac file is read alone, but '%s' follows it; --program takes the ELF file",
                    r->files[1]);
    return o->kind == ORIGIN_KERNEL ||
           refuse_given(
               of_kernel, G_N_ELEMENTS(of_kernel),
               o->kind == ORIGIN_TARMAC
                   ? "is for a kernel that glassmm calls: a trace has its own data, which --at describes"
                   : "is for a kernel that glassmm builds and calls: a program runs on its own data",
               error);
}

static bool values_agree(const origin *o, GError **error)
{
    char *const *files = o->matrix_files;
    if (o->fill && !g_str_equal(o->fill, "random") && !g_str_equal(o->fill, "index"))
        return fail(error, "unknown fill '%s': use random or index", o->fill);
    if ((files[0] || files[1] || files[2]) && !(files[0] && files[1]))
        return fail(error, "give both --matrix-a and --matrix-b; only --matrix-c may be left out");
    return !(o->fill && files[0]) || fail(error, "--fill and --matrix-a both set the values: give one");
}

static bool parse_max_steps(const char *text, origin *o, GError **error)
{
    guint64 steps = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, &steps, NULL))
        return fail(error, "bad --max-steps '%s': give a number of instructions, or 0 for no limit", text);
    o->has_max_steps = text != NULL;
    o->max_steps = steps;
    return true;
}

static bool parse_call(const char *text, origin *o, GError **error)
{
    guint64 number = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT32, &number, NULL))
        return fail(error, "bad --call '%s': calls count from 1", text);
    o->call = (unsigned)number;
    return true;
}

bool origin_parse_call_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                               origin *out, GError **error)
{
    g_autofree char *padding = NULL, *alpha = NULL, *beta = NULL;
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry shared[] = {
        {"padding", 0, 0, text, &padding, "Elements to add to lda, ldb and ldc", "A,B,C"},
        {"alpha", 0, 0, text, &alpha, "The value of alpha; by default 1", "X"},
        {"beta", 0, 0, text, &beta, "The value of beta; by default 0", "X"},
        {"fill", 0, 0, text, &out->fill, "Show values: random, or 1 + the row-major index", "random|index"},
        {"matrix-a", 0, 0, text, &out->matrix_files[0], "Show values, with A from this file", "MATRIX"},
        {"matrix-b", 0, 0, text, &out->matrix_files[1], "Likewise B", "MATRIX"},
        {"matrix-c", 0, 0, text, &out->matrix_files[2], "Likewise what C holds before the call", "MATRIX"},
    };
    g_autoptr(GArray) options = console_join_options(own, shared, G_N_ELEMENTS(shared));
    if (!kernel_parse_options(argc, argv, help, &g_array_index(options, GOptionEntry, 0), &out->request,
                              error) ||
        !scalars_parse(padding, alpha, beta, &out->scalars, error))
        return false;
    if (out->request.shape_count > 1)
        return fail(error, "%s looks at one shape: give --shape once", argv[0]);
    return values_agree(out, error);
}

bool origin_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                          origin *out, GError **error)
{
    g_autofree char *max_steps = NULL, *nth = NULL;
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry shared[] = {
        {"max-steps", 0, 0, text, &max_steps, "Stop after this many instructions; 0 for no limit", "N"},
        {"call", 0, 0, text, &nth, "A linked program: which call of --function; by default 1", "N"},
        {"at", 0, 0, text, &out->at, "Tarmac: where the matrices lie", "A=ADDR,B=ADDR,C=ADDR"},
        {"program", 0, 0, text, &out->program, "Tarmac: the program that ran, for names and lines", "ELF"},
        {"cpu", 0, 0, text, &out->cpu, "Tarmac: whose records to follow", "NAME"},
    };
    g_autoptr(GArray) options = console_join_options(own, shared, G_N_ELEMENTS(shared));
    if (!origin_parse_call_options(argc, argv, help, &g_array_index(options, GOptionEntry, 0), out, error) ||
        !parse_max_steps(max_steps, out, error) || !parse_call(nth, out, error))
        return false;
    const request *r = &out->request;
    if (request_is_linked_program(r))
        out->kind = ORIGIN_PROGRAM;
    else if (r->files && tarmac_is_trace(r->files[0]))
        out->kind = ORIGIN_TARMAC;
    return options_suit_kind(out, error);
}

bool origin_has_instructions(const origin *o, const char *command, GError **error)
{
    return !source_is_opencl(&o->request) ||
           fail(error,
                "%s shows a CPU's instructions, and an OpenCL device does not show its own: "
                "`glassmm why` follows one element, and `glassmm capture` shows values",
                command);
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return one && other && stat(one, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool origin_spares_inputs(const origin *o, const char *path, char **others, GError **error)
{
    bool is_input = is_same_file(path, o->program);
    for (char **file = o->request.files; file && *file; file++)
        is_input |= is_same_file(path, *file);
    for (char **file = others; file && *file; file++)
        is_input |= is_same_file(path, *file);
    for (size_t id = 0; id < G_N_ELEMENTS(o->matrix_files); id++)
        is_input |= is_same_file(path, o->matrix_files[id]);
    return !is_input || fail(error, "-o %s would replace an input: name another file", path);
}
