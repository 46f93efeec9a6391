/* Compiles the source twice, once to be stepped and once to report its accesses to the scout, and links both
 * with an entry that takes the kernel's arguments. */
#include "inspect/subject/twin.h"

#include "inspect/subject/compile/toolchain.h"
#include "inspect/subject/resources.h"

#include <string.h>

#define ENTRY "glassmm_twin"

/* For each __local parameter: more than a device has, and untouched pages cost nothing. */
enum { LOCAL_BYTES = 16 << 20 };

static bool write_text(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static void add_watching(command *c)
{
    static const char *const settings[] = {"-asan-instrumentation-with-call-threshold=0", "-asan-globals=0",
                                           "-asan-stack=0", "-asan-opt=0",
                                           "-asan-kernel-mem-intrinsic-prefix"};
    command_add(c, "-fsanitize=kernel-address", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        command_add(c, "-mllvm", settings[i], NULL);
}

/* The other options in --cflags are for the device's compiler. */
static void keep_portable_flags(GStrv flags)
{
    GStrv kept = flags;
    for (bool is_value = false; flags && *flags; flags++) {
        char *flag = g_steal_pointer(flags);
        const bool is_portable = is_value || g_regex_match_simple("^-([DUI]|cl-std=)", flag, G_REGEX_RAW, 0);
        is_value = !is_value && is_portable && strlen(flag) == 2;
        if (is_portable)
            *kept++ = flag;
        else
            g_free(flag);
    }
}

/* Loops stay loops, so that an instruction has one line and a branch is one of the source's. */
static command compiler(const request *r, const char *builtins)
{
    g_auto(GStrv) flags = NULL;
    if (r->cflags && g_shell_parse_argv(r->cflags, NULL, &flags, NULL))
        keep_portable_flags(flags);
    const request with_clang = {.cc = "clang-19", .includes = r->includes, .defines = r->defines};
    const toolchain tools = {
        .request = &with_clang, .user_flags = flags, .target = MIN(target_limit(ISA_X86), TARGET_AVX2)};
    g_autofree char *folder = g_path_get_dirname(r->files[0]);
    command c = toolchain_compiler(&tools, false, false);
    c.package = "clang-19";
    command_add(&c, "-O1", "-w", "-fno-caret-diagnostics", "-ftrivial-auto-var-init=pattern", "-cl-no-stdinc",
                "-include", builtins, "-I", folder, "-D__OPENCL_VERSION__=120", "-c", "-x", "cl", NULL);
    return c;
}

/* Of the object's symbols only the kernel stays global, as ENTRY_`build`. Returns its path. */
static char *compile(const subject *s, const char *build, bool is_watched, GError **error)
{
    g_autofree char *builtins = resources_find("twin-builtins.cl", error);
    if (!builtins)
        return NULL;
    g_autofree char *symbol = g_strconcat(ENTRY "_", build, NULL), *name = g_strconcat(symbol, ".o", NULL);
    g_autofree char *object = workdir_file(s->program->folder, name);
    g_autofree char *source = workdir_file(s->program->folder, "twin.cl");
    if (!write_text(source, s->program->opencl->source, error))
        return NULL;
    g_auto(command) c = compiler(s->request, builtins);
    if (is_watched)
        add_watching(&c);
    command_add(&c, source, "-o", object, NULL);

    g_autofree char *renaming = g_strconcat(s->program->function, "=", symbol, NULL);
    g_auto(command) edit = toolchain_objcopy(&(toolchain){.target = TARGET_X86});
    command_add(&edit, "--redefine-sym", renaming, "--keep-global-symbol", symbol, object, NULL);
    const bool done = command_run(&c, "the kernel does not compile for this CPU", error) &&
                      command_run(&edit, "cannot prepare the kernel's object file", error);
    return done ? g_steal_pointer(&object) : NULL;
}

static const char *type_of(const parameter_use *use)
{
    static const char *const types[] = {[PARAMETER_INTEGER] = "long",
                                        [PARAMETER_F32] = "float",
                                        [PARAMETER_F64] = "double",
                                        [PARAMETER_POINTER] = "void *"};
    return types[use->kind];
}

static char *write_entry(const subject *s, GError **error)
{
    g_autoptr(GString) text = g_string_new("#line 1 \"" GENERATED_SOURCE "\"\n");
    g_autoptr(GString) parameters = g_string_new(NULL), arguments = g_string_new(NULL);
    g_autoptr(GString) saving = g_string_new(NULL);
    for (size_t i = 0; i < s->convention.count; i++) {
        const parameter_use *use = &s->convention.uses[i];
        g_string_append_printf(parameters, "%s%s given%zu", i ? ", " : "", type_of(use), i);
        g_string_append_printf(arguments, "%ssaved%zu", i ? ", " : "", i);
        if (use->role == ROLE_LOCAL) {
            const char *name = s->program->parameters[i].name;
            g_string_append_printf(text, "static _Alignas(128) char saved%zu[%d] __asm__(\"local%zu.%s\");\n",
                                   i, LOCAL_BYTES, i, name ? name : "memory");
        } else {
            g_string_append_printf(text, "static %s saved%zu;\n", type_of(use), i);
            g_string_append_printf(saving, "saved%zu = given%zu; ", i, i);
        }
    }
    g_string_append_printf(text,
                           "typedef void kernel(%s);\n"
                           "kernel " ENTRY "_plain, " ENTRY "_watched;\n"
                           "void " ENTRY "_launch(void (*)(void), void (*)(void));\n"
                           "static void plain(void) { " ENTRY "_plain(%s); }\n"
                           "static void watched(void) { " ENTRY "_watched(%s); }\n"
                           "void " ENTRY "(%s) { %s" ENTRY "_launch(plain, watched); }\n",
                           parameters->str, arguments->str, arguments->str, parameters->str, saving->str);
    g_autofree char *path = workdir_file(s->program->folder, "twin.c");
    return write_text(path, text->str, error) ? g_steal_pointer(&path) : NULL;
}

static program *build(const subject *s, GError **error)
{
    if (host_isa() != ISA_X86) {
        (void)fail(error, "an OpenCL kernel can be stepped only on an x86-64 machine");
        return NULL;
    }
    g_autofree char *library = resources_find("libglassmm_twin.a", error);
    g_autofree char *plain = library ? compile(s, "plain", false, error) : NULL;
    g_autofree char *watched = plain ? compile(s, "watched", true, error) : NULL;
    g_autofree char *entry = watched ? write_entry(s, error) : NULL;
    if (!entry)
        return NULL;
    g_autofree char *linked = g_shell_quote(library);
    const request r = {.files = (char *[]){entry, plain, watched, NULL}, .function = ENTRY, .cflags = linked};
    return program_build(&r, error);
}

static subject *open_twin(const subject *s, GError **error)
{
    g_autoptr(subject) twin = g_new0(subject, 1);
    twin->request = s->request;
    twin->convention = s->convention;
    twin->program = build(s, error);
    if (!twin->program)
        return NULL;
    /* The entry supplies local memory. */
    for (parameter_use *use = twin->convention.uses; use < twin->convention.uses + s->convention.count; use++)
        use->role = use->role == ROLE_LOCAL ? ROLE_LITERAL : use->role;
    g_free(twin->program->name);
    twin->program->name = g_strdup(s->program->name);
    twin->runner = runner_open(twin->program, error);
    for (char **file = s->request->files; twin->runner && *file; file++)
        symbols_spell_file(runner_symbols(twin->runner), *file);
    return twin->runner ? g_steal_pointer(&twin) : NULL;
}

subject *subject_twin(subject *s, GError **error)
{
    if (!s->twin)
        s->twin = open_twin(s, error);
    return s->twin;
}

/* clang calls it "kernel.As", or "kernel.As.0" once it is split. The entry's arrays are named alike. */
char *twin_local_array(const subject *s, uint64_t address)
{
    const char *symbol = s && s->twin ? symbols_variable(runner_symbols(s->twin->runner), address) : NULL;
    const char *dot = symbol ? strchr(symbol, '.') : NULL;
    return dot ? g_strndup(dot + 1, strcspn(dot + 1, ".")) : NULL;
}
