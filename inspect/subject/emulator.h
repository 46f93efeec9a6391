/* How an AArch64 program runs here: on the CPU itself if it can, else under QEMU. Thread-safe. */
#ifndef INSPECT_SUBJECT_EMULATOR_H
#define INSPECT_SUBJECT_EMULATOR_H

#include "inspect/base/error.h"

#define EMULATOR_SME2_REMEDY                                                                        \
    "put QEMU 10.2 or later on PATH or in GLASSMM_QEMU; conda-forge has it as qemu-execve-aarch64 " \
    "('man glassmm' has the commands)"

typedef enum { ARM_NEON, ARM_SVE, ARM_SME, ARM_SME2 } arm_target;

typedef struct {
    char *path, *version;
    arm_target best_target; /* it runs the earlier ones too */
} emulator;

typedef struct {
    const emulator *qemu; /* null when nothing is emulated */
    unsigned vl;          /* in bits; for SME, the streaming length */
    GStrv prefix;         /* what goes before the program in argv; may be empty. QEMU options may follow. */
} launcher;

const char *arm_target_name(arm_target target);
/* False if the name is none of neon, sve, sme and sme2. */
bool arm_target_find(const char *name, arm_target *target);
/* Reads the value of --vl. */
bool arm_parse_vl(const char *text, unsigned *bits, GError **error);
/* Whether this CPU runs the target at that vector length, or with 0 at any. */
bool arm_runs_natively(arm_target target, unsigned vl);

/* GLASSMM_QEMU if it is set, else the most capable QEMU in lib/glassmm/ and on PATH. Looked for once. */
const emulator *emulator_find(GError **error);

/* A vl of 0 stands for the CPU's own length, or 512 bits under QEMU. */
bool launcher_init(launcher *self, arm_target target, unsigned vl, GError **error);
/* Always under QEMU, and one whose plugins can read ZA. Its CPU has no other streaming length: ZA can only be
 * read whole, at the longest. `is_sve_too` gives an SME target that length outside streaming mode as well. */
bool launcher_init_for_tracing(launcher *self, arm_target target, unsigned vl, bool is_sve_too,
                               GError **error);
/* Refuses an emulator that cannot be trusted with SME's integer outer products. */
bool launcher_check_integer_sme(const launcher *self, GError **error);
/* The prefix, then the arguments, which end in null. The caller frees it. */
GStrv launcher_argv(const launcher *self, const char *const *arguments);
void launcher_clear(launcher *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(launcher, launcher_clear)

#endif
