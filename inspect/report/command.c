/* Spells a request and a trial as the options that would give them. */
#include "inspect/report/command.h"

#include "inspect/report/text.h"

static void add_option(GString *command, const char *option, const char *value)
{
    if (!value)
        return;
    text_append_word(command, option);
    text_append_word(command, value);
}

static void add_each(GString *command, const char *option, char *const *values)
{
    for (; values && *values; values++)
        add_option(command, option, *values);
}

static void add_kernel(GString *command, const request *r)
{
    for (char *const *file = r->files; file && *file; file++) {
        g_autofree char *path = g_strconcat(**file == '-' ? "./" : "", *file, NULL);
        text_append_word(command, path);
    }
    add_option(command, "--builtin", r->builtin);
    add_option(command, "--function", r->function);
    add_option(command, "--target", r->has_target ? target_name(r->target) : NULL);
    add_option(command, "--device", r->device);
    add_option(command, "--global", r->global);
    add_option(command, "--local", r->local);
    add_option(command, "--local-bytes", r->local_bytes);
    add_option(command, "--cc", r->cc);
    add_option(command, "--cflags", r->cflags);
    add_each(command, "-I", r->includes);
    add_each(command, "-D", r->defines);
    if (r->seconds > 0)
        g_string_append_printf(command, " --timeout %g", r->seconds);
}

static void add_convention(GString *command, const request *r)
{
    add_option(command, "--args", r->args);
    add_option(command, "--type", r->has_type ? element_name(r->type) : NULL);
    add_option(command, "--layout", layout_name(r->layout));
    add_option(command, "--update", update_name(r->update));
    if (r->transpose_a)
        g_string_append(command, " --transpose-a");
    if (r->transpose_b)
        g_string_append(command, " --transpose-b");

    const size_t multiples[] = {r->multiple_of.m, r->multiple_of.n, r->multiple_of.k};
    const char *lead = " --multiple-of ";
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        if (multiples[i]) {
            g_string_append_printf(command, "%s%c=%zu", lead, "MNK"[i], multiples[i]);
            lead = ",";
        }
    }
    if (r->align)
        g_string_append_printf(command, " --align %zu", r->align);
    add_option(command, "--scratch-bytes", r->scratch_bytes);
}

/* What `check` varies by itself, `why` must be told. */
static void add_call(GString *command, const subject *s, const trial *t)
{
    const convention *c = &s->convention;
    const trial plain = trial_plain(s, t->size);
    size_t padding[3];
    for (size_t i = 0; i < G_N_ELEMENTS(padding); i++)
        padding[i] = convention_has(c, (role)(ROLE_LDA + i)) ? t->padding[i] : 0;
    if (padding[0] || padding[1] || padding[2])
        g_string_append_printf(command, " --padding %zu,%zu,%zu", padding[0], padding[1], padding[2]);
    if (convention_has(c, ROLE_ALPHA) && t->alpha != plain.alpha)
        g_string_append_printf(command, " --alpha %.17g", t->alpha);
    if (convention_has(c, ROLE_BETA) && t->beta != plain.beta)
        g_string_append_printf(command, " --beta %.17g", t->beta);
}

static bool shows_in_terms(const finding *f)
{
    switch (f->kind) {
    case FAULT_MISSING_TERMS:
    case FAULT_REPEATED_TERMS:
    case FAULT_FOREIGN_TERMS:
    case FAULT_UNWRITTEN:
    case FAULT_VECTOR_LENGTH:
    case FAULT_UNKNOWN: return f->has_element && f->trial.placement == PLACE_ROOMY;
    default: return false;
    }
}

char *finding_command(const subject *s, const finding *f)
{
    const trial *t = &f->trial;
    GString *command = g_string_new(shows_in_terms(f) ? "glassmm why" : "glassmm check");
    add_kernel(command, s->request);
    add_convention(command, s->request);
    g_string_append_printf(command, " --shape %zux%zux%zu", t->size.m, t->size.n, t->size.k);
    if (t->vl)
        g_string_append_printf(command, " --vl %u", t->vl);
    if (shows_in_terms(f)) {
        add_call(command, s, t);
        g_string_append_printf(command, " --element %zu,%zu", f->row, f->column);
    }
    return g_string_free(command, FALSE);
}
