/* Checks and lists a kernel before it is traced. The page can do without either, so neither is an error. */
#include "cli/viewer.h"

#include "cli/progress.h"
#include "inspect/check/blame.h"
#include "inspect/check/check.h"
#include "inspect/record/readable.h"

static verdict *check(subject *s)
{
    g_autoptr(GError) failure = NULL;
    progress *step = progress_begin("checking");
    verdict *v = check_subject(s, &failure);
    if (v)
        blame_findings(s, v);
    progress_end(step);
    if (!v)
        console_note("the page has no verdict: %s", failure->message);
    return v;
}

static trial choose_call(const verdict *v, origin *o)
{
    const request *r = &o->request;
    const finding *f = v && v->findings->len ? g_ptr_array_index(v->findings, 0) : NULL;
    if (f && r->shape_count && memcmp(r->shapes, &f->trial.size, sizeof(shape)) != 0)
        f = NULL;
    trial t =
        f ? f->trial
          : trial_plain(o->subject, r->shape_count ? r->shapes[0] : readable_shape(o->subject, o->least));
    scalars_apply(&o->scalars, &t);
    return t;
}

static bool plan_kernel(viewing *v, origin *o, GError **error)
{
    request *r = &o->request;
    if (!origin_prepare(o, error) || (r->shape_count && !origin_choose_values(o, r->shapes[0], error)))
        return false;
    /* Who cuts a run short may have a shape that would take days to check. */
    if (!r->builtin && !o->has_max_steps)
        v->verdict = check(o->subject);
    v->call = choose_call(v->verdict, o);

    /* The listing is to be of the code that this call reaches. */
    g_free(r->shapes);
    r->shapes = g_memdup2(&v->call.size, sizeof v->call.size);
    r->shape_count = 1;
    if (v->call.vl)
        r->vl = v->call.vl;
    return true;
}

event_source *viewing_open(viewing *v, origin *o, GError **error)
{
    if (o->kind == ORIGIN_KERNEL && !plan_kernel(v, o, error))
        return NULL;
    const bool is_listed = o->kind != ORIGIN_TARMAC && study_open(&v->study, o, false, NULL);
    v->options = (viewer_options){.subject = o->subject,
                                  .max_steps = o->max_steps,
                                  .explanation = is_listed ? v->study.explanation : NULL,
                                  .verdict = v->verdict,
                                  .call = &v->call};
    return origin_open(o, o->subject ? &v->call : NULL, NULL, error);
}

void viewing_clear(viewing *v)
{
    study_clear(&v->study);
    g_clear_pointer(&v->verdict, verdict_free);
}
