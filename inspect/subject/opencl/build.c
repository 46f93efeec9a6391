/* Builds a .cl file on its device, and chooses the kernel. */
#include "inspect/subject/opencl/build.h"

#include "inspect/subject/compile/choice.h"
#include "inspect/subject/opencl/signature.h"
#include "inspect/subject/opencl/source.h"
#include "inspect/subject/process.h"
#include "inspect/subject/resources.h"
#include "runtime/opencl/protocol.h"

#include <string.h>

enum { MOST_LOG_LINES = 30 };

static bool refuse(const char *message, GError **error)
{
    const char *end = message;
    for (int line = 0; line < MOST_LOG_LINES && *end; line++)
        end += strcspn(end + 1, "\n") + 1;
    return fail(error, "%.*s", (int)(end - message), message);
}

static json_t *ask(const char *const *argv, GError **error)
{
    g_auto(process_result) result = {0};
    if (!process_run(&(process_spec){.argv = argv}, OPENCL_COMPILE_SECONDS, &result, error))
        return NULL;
    const char *last_line = strrchr(result.out->str, '\n');
    json_auto_t *answer = last_line ? json_loads(last_line, 0, NULL) : NULL;
    const char *refusal = json_string_value(json_object_get(answer, "error"));
    if (answer && !refusal)
        return g_steal_pointer(&answer);
    g_autofree char *failure = process_describe_failure(&result);
    g_autofree char *death = g_strconcat("the OpenCL driver ", failure ? failure : "gave no answer", NULL);
    refuse(refusal ? refusal : death, error);
    return NULL;
}

json_t *opencl_list_devices(GError **error)
{
    g_autofree char *driver = resources_find(DRIVER_PROGRAM, error);
    return driver ? ask((const char *[]){driver, "list", NULL}, error) : NULL;
}

static char *list_names(const GArray *kernels)
{
    GString *names = g_string_new(kernels->len ? NULL : "none");
    for (guint i = 0; i < kernels->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", g_array_index(kernels, function, i).name);
    return g_string_free(names, false);
}

static size_t count_matrices(const function *f, const request *r, bool of_type)
{
    size_t count = 0;
    for (size_t i = 0; i < MIN(f->parameter_count, MAX_PARAMETERS); i++) {
        const parameter *p = &f->parameters[i];
        count += p->kind == PARAMETER_POINTER && !p->is_local &&
                 (!of_type || !r->has_type || (p->has_element && p->element == r->type));
    }
    return count;
}

/* 0 for one that cannot be the kernel. */
static int suitability(const function *f, const request *r)
{
    if (r->function)
        return g_str_equal(f->name, r->function);
    if (count_matrices(f, r, false) < 3)
        return 0;
    return 1 + 4 * !f->obstacle + 2 * (count_matrices(f, r, true) >= 3) + !name_is_scaffolding(f);
}

static bool choose(const program *p, const GArray *kernels, const request *r, guint *chosen, GError **error)
{
    g_autoptr(GArray) best = g_array_new(false, false, sizeof(function));
    int top = 1;
    for (guint i = 0; i < kernels->len; i++) {
        int own = suitability(&g_array_index(kernels, function, i), r);
        if (own < top)
            continue;
        g_array_append_vals(g_array_set_size(best, own > top ? 0 : best->len),
                            &g_array_index(kernels, function, i), 1);
        top = own;
        *chosen = i;
    }
    g_autofree char *names = list_names(best->len ? best : kernels);
    if (best->len > 1)
        return fail(error, "%s: several kernels could be the product: %s; choose one with --function",
                    p->name, names);
    if (!best->len && r->function)
        return fail(error, "%s has no __kernel '%s': it has %s", p->name, r->function, names);
    const function *f = best->len ? &g_array_index(best, function, 0) : NULL;
    if (f && f->obstacle)
        return fail(error, "%s: cannot call %s: %s", p->name, f->name, f->obstacle);
    if (!f || count_matrices(f, r, false) < 3)
        return fail(error, "%s: a product needs a __kernel with three __global buffers, and it has %s",
                    p->name, names);
    return true;
}

static void adopt(program *p, const function *f, json_t *described)
{
    p->function = g_strdup(f->name);
    p->symbol = g_strdup(f->name);
    p->has_signature = true;
    p->parameter_count = f->parameter_count;
    for (size_t i = 0; i < f->parameter_count; i++) {
        p->parameters[i] = f->parameters[i];
        p->parameters[i].name = g_strdup(f->parameters[i].name);
    }
    for (size_t d = 0; d < MOST_DIMENSIONS; d++)
        p->opencl->required_size[d] =
            (size_t)json_integer_value(json_array_get(json_object_get(described, "required"), d));
    json_int_t spare = json_integer_value(json_object_get(described, "spare_local_bytes"));
    p->opencl->spare_local_bytes = (size_t)MAX(spare, 0);
    p->opencl->most_items = (size_t)json_integer_value(json_object_get(described, "most_items"));
}

static bool suits_opencl(const request *r, GError **error)
{
    if (r->has_target && r->target != TARGET_OPENCL)
        return fail(error, "%s is OpenCL C, so it has no --target %s: choose with --device", r->files[0],
                    target_name(r->target));
    if (r->cc || r->vl)
        return fail(error, "%s is not for OpenCL kernels: the device's driver compiles them",
                    r->cc ? "--cc" : "--vl");
    return true;
}

bool opencl_build(program *p, const request *r, char *const *flags, GError **error)
{
    p->name = g_strdup(r->files[0]);
    p->target = TARGET_OPENCL;
    p->opencl = g_new0(opencl_program, 1);
    p->executable = resources_find(DRIVER_PROGRAM, error);
    if (!p->executable || !suits_opencl(r, error) || !source_prepare(p, r, flags, error))
        return false;
    g_autofree char *path = source_path(p, false);
    json_auto_t *answer = ask((const char *[]){p->executable, "describe", r->device ? r->device : "", path,
                                               p->opencl->options, NULL},
                              error);
    if (!answer) {
        g_prefix_error(error, "%s: ", p->name);
        return false;
    }
    p->opencl->device = g_strdup(json_string_value(json_object_get(answer, "device")));
    p->opencl->is_simulated = json_is_true(json_object_get(answer, "simulator"));

    json_t *described = json_object_get(answer, "kernels");
    g_autoptr(GArray) kernels = g_array_new(false, false, sizeof(function));
    for (size_t i = 0; i < json_array_size(described); i++) {
        function f = signature_of_kernel(json_array_get(described, i), p->opencl->tokens);
        g_array_append_val(kernels, f);
    }
    guint chosen = 0;
    if (!choose(p, kernels, r, &chosen, error))
        return false;
    adopt(p, &g_array_index(kernels, function, chosen), json_array_get(described, chosen));
    if (kernels->len > 1 && !r->function)
        g_ptr_array_add(p->notes,
                        g_strdup_printf("took %s for the kernel; --function chooses another", p->function));
    return true;
}
