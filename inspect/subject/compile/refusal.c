/* The messages for a file without a callable kernel. */
#include "inspect/subject/compile/refusal.h"

static const char *find_template(const GPtrArray *units, const char *wanted)
{
    for (guint i = 0; i < units->len; i++) {
        const outline *o = ((const unit *)units->pdata[i])->outline;
        for (guint n = o ? o->definitions->len : 0; n-- > 0;) {
            const definition *d = &g_array_index(o->definitions, definition, n);
            if (d->is_template && (wanted ? token_is(d->name, wanted) : d->parameter_count >= 3))
                return d->name->text;
        }
    }
    return NULL;
}

static bool refuse_template(const char *file, const char *name, GError **error)
{
    return fail(error,
                "%s: %s is a template that is never instantiated: add a line such as `template void "
                "%s<float>(...);` with its parameter types",
                file, name, name);
}

bool refuse_function(const char *file, const function *f, GError **error)
{
    if (f->obstacle)
        return fail(error, "%s: cannot call %s: %s", file, f->title, f->obstacle);
    return fail(error,
                "%s: no kernel found: %s does not take pointers to A, B and a writable C; matrices that are "
                "globals or returned must become parameters",
                file, f->title);
}

bool explain_absence(const GPtrArray *units, const GArray *own, GError **error)
{
    const char *file = ((const unit *)units->pdata[0])->path, *template = find_template(units, NULL);
    const candidate *best = NULL;
    int best_score = 0;
    for (guint i = 0; i < own->len; i++) {
        const candidate *c = &g_array_index(own, candidate, i);
        int score =
            2 * name_multiplies(c->function) + (c->function->obstacle && c->function->parameter_count >= 2);
        if (score > best_score)
            best = c, best_score = score;
    }
    if (template && !(best && best->function->obstacle && best_score > 1))
        return refuse_template(file, template, error);
    if (best)
        return refuse_function(best->unit->path, best->function, error);
    return fail(error,
                "%s: no kernel found: put the product in a function that takes pointers to A, B and C, "
                "rather than in main or on globals",
                file);
}

bool explain_unknown(const GPtrArray *units, const char *names, const char *wanted, GError **error)
{
    const char *file = ((const unit *)units->pdata[0])->path;
    if (find_template(units, wanted))
        return refuse_template(file, wanted, error);
    return fail(error, "%s has no function %s that could be a kernel%s%s", file, wanted,
                *names ? ": give --function one of " : "", names);
}
