/* The names of the targets. */
#include "inspect/subject/target.h"

static const struct {
    const char *name, *title;
} targets[] = {
    [TARGET_X86] = {"x86", "x86-64"},        [TARGET_AVX2] = {"avx2", "AVX2"},
    [TARGET_AVX512] = {"avx512", "AVX-512"}, [TARGET_NEON] = {"neon", "NEON"},
    [TARGET_SVE] = {"sve", "SVE"},           [TARGET_SME] = {"sme", "SME"},
    [TARGET_SME2] = {"sme2", "SME2"},
};

const char *target_name(target t) { return targets[t].name; }

const char *target_title(target t) { return targets[t].title; }

bool target_parse(const char *name, target *out, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (g_str_equal(name, targets[i].name)) {
            *out = (target)i;
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", targets[i].name);
    }
    return fail(error, "there is no target '%s': use one of %s", name, known->str);
}
