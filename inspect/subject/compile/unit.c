/* Compiles one file. C and C++ are preprocessed apart, so that they can be read and edited in between. */
#include "inspect/subject/compile/unit.h"

#include "inspect/subject/compile/listing.h"
#include "inspect/subject/compile/preserve.h"
#include "inspect/subject/compile/prune.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(unit, unit_free)

static const char *const languages[] = {[UNIT_C] = "c",
                                        [UNIT_CXX] = "c++",
                                        [UNIT_ASSEMBLY] = "assembler",
                                        [UNIT_MACRO_ASSEMBLY] = "assembler-with-cpp"};

static bool header_is_cxx(const char *text)
{
    g_autoptr(GArray) tokens = tokens_read(text);
    for (const token *t = (const token *)tokens->data; t && t->text; t++) {
        bool bare_include =
            token_is(t, "include") && token_is(t + 1, "<") && t[2].text && token_is(t + 3, ">");
        if (bare_include || (token_is(t, "template") && token_is(t + 1, "<")) ||
            token_among(t, (const char *[]){"namespace", "constexpr", "static_cast", "reinterpret_cast",
                                            "std", NULL}))
            return true;
    }
    return false;
}

static bool find_kind(unit *u, GError **error)
{
    static const char *const endings[] = {[UNIT_C] = "\\.(c|h|inc)$",
                                          [UNIT_CXX] = "\\.(cpp|cc|cxx|c\\+\\+|C|hpp|hh|hxx)$",
                                          [UNIT_ASSEMBLY] = "\\.s$",
                                          [UNIT_MACRO_ASSEMBLY] = "\\.(S|sx)$",
                                          [UNIT_BUILT] = "\\.(o|so(\\.[0-9]+)*)$"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        u->kind = (unit_kind)i;
        if (g_regex_match_simple(endings[i], u->path, G_REGEX_RAW, 0))
            return true;
    }
    return fail(error,
                "%s is no kind of file that holds a kernel: give a .c, .cpp, .h, .s, .S, .o, .so or .cl file",
                u->path);
}

bool unit_is_readable(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) || access(path, R_OK))
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not a regular file: give the kernel's source or object file", path);
    return true;
}

static bool load(unit *u, GError **error)
{
    if (!unit_is_readable(u->path, error) || !find_kind(u, error))
        return false;
    if (u->kind == UNIT_BUILT)
        return (u->object = object_read(u->path, error)) != NULL;
    if (!g_file_get_contents(u->path, &u->text, NULL, error))
        return false;
    if (g_str_has_suffix(u->path, ".h") && header_is_cxx(u->text))
        u->kind = UNIT_CXX;
    return true;
}

unit *unit_open(const char *path, const workdir *folder, unsigned number, GError **error)
{
    g_autoptr(unit) u = g_new0(unit, 1);
    u->path = g_strdup(path);
    u->prefix = g_strdup_printf("%s/file%u", folder->path, number + 1);
    return load(u, error) ? g_steal_pointer(&u) : NULL;
}

void unit_free(unit *u)
{
    g_free(u->path);
    g_free(u->prefix);
    g_free(u->text);
    g_clear_pointer(&u->outline, outline_free);
    g_strfreev(u->compile_step);
    g_clear_pointer(&u->object, object_free);
    g_free(u);
}

/* Ends the command with the input, and runs it to make the unit's file with that ending. */
static bool translate(unit *u, command *c, const char *language, const char *input, const char *ending,
                      GError **error)
{
    g_autofree char *argument = path_argument(input), *output = g_strconcat(u->prefix, ending, NULL);
    g_autofree char *what = g_strdup_printf("%s does not compile", u->path);
    command_add(c, "-x", language, argument, "-o", output, NULL);
    return command_run(c, what, error);
}

static bool preprocess(unit *u, const toolchain *tools, bool every_extension, evidence *e, GError **error)
{
    g_auto(command) c = toolchain_compiler(tools, u->kind == UNIT_CXX, every_extension);
    g_autofree char *output = g_strconcat(u->prefix, ".i", NULL);
    command_add(&c, "-E", "-w", NULL);
    g_clear_pointer(&u->text, g_free);
    if (!translate(u, &c, languages[u->kind], u->path, ".i", error) ||
        !g_file_get_contents(output, &u->text, NULL, error))
        return false;
    g_autoptr(GArray) tokens = tokens_read(u->text);
    evidence_from_tokens(tokens, e);
    g_clear_pointer(&u->outline, outline_free);
    u->outline = outline_new(tokens);
    return true;
}

bool unit_preprocess(unit *u, const toolchain *tools, evidence *e, GError **error)
{
    return preprocess(u, tools, false, e, error);
}

static bool write_text(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static void record_step(unit *u, const toolchain *tools, bool every_extension)
{
    g_auto(command) c = toolchain_compiler(tools, u->kind == UNIT_CXX, every_extension);
    g_autofree char *argument = path_argument(u->path);
    command_add(&c, "-c", "-x", languages[u->kind], argument, NULL);
    g_strfreev(u->compile_step);
    u->compile_step = g_strdupv((GStrv)c.words->pdata);
}

static bool compile_preserved(unit *u, const toolchain *tools, bool every_extension, GError **error)
{
    bool is_cxx = u->kind == UNIT_CXX;
    g_autofree char *path = g_strconcat(u->prefix, ".i", NULL);
    const bool guarded = tools->to_run && !tools->request->unguarded;
    g_autofree char *text = preserve_source(u->text, u->outline, is_cxx, guarded);
    prune_intrinsics(text);
    g_auto(command) c = toolchain_compiler(tools, is_cxx, every_extension);
    command_add(&c, "-c", "-w", NULL);
    /* An optimiser is free to take an unset sum for zero. A tail call would hide the line that made it. */
    if (guarded)
        command_add(&c, "-ftrivial-auto-var-init=pattern", "-fno-optimize-sibling-calls", NULL);
    record_step(u, tools, every_extension);
    return write_text(path, text, error) &&
           translate(u, &c, is_cxx ? "c++-cpp-output" : "cpp-output", path, ".o", error);
}

static bool lacks_extension(const GError *failure)
{
    return g_regex_match_simple(
        "target specific option mismatch|target feature|instruction requires|ISA extension|"
        "streaming function|does not support|needs isa option",
        failure->message, G_REGEX_RAW, 0);
}

static bool compile_source(unit *u, const toolchain *tools, GPtrArray *notes, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (compile_preserved(u, tools, false, &failure))
        return true;
    bool widen = lacks_extension(failure) && !(tools->request->has_target && tools->target < TARGET_AVX512);
    if (widen && preprocess(u, tools, true, &(evidence){0}, NULL) && compile_preserved(u, tools, true, NULL))
        return true;

    /* The file as it is gives the message that its author would see. */
    g_auto(command) c = toolchain_compiler(tools, u->kind == UNIT_CXX, widen);
    command_add(&c, "-c", "-w", NULL);
    if (!translate(u, &c, languages[u->kind], u->path, ".o", error))
        return false;
    record_step(u, tools, widen);
    g_ptr_array_add(notes, g_strdup_printf("%s builds only unguarded, so the optimiser may drop static "
                                           "functions, or hide an unset variable or a faulty load",
                                           u->path));
    return true;
}

static bool assemble(unit *u, const toolchain *tools, GPtrArray *notes, GError **error)
{
    /* Assembly says itself what it uses, so everything is allowed. */
    toolchain all = *tools;
    bool is_arm = target_isa(tools->target) == ISA_A64;
    all.openmp = false;
    if (is_arm && (!tools->request->cc || strstr(tools->request->cc, "clang")))
        all.target = TARGET_SME2;
    g_auto(command) c = toolchain_compiler(&all, false, is_arm);
    record_step(u, &all, is_arm);
    g_autofree char *folder = g_path_get_dirname(u->path), *beside = path_argument(folder);
    command_add(&c, "-c", "-I", beside, NULL);

    g_autofree char *mended = listing_mend(u->path, u->text, notes);
    g_autofree char *input = mended ? g_strconcat(u->prefix, ".s", NULL) : g_strdup(u->path);
    return (!mended || write_text(input, mended, error)) &&
           translate(u, &c, languages[u->kind], input, ".o", error);
}

bool unit_compile(unit *u, const toolchain *tools, GPtrArray *notes, GError **error)
{
    if (u->kind == UNIT_BUILT)
        return true;
    if (!(unit_is_source(u) ? compile_source : assemble)(u, tools, notes, error))
        return false;
    g_autofree char *path = g_strconcat(u->prefix, ".o", NULL);
    return (u->object = object_read(path, error)) != NULL;
}
