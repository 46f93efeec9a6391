/* Lists the Arm back ends, finds their runner and describes their emulator. */
#include "cli/arm_backends.h"

#include "inspect/subject/resources.h"

const arm_target arm_backends[] = {ARM_NEON, ARM_SME, ARM_SME2};

char *arm_backends_runner(GError **error) { return resources_find_arm("product-runner", error); }

json_t *arm_backends_emulator_json(const emulator *qemu)
{
    if (!qemu)
        return json_null();
    g_autofree char *path = g_filename_display_name(qemu->path);
    return json_pack("{s:s, s:s, s:b}", "path", path, "version", qemu->version, "sme2",
                     qemu->best_target == ARM_SME2);
}
