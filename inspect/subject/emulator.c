/* Finds QEMU, asks for its version, and words its -cpu option. */
#include "inspect/subject/emulator.h"

#include "inspect/subject/process.h"
#include "inspect/subject/resources.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

enum { SHORTEST_VL = 128, USUAL_VL = 512, LONGEST_VL = 2048, VERSION_SECONDS = 20 };

static const struct {
    const char *name;
    long major, minor; /* the first QEMU that is relied on for it */
} targets[] = {
    [ARM_NEON] = {"neon", 0, 0},
    [ARM_SVE] = {"sve", 6, 1},
    [ARM_SME] = {"sme", 7, 2},
    [ARM_SME2] = {"sme2", 10, 2},
};

const char *arm_target_name(arm_target target) { return targets[target].name; }

bool arm_target_find(const char *name, arm_target *target)
{
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (g_str_equal(name, targets[i].name)) {
            *target = (arm_target)i;
            return true;
        }
    }
    return false;
}

bool arm_parse_vl(const char *text, unsigned *bits, GError **error)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, SHORTEST_VL, LONGEST_VL, &value, NULL) || (value & (value - 1)))
        return fail(error, "bad vector length '%s': use 128, 256, 512, 1024 or 2048 (bits)", text);
    *bits = (unsigned)value;
    return true;
}

/* 0 if this CPU lacks the target. */
static unsigned native_vl(arm_target target G_GNUC_UNUSED)
{
#if defined(__aarch64__)
    const unsigned long hwcap2_sme2 = 1UL << 37; /* not in headers before Linux 6.3 */
    if (target == ARM_NEON)
        return SHORTEST_VL;
    if (target == ARM_SME2 && !(getauxval(AT_HWCAP2) & hwcap2_sme2))
        return 0;
    int setting = prctl(target == ARM_SVE ? PR_SVE_GET_VL : PR_SME_GET_VL, 0, 0, 0, 0);
    return setting < 0 ? 0 : 8 * (unsigned)(setting & PR_SVE_VL_LEN_MASK);
#else
    return 0;
#endif
}

bool arm_runs_natively(arm_target target, unsigned vl)
{
    unsigned own = native_vl(target);
    return own && (!vl || vl == own);
}

static arm_target best_target_of(const char *version)
{
    char *end;
    long major = strtol(version, &end, 10), minor = strtol(end + 1, NULL, 10);
    arm_target best = ARM_SME2;
    while (major < targets[best].major || (major == targets[best].major && minor < targets[best].minor))
        best--;
    return best;
}

/* The first line is like "qemu-aarch64 version 7.2.22 (Debian ...)". */
static bool examine(const char *program, emulator *found, GError **error)
{
    const char *const argv[] = {program, "--version", NULL};
    g_auto(process_result) answer = {0};
    if (!process_run(&(process_spec){.argv = argv}, VERSION_SECONDS, &answer, error))
        return false;
    g_autofree char *failure = process_describe_failure(&answer);
    if (failure)
        return fail(error, "'%s --version' %s", program, failure);

    g_autoptr(GRegex) regex =
        g_regex_new("^qemu-\\S*aarch64 version (\\d+(?:\\.\\d+)+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, answer.out->str, 0, &match))
        return fail(error, "%s is not QEMU's user-mode emulator of AArch64", program);
    found->path = g_find_program_in_path(program);
    found->version = g_match_info_fetch(match, 1);
    found->best_target = best_target_of(found->version);
    return true;
}

static void consider(const char *program, emulator *best)
{
    emulator other;
    if (!program || best->best_target == ARM_SME2 || !examine(program, &other, NULL))
        return;
    bool better = !best->path || other.best_target > best->best_target;
    emulator loser = better ? *best : other;
    if (better)
        *best = other;
    g_free(loser.path);
    g_free(loser.version);
}

static bool search(emulator *best, GError **error)
{
    const char *chosen = g_getenv("GLASSMM_QEMU");
    if (chosen && *chosen) {
        g_autoptr(GError) cause = NULL;
        return examine(chosen, best, &cause) ||
               fail(error, "%s; correct or unset GLASSMM_QEMU", cause->message);
    }
    g_autofree char *link = resources_find("qemu-aarch64", NULL);
    const char *const programs[] = {link, "qemu-aarch64", "qemu-execve-aarch64", "qemu-aarch64-static"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        consider(programs[i], best);
    return best->path ||
           fail(error, "qemu-aarch64 is not installed: install qemu-user; for SME2, " EMULATOR_SME2_REMEDY);
}

const emulator *emulator_find(GError **error)
{
    static GMutex lock;
    static emulator found;
    static GError *cause;
    g_mutex_lock(&lock);
    if (!found.path && !cause)
        search(&found, &cause);
    g_mutex_unlock(&lock);
    if (!cause)
        return &found;
    g_propagate_error(error, g_error_copy(cause));
    return NULL;
}

/* Without FA64, NEON traps in streaming mode, as it does on real parts. */
static char *cpu_option(arm_target target, unsigned vl)
{
    switch (target) {
    case ARM_NEON: return g_strdup("max,sve=off");
    case ARM_SVE: return g_strdup_printf("max,sve-default-vector-length=%u", vl / 8);
    default: return g_strdup_printf("max,sme_fa64=off,sme-default-vector-length=%u", vl / 8);
    }
}

static bool emulate(launcher *self, arm_target target, unsigned vl, GError **error)
{
    if (target == ARM_NEON && vl > SHORTEST_VL)
        return fail(error, "NEON's vectors have 128 bits, not %u: leave out --vl", vl);
    const emulator *qemu = emulator_find(error);
    if (!qemu)
        return false;
    if (target > qemu->best_target)
        return fail(error, "%s is QEMU %s, which is too old for %s: " EMULATOR_SME2_REMEDY, qemu->path,
                    qemu->version, targets[target].name);
    if (!vl)
        vl = target == ARM_NEON ? SHORTEST_VL : USUAL_VL;
    g_autofree char *cpu = cpu_option(target, vl);
    *self = (launcher){qemu, vl, g_strdupv((char *[]){qemu->path, "-cpu", cpu, NULL})};
    return true;
}

bool launcher_init(launcher *self, arm_target target, unsigned vl, GError **error)
{
    if (!arm_runs_natively(target, vl))
        return emulate(self, target, vl, error);
    *self = (launcher){.vl = native_vl(target), .prefix = g_new0(char *, 1)};
    return true;
}

bool launcher_init_for_tracing(launcher *self, arm_target target, unsigned vl, bool is_sve_too,
                               GError **error)
{
    const emulator *qemu = emulator_find(error);
    if (qemu && qemu->best_target < ARM_SME2)
        return fail(error, "%s is QEMU %s, which is too old for tracing: " EMULATOR_SME2_REMEDY, qemu->path,
                    qemu->version);
    if (!qemu || !emulate(self, target, vl, error))
        return false;
    char **cpu = &self->prefix[g_strv_length(self->prefix) - 1];
    GString *narrowed = g_string_new(*cpu);
    if (target != ARM_NEON)
        g_string_append_printf(narrowed, ",sme%u=on", self->vl);
    if (target >= ARM_SME && is_sve_too)
        g_string_append_printf(narrowed, ",sve-default-vector-length=%u", self->vl / 8);
    g_free(*cpu);
    *cpu = g_string_free(narrowed, false);
    return true;
}

/* In 7.2.22 an 8-bit UMOPA leaves odd rows of the tile unwritten and gets odd columns wrong. 10.2 is right.
 */
bool launcher_check_integer_sme(const launcher *self, GError **error)
{
    if (self->qemu && self->qemu->best_target < ARM_SME2)
        return fail(
            error,
            "%s is QEMU %s, and older QEMUs get SME's integer outer products wrong: " EMULATOR_SME2_REMEDY,
            self->qemu->path, self->qemu->version);
    return true;
}

GStrv launcher_argv(const launcher *self, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)self->prefix);
    g_strv_builder_addv(builder, (const char **)arguments);
    return g_strv_builder_end(builder);
}

void launcher_clear(launcher *self) { g_clear_pointer(&self->prefix, g_strfreev); }
