/* From the user's files to a program: aim, compile, choose the kernel, link. The steps are in compile/. */
#include "inspect/subject/program.h"

#include "inspect/subject/compile/aim.h"
#include "inspect/subject/compile/builtin.h"
#include "inspect/subject/compile/link.h"
#include "inspect/subject/opencl/build.h"
#include "inspect/subject/opencl/source.h"

static bool open_units(toolchain *tools, program *p, GPtrArray *units, GError **error)
{
    const request *r = tools->request;
    bool has_files = r->files && r->files[0];
    if (has_files == (r->builtin != NULL))
        return fail(error, "name either the kernel's files or a back end with --builtin");
    g_autofree char *wrapper = has_files ? NULL : builtin_write(tools, p->notes, error);
    if (!has_files && !wrapper)
        return false;
    p->name = has_files ? g_strdup(r->files[0]) : g_strconcat("built-in ", r->builtin, NULL);
    char *const *paths = has_files ? r->files : (char *[]){wrapper, NULL};
    for (unsigned i = 0; paths[i]; i++) {
        unit *u = unit_open(paths[i], p->folder, i, error);
        if (!u)
            return false;
        g_ptr_array_add(units, u);
    }
    return true;
}

static void describe_kernel(program *p, const candidate *kernel)
{
    const function *f = kernel->function;
    const object *o = kernel->unit->object;
    p->function = g_strdup(f->title);
    p->symbol = g_strdup(f->symbol);
    p->object = g_strdup(o->path);
    p->compile_step = g_strdupv(kernel->unit->compile_step);
    p->has_signature = f->has_signature;
    p->parameter_count = f->parameter_count;
    for (size_t i = 0; i < f->parameter_count; i++) {
        p->parameters[i] = f->parameters[i];
        p->parameters[i].name = g_strdup(f->parameters[i].name);
    }
    if (kernel->definition) {
        p->expects_streaming = kernel->definition->expects_streaming;
        p->shares_za = kernel->definition->shares_za;
    } else if (f->has_signature && o->uses_za) {
        /* DWARF lacks these attributes, but a compiler leaves SMSTART out only where the caller does it. */
        p->expects_streaming = !o->starts_streaming;
        p->shares_za = !o->starts_za;
    }
}

static bool build(program *p, toolchain *tools, GError **error)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
    if (!open_units(tools, p, units, error) || !aim_by_source(tools, units, p->notes, error))
        return false;
    for (guint i = 0; i < units->len; i++) {
        if (!unit_compile(units->pdata[i], tools, p->notes, error))
            return false;
    }
    if (tools->openmp && !toolchain_has_threads(tools))
        g_ptr_array_add(p->notes,
                        g_strdup("there is no OpenMP library for SME code, so its pragmas start no threads"));
    /* The linker must be the one that goes with the compiler, even if the target is raised. */
    toolchain linking = *tools;
    candidate kernel;
    if (!aim_by_code(tools, units, error) || !choose_kernel(units, tools->request, &kernel, p->notes, error))
        return false;
    p->target = tools->target;
    if (tools->request->vl && target_isa(p->target) == ISA_X86)
        g_ptr_array_add(p->notes, g_strdup("--vl is ignored: it is for SVE and SME, and this is x86 code"));
    describe_kernel(p, &kernel);
    return !tools->to_run || (p->executable = link_harness(&linking, units, &kernel, error)) != NULL;
}

static bool split_flags(const char *text, GStrv *words, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!text || g_shell_parse_argv(text, NULL, words, &failure) ||
        failure->code == G_SHELL_ERROR_EMPTY_STRING)
        return true;
    return fail(error, "--cflags has an unclosed quote or ends in a backslash: %s", text);
}

static bool can_run_opencl(const request *r, bool to_run, GError **error)
{
    return (to_run && !r->unguarded) ||
           fail(error, "%s is OpenCL C, whose instructions only its driver knows: use check, why or capture",
                r->files[0]);
}

static bool suits_cpu(const request *r, GError **error)
{
    const char *option = r->device        ? "--device"
                         : r->global      ? "--global"
                         : r->local       ? "--local"
                         : r->local_bytes ? "--local-bytes"
                                          : NULL;
    if (r->has_target && r->target == TARGET_OPENCL)
        option = "--target opencl";
    return !option || fail(error, "%s is for OpenCL kernels: give a .cl file, or leave it out", option);
}

static program *make(const request *r, bool to_run, GError **error)
{
    g_auto(GStrv) flags = NULL;
    g_autoptr(program) p = g_new0(program, 1);
    p->notes = g_ptr_array_new_with_free_func(g_free);
    p->folder = workdir_new(error);
    if (!p->folder || !split_flags(r->cflags, &flags, error))
        return NULL;
    if (source_is_opencl(r))
        return can_run_opencl(r, to_run, error) && opencl_build(p, r, flags, error) ? g_steal_pointer(&p)
                                                                                    : NULL;
    if (!suits_cpu(r, error))
        return NULL;
    toolchain tools = {
        .request = r, .folder = p->folder, .user_flags = flags, .target = r->target, .to_run = to_run};
    return build(p, &tools, error) ? g_steal_pointer(&p) : NULL;
}

program *program_build(const request *r, GError **error) { return make(r, true, error); }

program *program_compile(const request *r, GError **error) { return make(r, false, error); }

static void opencl_program_free(opencl_program *cl)
{
    g_free(cl->source);
    g_clear_pointer(&cl->tokens, g_array_unref);
    g_free(cl->options);
    g_free(cl->device);
    g_free(cl);
}

void program_free(program *p)
{
    g_clear_pointer(&p->opencl, opencl_program_free);
    g_free(p->name);
    g_free(p->function);
    g_free(p->symbol);
    g_free(p->executable);
    for (size_t i = 0; i < p->parameter_count; i++)
        g_free(p->parameters[i].name);
    g_ptr_array_unref(p->notes);
    g_free(p->object);
    g_strfreev(p->compile_step);
    g_clear_pointer(&p->folder, workdir_free);
    g_free(p);
}
