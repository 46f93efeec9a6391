/* Where a kernel runs. */
#ifndef INSPECT_SUBJECT_TARGET_H
#define INSPECT_SUBJECT_TARGET_H

#include "inspect/event/registers.h"
#include "inspect/subject/emulator.h"

typedef enum {
    TARGET_OPENCL = -1, /* apart from the CPUs, which are in order of what they demand */
    TARGET_X86,
    TARGET_AVX2,
    TARGET_AVX512,
    TARGET_NEON,
    TARGET_SVE,
    TARGET_SME,
    TARGET_SME2
} target;

/* As --target takes it: "avx512". */
const char *target_name(target t);
/* As people write it: "AVX-512". */
const char *target_title(target t);
bool target_parse(const char *name, target *out, GError **error);

static inline isa target_isa(target t) { return t >= TARGET_NEON ? ISA_A64 : ISA_X86; }
static inline arm_target target_as_arm(target t) { return (arm_target)(t - TARGET_NEON); }

#endif
