/* Chooses the tracer, and asks the program to keep to one thread and to bind its symbols at once. */
#include "inspect/record/tracee.h"

/* Lazy binding would save and restore every register, by instructions whose effects are not decoded.
 * A second arena of QEMU's own is mapped at no fixed moment, and would move the program's addresses. */
static const char *const usual_settings[] = {
    "LD_BIND_NOW=1",         "OMP_NUM_THREADS=1",      "OMP_THREAD_LIMIT=1",
    "GLASSMM_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1",
    "BLIS_NUM_THREADS=1",    "MALLOC_ARENA_MAX=1",     NULL};

/* Else memcpy and memset turn to `rep movsb` and `rep stosb`, which trap at every byte. */
static const char vector_copies[] = "GLIBC_TUNABLES=glibc.cpu.x86_rep_movsb_threshold=0x40000000"
                                    ":glibc.cpu.x86_rep_stosb_threshold=0x40000000";

tracee *tracee_start(const tracee_spec *spec, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)usual_settings);
    if (target_isa(spec->target) == ISA_X86)
        g_strv_builder_add(builder, vector_copies);
    if (spec->process.settings)
        g_strv_builder_addv(builder, (const char **)spec->process.settings);
    g_auto(GStrv) settings = g_strv_builder_end(builder);

    tracee_spec whole = *spec;
    whole.process.settings = (const char *const *)settings;
    whole.process.fixed_addresses = true;
    if (target_isa(spec->target) == ISA_X86)
        return x86_tracee_start(&whole, error);
    return arm_tracee_start(&whole, error);
}
