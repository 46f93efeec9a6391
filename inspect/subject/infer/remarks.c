/* Words the notes and refusals of inference. */
#include "inspect/subject/infer/remarks.h"

#include <math.h>

#define note(s, ...) g_ptr_array_add((s)->program->notes, g_strdup_printf(__VA_ARGS__))

static bool same_roles(const convention *a, const convention *b)
{
    for (size_t i = 0; i < a->count; i++) {
        if (a->uses[i].role != b->uses[i].role)
            return false;
    }
    return true;
}

bool remark_on_ties(subject *s, const GArray *readings, rank_goal goal, GError **error)
{
    const reading *all = (const void *)readings->data, *best = all;
    const char *function = s->program->function;
    g_autofree char *chosen = readings->len ? convention_args(&best->convention) : NULL;
    g_autofree char *outweighed = NULL;
    for (guint i = 1; i < readings->len && best->has_response; i++) {
        const reading *rival = &all[i];
        if (rival->is_exact != best->is_exact || rival->fit < best->fit - 0.002)
            continue;
        bool is_tie = fabs(rival->doubt - best->doubt) < 1e-6;
        if (same_roles(&rival->convention, &best->convention)) {
            if (goal == RANK_SCALARS && !s->request->layout &&
                rival->convention.layout != best->convention.layout)
                return fail(error,
                            "%s fits row-major and column-major equally: give --layout row or --layout col",
                            function);
            continue;
        }
        g_autofree char *other = convention_args(&rival->convention);
        if (is_tie)
            return fail(error, "%s fits %s and %s equally: give one of them as --args", function, chosen,
                        other);
        /* Nobody needs telling that lda was taken for A's stride. */
        if (!outweighed && rival->doubt - best->doubt < 0.9)
            outweighed = g_steal_pointer(&other);
    }
    if (outweighed && goal == RANK_SCALARS)
        note(s, "running %s does not rule out --args %s; its parameters' names and order suggest %s",
             function, outweighed, chosen);
    return true;
}

static void remark_on_parameter(subject *s, const signature *sig, size_t i, bool is_exact)
{
    const parameter_use *use = &s->convention.uses[i];
    const char *name = sig->parameters[i].name;
    hint h = sig->hints[i];
    bool is_declared = use->role == ROLE_A ? s->convention.transpose_a : s->convention.transpose_b;
    if ((use->role == ROLE_A || use->role == ROLE_B) && h.is_transposed && !is_declared && !is_exact)
        note(s, "the name %s suggests that %s is stored transposed: if so, give --transpose-%c", name,
             role_name(use->role), use->role == ROLE_A ? 'a' : 'b');
    if (s->request->args)
        return;
    if (use->role == ROLE_LITERAL)
        note(s, "%s is held at %g: give --args to try another value", name, use->literal);
    else if (h.kind == HINT_ROLE && h.role >= ROLE_LDA && h.role <= ROLE_BETA && use->role > ROLE_SIZE &&
             h.role != use->role)
        note(s, "%s is used as %s: if that is not meant, give the roles with --args", name,
             role_name(use->role));
}

void remark_on_choices(subject *s, const signature *sig, const reading *best)
{
    const convention *c = &s->convention;
    if (!best->has_response && !(s->request->args && s->request->layout))
        note(s, "no call gave a result that depends on A or B, so the convention is assumed: set it with "
                "--args, --layout and --update");
    if (!s->request->shape_count && (c->fixed.m || c->fixed.n || c->fixed.k)) {
        const size_t fixed[] = {c->fixed.m, c->fixed.n, c->fixed.k};
        g_autoptr(GString) sizes = g_string_new(NULL);
        for (size_t d = 0; d < 3; d++) {
            if (fixed[d])
                g_string_append_printf(sizes, "%s%c = %zu", sizes->len ? ", " : "", "MNK"[d], fixed[d]);
        }
        note(s, "%s is built for %s, going by what it touches: if not, give --shape", s->program->function,
             sizes->str);
    }
    for (size_t i = 0; i < c->count; i++)
        remark_on_parameter(s, sig, i, best->is_exact);
}
