/* Neither the launch nor the convention depends on the device, or on what an unset variable holds. So PoCL
 * takes the probes that Oclgrind would need minutes for, and where an unset sum turns every result to junk,
 * a copy with zeroed variables does. */
#include "inspect/subject/opencl/settle.h"

#include "inspect/subject/infer/infer.h"
#include "inspect/subject/opencl/code.h"
#include "inspect/subject/opencl/plan.h"
#include "inspect/subject/opencl/source.h"

#include <string.h>

/* Null if every private variable is declared with a value. */
static char *zero_private_variables(const subject *s)
{
    const char *original = s->program->opencl->source;
    g_autoptr(GString) source = g_string_new(original);
    for (char **file = s->request->files; *file; file++) {
        g_autofree char *code = code_read(*file);
        g_autoptr(GArray) variables = code_bare_variables(code);
        const char *text = source_text_of_file(source->str, *file);
        if (!text || strlen(text) < strlen(code))
            continue;
        const size_t start = (size_t)(text - source->str);
        for (guint i = variables->len; i-- > 0;) {
            const bare_variable *v = &g_array_index(variables, bare_variable, i);
            g_autofree char *statement = v->is_local ? g_strdup("") : code_zeroing(v, 0);
            g_string_insert(source, (gssize)(start + v->end), statement);
        }
    }
    return g_str_equal(source->str, original) ? NULL : g_strdup(source->str);
}

static bool open_runner(subject *s, const char *device, char *source, GError **error)
{
    opencl_program opencl = *s->program->opencl;
    program variant = *s->program;
    opencl.source = source;
    variant.opencl = &opencl;
    g_clear_pointer(&s->runner, runner_close);
    if (source_write_silent(&variant, error))
        s->runner = runner_open_device(s->program, &(device_options){.device = device}, error);
    return s->runner != NULL;
}

static bool attempt(subject *s, const char *device, char *source, GError **error)
{
    const guint note_count = s->program->notes->len;
    if (open_runner(s, device, source, error) && plan_launch(s, error) && infer_convention(s, error))
        return true;
    g_ptr_array_set_size(s->program->notes, (gint)note_count);
    s->launch = (launch_rule){0};
    s->convention = (convention){0};
    return false;
}

/* If both fail, the error is that of the user's own source. */
static bool attempt_on(subject *s, const char *device, GError **error)
{
    char *own = s->program->opencl->source;
    g_autoptr(GError) cause = NULL;
    if (attempt(s, device, own, &cause))
        return !device || open_runner(s, NULL, own, error);
    g_autofree char *zeroed = s->runner ? zero_private_variables(s) : NULL;
    if (zeroed && attempt(s, device, zeroed, NULL))
        return open_runner(s, NULL, own, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

bool opencl_settle(subject *s, GError **error)
{
    return (s->program->opencl->is_simulated && attempt_on(s, "pocl", NULL)) || attempt_on(s, NULL, error);
}
