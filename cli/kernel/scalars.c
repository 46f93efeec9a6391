/* Reads the strides' padding, alpha and beta, and holds them to what the kernel takes. */
#include "cli/kernel/scalars.h"

#include "cli/console.h"

#include <math.h>

enum { LARGEST_PADDING = 1 << 20, LARGEST_SCALE = 1 << 20 };

bool parse_count_list(const char *text, size_t count, guint64 largest, size_t *out)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (g_strv_length(parts) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        guint64 value;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, largest, &value, NULL))
            return false;
        out[i] = value;
    }
    return true;
}

static bool parse_scale(const char *option, const char *text, double *value, GError **error)
{
    if (text && (!console_parse_real(text, value) || fabs(*value) > LARGEST_SCALE))
        return fail(error, "bad %s '%s': give a number from -%d to %d", option, text, LARGEST_SCALE,
                    LARGEST_SCALE);
    return true;
}

bool scalars_parse(const char *padding, const char *alpha, const char *beta, call_scalars *out,
                   GError **error)
{
    *out =
        (call_scalars){.has_padding = padding != NULL, .has_alpha = alpha != NULL, .has_beta = beta != NULL};
    if (padding && !parse_count_list(padding, 3, LARGEST_PADDING, out->padding))
        return fail(error, "bad --padding '%s': give up to %d elements each for A, B and C, as in 1,2,0",
                    padding, LARGEST_PADDING);
    return parse_scale("--alpha", alpha, &out->alpha, error) &&
           parse_scale("--beta", beta, &out->beta, error);
}

bool scalars_suit(const call_scalars *given, const subject *s, GError **error)
{
    const convention *c = &s->convention;
    const bool is_set[] = {[ROLE_LDA] = given->padding[0] > 0,
                           [ROLE_LDB] = given->padding[1] > 0,
                           [ROLE_LDC] = given->padding[2] > 0,
                           [ROLE_ALPHA] = given->has_alpha,
                           [ROLE_BETA] = given->has_beta};
    for (role r = ROLE_LDA; r <= ROLE_BETA; r++) {
        if (is_set[r] && !convention_has(c, r))
            return fail(error, "%s takes no %s, so --%s cannot set it", s->program->function, role_name(r),
                        r <= ROLE_LDC ? "padding" : role_name(r));
    }
    if (c->type == ELEMENT_I32 && (given->alpha != floor(given->alpha) || given->beta != floor(given->beta)))
        return fail(error, "an i32 kernel needs whole numbers for --alpha and --beta");
    return true;
}

void scalars_apply(const call_scalars *given, trial *t)
{
    for (size_t i = 0; given->has_padding && i < G_N_ELEMENTS(t->padding); i++)
        t->padding[i] = given->padding[i];
    t->alpha = given->has_alpha ? given->alpha : t->alpha;
    t->beta = given->has_beta ? given->beta : t->beta;
}
