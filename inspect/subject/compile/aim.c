/* The text suggests a target, the preprocessor shows which branches count, and the instructions confirm it.
 */
#include "inspect/subject/compile/aim.h"

static bool is_given(const toolchain *tools) { return tools->request->has_target || tools->request->builtin; }

/* Assembly and objects can be for one ISA only. Of source with branches for both, the host's is taken. */
static isa choose_isa(const GPtrArray *units, target_set hints)
{
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        if (!unit_is_source(u))
            return u->object ? target_isa(u->object->target) : assembly_isa(u->text);
    }
    return hints & targets_of(host_isa()) || !hints ? host_isa() : host_isa() == ISA_X86 ? ISA_A64 : ISA_X86;
}

/* Branches are chosen for the best that runs here. */
static target best_branch(const toolchain *tools, target_set hints, isa which)
{
    target best = target_best(hints, which);
    return tools->to_run ? MIN(best, target_limit(which)) : best;
}

static bool refuse_target(const GPtrArray *units, target t, GError **error)
{
    return fail(error, "%s needs %s, which this CPU lacks: run it on a machine that has it",
                ((const unit *)units->pdata[0])->path, target_title(t));
}

static bool preprocess_all(const toolchain *tools, const GPtrArray *units, evidence *active, GError **error)
{
    if (target_isa(tools->target) == ISA_X86 && host_isa() != ISA_X86)
        return refuse_target(units, tools->target, error);
    for (guint i = 0; i < units->len; i++) {
        if (unit_is_source(units->pdata[i]) && !unit_preprocess(units->pdata[i], tools, active, error))
            return false;
    }
    return true;
}

bool aim_by_source(toolchain *tools, const GPtrArray *units, GPtrArray *notes, GError **error)
{
    const request *r = tools->request;
    evidence written = {0}, options = {0}, active = {0};
    bool options_decide = evidence_from_options(r, &options);
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        if (unit_is_source(u))
            evidence_from_file(u->path, r->includes, &written);
        else if (u->object && !u->object->is_shared)
            written.openmp |= u->object->needs_openmp;
    }
    tools->openmp = written.openmp;
    if (is_given(tools))
        return preprocess_all(tools, units, &active, error);

    target_set hints = written.used | written.tested;
    isa which = choose_isa(units, options.used ? options.used : hints);
    tools->target = options_decide ? target_best(options.used, which) : best_branch(tools, hints, which);
    if (!preprocess_all(tools, units, &active, error))
        return false;

    target_set certain = options.used | active.used | (options_decide ? 0 : written.tested);
    isa other = choose_isa(units, options.used ? options.used : certain);
    target settled = MAX(target_best(options.used | active.used, other), best_branch(tools, certain, other));
    if (hints & ~targets_of(other))
        g_ptr_array_add(notes,
                        g_strdup_printf("built for %s; --target %s takes the code for %s instead",
                                        target_title(settled),
                                        target_name(target_best(hints, other == ISA_X86 ? ISA_A64 : ISA_X86)),
                                        other == ISA_X86 ? "Arm" : "x86"));
    if (settled == tools->target)
        return true;
    tools->target = settled;
    return preprocess_all(tools, units, &active, error);
}

bool aim_by_code(toolchain *tools, const GPtrArray *units, GError **error)
{
    isa which = target_isa(tools->target);
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        target needed = u->object->target;
        if (target_isa(needed) != which)
            return fail(error, "%s holds %s code, but the target is %s: give files and options for one CPU",
                        u->path, target_title(needed), target_title(tools->target));
        /* A library may hold code for many CPUs, and choose when it runs. */
        if (!is_given(tools))
            tools->target =
                MAX(tools->target, u->object->is_shared ? MIN(needed, target_limit(which)) : needed);
    }
    return !tools->to_run || tools->target <= target_limit(which) ||
           refuse_target(units, tools->target, error);
}
