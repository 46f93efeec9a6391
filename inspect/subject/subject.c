/* Builds a kernel, starts its child and settles its convention. */
#include "inspect/subject/subject.h"

#include "inspect/subject/infer/infer.h"
#include "inspect/subject/opencl/settle.h"

subject *subject_build(const request *r, GError **error)
{
    g_autoptr(subject) s = g_new0(subject, 1);
    s->request = r;
    s->program = program_build(r, error);
    return s->program ? g_steal_pointer(&s) : NULL;
}

bool subject_settle(subject *s, GError **error)
{
    if (s->program->opencl)
        return opencl_settle(s, error);
    s->runner = runner_open(s->program, error);
    return s->runner && infer_convention(s, error);
}

void subject_close(subject *s)
{
    if (!s)
        return;
    g_clear_pointer(&s->twin, subject_close);
    g_clear_pointer(&s->runner, runner_close);
    g_clear_pointer(&s->program, program_free);
    g_free(s);
}
