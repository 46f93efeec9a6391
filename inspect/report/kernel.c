/* Puts a kernel's convention, and the circumstances of a call, into words and JSON. */
#include "inspect/report/kernel.h"

static void print_formula(FILE *stream, const convention *c)
{
    bool is_blas = c->update == UPDATE_BLAS;
    bool has_beta = convention_has(c, ROLE_BETA);
    text_print(stream, INK_PLAIN, "C %s %sA%s*B%s%s", c->update == UPDATE_ADD ? "+=" : "=",
               convention_has(c, ROLE_ALPHA) ? "alpha*" : "", c->transpose_a ? "^T" : "",
               c->transpose_b ? "^T" : "", is_blas && has_beta ? " + beta*C" : "");
}

void kernel_print(FILE *stream, const subject *s)
{
    const convention *c = &s->convention;
    g_autofree char *args = convention_args(c);
    g_auto(GStrv) roles = g_strsplit(args, ",", -1);
    g_autofree char *parameters = g_strjoinv(", ", roles);
    text_print(stream, INK_STRONG, "%s", s->program->name);
    text_print(stream, INK_PLAIN, ": %s(%s), %s, %s-major, ", s->program->function, parameters,
               element_name(c->type), c->layout == LAYOUT_COLUMN ? "column" : "row");
    print_formula(stream, c);
    text_print(stream, INK_PLAIN, ", %s", target_title(s->program->target));
    if (s->program->opencl)
        text_print(stream, INK_PLAIN, " (global %s, local %s)", launch_global(&c->launch, c->layout),
                   c->launch.local);
}

static json_t *launch_json(const subject *s)
{
    const launch_rule *rule = &s->convention.launch;
    return json_pack("{so so so ss?}", "device", text_json(s->program->opencl->device), "global",
                     text_json(launch_global(rule, s->convention.layout)), "local", text_json(rule->local),
                     "local_bytes", rule->local_bytes);
}

json_t *kernel_json(const subject *s)
{
    const convention *c = &s->convention;
    g_autofree char *args = convention_args(c);
    json_t *kernel =
        json_pack("{so so ss ss? ss? ss so sb sb sb}", "function", text_json(s->program->function), "args",
                  text_json(args), "type", element_name(c->type), "layout", layout_name(c->layout), "update",
                  update_name(c->update), "target", target_name(s->program->target), "name",
                  text_json(s->program->name), "transpose_a", c->transpose_a, "transpose_b", c->transpose_b,
                  "emulated", runner_is_emulated(s->runner));
    if (s->program->opencl)
        json_object_set_new(kernel, "launch", launch_json(s));
    return kernel;
}

char *trial_describe(const subject *s, const trial *t)
{
    const convention *c = &s->convention;
    const trial plain = trial_plain(s, t->size);
    g_autoptr(GString) details = g_string_new(NULL);
    if (t->vl)
        g_string_append_printf(details, ", %u-bit vectors", t->vl);
    for (matrix_id m = MATRIX_A; m <= MATRIX_C; m++) {
        if (convention_has(c, (role)(ROLE_LDA + m)))
            g_string_append_printf(details, ", ld%c = %zu", "abc"[m], trial_stride(c, t, m));
    }
    if (t->alpha != plain.alpha)
        g_string_append_printf(details, ", alpha = %g", t->alpha);
    if (convention_has(c, ROLE_BETA))
        g_string_append_printf(details, ", beta = %g", t->beta);
    return g_strdup_printf("%zux%zux%zu%s%s", t->size.m, t->size.n, t->size.k, details->len ? " with" : "",
                           details->len ? details->str + 1 : "");
}

json_t *trial_json(const subject *s, const trial *t)
{
    const convention *c = &s->convention;
    return json_pack("{so so s[III] so so}", "shape",
                     json_sprintf("%zux%zux%zu", t->size.m, t->size.n, t->size.k), "vl",
                     t->vl ? json_integer(t->vl) : json_null(), "padding", (json_int_t)t->padding[0],
                     (json_int_t)t->padding[1], (json_int_t)t->padding[2], "alpha",
                     convention_has(c, ROLE_ALPHA) ? json_real(t->alpha) : json_null(), "beta",
                     convention_has(c, ROLE_BETA) ? json_real(t->beta) : json_null());
}
