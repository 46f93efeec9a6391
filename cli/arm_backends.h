/* What mul and info share about the Arm back ends, which the command can run on any CPU. */
#ifndef CLI_ARM_BACKENDS_H
#define CLI_ARM_BACKENDS_H

#include "inspect/subject/emulator.h"

#include <jansson.h>

/* Each back end has its target's name. */
extern const arm_target arm_backends[3];

/* The path of the AArch64 program that runs a product on them. */
char *arm_backends_runner(GError **error);

/* JSON's null for a null pointer. */
json_t *arm_backends_emulator_json(const emulator *qemu);

#endif
