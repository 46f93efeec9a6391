/* Builds a kernel, starts its child and settles its convention. */
#include "inspect/subject/subject.h"

#include "inspect/subject/infer/infer.h"
#include "inspect/subject/opencl/plan.h"

subject *subject_open(const request *r, GError **error)
{
    g_autoptr(subject) s = g_new0(subject, 1);
    s->request = r;
    s->program = program_build(r, error);
    if (!s->program)
        return NULL;
    s->runner = runner_open(s->program, error);
    if (!s->runner || (s->program->opencl && !plan_launch(s, error)) || !infer_convention(s, error))
        return NULL;
    return g_steal_pointer(&s);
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
