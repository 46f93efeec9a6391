/* Looks for resources from where the command itself lies, so that an installed tree can be moved. */
#include "inspect/subject/resources.h"

static char *find(const char *subfolder, const char *name, const char *remedy, GError **error)
{
    g_autofree char *command = g_file_read_link("/proc/self/exe", error);
    if (!command)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(command);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *built = g_build_filename(folder, "lib", "glassmm", NULL);
    g_autofree char *installed = g_build_filename(parent, "lib", "glassmm", NULL);
    bool is_installed = g_str_has_suffix(folder, "/bin") && !g_file_test(built, G_FILE_TEST_IS_DIR);

    g_autofree char *path = g_build_filename(is_installed ? installed : built, subfolder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_set_error(error, GLASSMM_ERROR, 0, "%s is missing: %s", path, remedy);
    return NULL;
}

char *resources_find(const char *name, GError **error)
{
    return find("", name, "build or install glassmm again", error);
}

char *resources_find_arm(const char *name, GError **error)
{
    return find("aarch64", name,
                "glassmm was built without its Arm part; install clang-19, lld-19, gcc-aarch64-linux-gnu and "
                "libc6-dev-arm64-cross, and build it again",
                error);
}
