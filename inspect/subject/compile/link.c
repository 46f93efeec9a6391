/* The link step: the user's `main` makes way for the harness's, and a stub points that at the kernel. */
#include "inspect/subject/compile/link.h"

#include "inspect/subject/process.h"
#include "inspect/subject/resources.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool add_resource(command *c, const toolchain *tools, const char *name, GError **error)
{
    g_autofree char *path =
        (target_isa(tools->target) == ISA_A64 ? resources_find_arm : resources_find)(name, error);
    command_add(c, path, NULL);
    return path != NULL;
}

static bool add_stub(command *c, const toolchain *tools, const char *symbol, GError **error)
{
    g_autofree char *path = workdir_file(tools->folder, "stub.s");
    g_autofree char *text =
        g_strdup_printf(".data\n.balign 8\n.globl glassmm_kernel\n.type glassmm_kernel, %%object\n"
                        ".size glassmm_kernel, 8\nglassmm_kernel: .quad \"%s\"\n",
                        symbol);
    command_add(c, path, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool only_main_needs(const object *o, const char *symbol)
{
    bool needed = false;
    for (guint i = 0; i < o->mentions->len; i++) {
        const mention *m = &g_array_index(o->mentions, mention, i);
        if (m->to == symbol && !g_str_equal(m->from, "main"))
            return false;
        needed |= m->to == symbol;
    }
    return needed;
}

static bool add_object(command *c, const toolchain *tools, const unit *u, const candidate *kernel,
                       GError **error)
{
    const object *o = u->object;
    g_auto(command) edit = toolchain_objcopy(tools);
    if (kernel->unit == u && !kernel->function->is_global)
        command_add(&edit, "--globalize-symbol", kernel->function->symbol, NULL);
    for (guint i = 0; i < o->functions->len; i++) {
        if (g_str_equal(g_array_index(o->functions, function, i).symbol, "main"))
            command_add(&edit, "--localize-symbol", "main", NULL);
    }
    /* Built elsewhere, `main` may share a section with the kernel, and so stay in the program. */
    for (guint i = 0; !unit_is_source(u) && i < o->undefined->len; i++) {
        if (only_main_needs(o, o->undefined->pdata[i]))
            command_add(&edit, "--weaken-symbol", o->undefined->pdata[i], NULL);
    }
    g_autofree char *input = path_argument(o->path), *output = g_strconcat(u->prefix, "-linked.o", NULL);
    bool unchanged = edit.words->len == 1;
    command_add(c, unchanged ? input : output, NULL);
    command_add(&edit, input, output, NULL);
    return unchanged || command_run(&edit, "cannot prepare the kernel's object file", error);
}

static void add_run_path(command *c, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    command_add(c, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

/* The loader looks for a library by the name recorded in it, which need not be its file's. */
static bool add_library(command *c, const toolchain *tools, const object *o, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(o->path, NULL);
    if (o->soname && !strchr(o->soname, '/')) {
        g_autofree char *alias = workdir_file(tools->folder, o->soname);
        if (symlink(path, alias))
            return fail(error, "cannot link with %s as %s: %s", o->path, o->soname, g_strerror(errno));
        add_run_path(c, alias);
    }
    add_run_path(c, path);
    command_add(c, "-Wl,--no-as-needed,--allow-shlib-undefined,--disable-new-dtags", path, NULL);
    return true;
}

/* Names the cross toolchain's loader and libraries in the program, so that QEMU needs no sysroot. */
static bool add_cross_loader(command *c, const toolchain *tools, GError **error)
{
    g_auto(command) ask = toolchain_linker(tools, false);
    g_auto(process_result) answer = {0};
    command_add(&ask, "-print-file-name=ld-linux-aarch64.so.1", NULL);
    process_spec spec = {.argv = (const char *const *)ask.words->pdata, .package = ask.package};
    if (!process_run(&spec, 60, &answer, error))
        return false;
    const char *loader = g_strchomp(answer.out->str);
    if (!g_path_is_absolute(loader))
        return fail(error, "there is no AArch64 loader for a shared library: install libc6-dev-arm64-cross");
    command_add(c, "-Xlinker", "-dynamic-linker", "-Xlinker", loader, NULL);
    add_run_path(c, loader);
    return true;
}

static bool add_inputs(command *c, const toolchain *tools, const GPtrArray *units, const candidate *kernel,
                       GError **error)
{
    bool is_dynamic = false, needs_cxx = false;
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        is_dynamic |= u->object->is_shared;
        needs_cxx |= u->object->needs_cxx && !u->object->is_shared;
        if (!(u->object->is_shared ? add_library(c, tools, u->object, error)
                                   : add_object(c, tools, u, kernel, error)))
            return false;
    }
    if (!add_resource(c, tools, "libglassmm_harness.a", error) ||
        (tools->request->builtin && !add_resource(c, tools, "libglassmm.a", error)))
        return false;
    for (size_t i = 0; tools->user_flags && tools->user_flags[i]; i++)
        command_add(c, tools->user_flags[i], NULL);
    command_add(c, "-lm", "-pthread", NULL);
    if (needs_cxx)
        command_add(c, "-lstdc++", "-lm", NULL);
    if (target_isa(tools->target) == ISA_A64 && !is_dynamic)
        command_add(c, "-static", NULL);
    return !is_dynamic || target_isa(tools->target) == host_isa() || add_cross_loader(c, tools, error);
}

char *link_harness(const toolchain *tools, const GPtrArray *units, const candidate *kernel, GError **error)
{
    g_autofree char *path = workdir_file(tools->folder, "harness");
    g_autofree char *what = g_strdup_printf(
        "%s does not link; name every file that it needs, and libraries in --cflags", kernel->unit->path);
    g_auto(command) c = toolchain_linker(tools, false);
    command_add(&c, "-no-pie", "-Wl,--gc-sections,-z,noexecstack", "-o", path, NULL);
    bool linked = add_stub(&c, tools, kernel->function->symbol, error) &&
                  add_inputs(&c, tools, units, kernel, error) && command_run(&c, what, error);
    return linked ? g_steal_pointer(&path) : NULL;
}
