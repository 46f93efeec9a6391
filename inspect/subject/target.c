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

const char *target_name(target t) { return t == TARGET_OPENCL ? "opencl" : targets[t].name; }

const char *target_title(target t) { return t == TARGET_OPENCL ? "OpenCL" : targets[t].title; }

bool target_parse(const char *name, target *out, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (target t = TARGET_OPENCL; t <= TARGET_SME2; t++) {
        if (g_str_equal(name, target_name(t))) {
            *out = t;
            return true;
        }
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", target_name(t));
    }
    return fail(error, "there is no target '%s': use one of %s", name, known->str);
}
