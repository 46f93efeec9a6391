/* Lists the devices of the loader's platforms and of Oclgrind, and picks one by name. */
#include "inspect/opencl/device.h"

#include <dlfcn.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, LONGEST_NAME = 1024 };

const char *opencl_oclgrind_library(void)
{
    static const char *const places[] = {
        "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "/usr/local/lib/liboclgrind-rt-icd.so",
        "/usr/lib64/liboclgrind-rt-icd.so", "/usr/lib/liboclgrind-rt-icd.so"};
    const char *given = g_getenv("GLASSMM_OCLGRIND");
    if (given)
        return g_file_test(given, G_FILE_TEST_IS_REGULAR) ? given : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (g_file_test(places[i], G_FILE_TEST_IS_REGULAR))
            return places[i];
    }
    return NULL;
}

/* Asks the driver as a loader would. Its objects carry their dispatch table, so the loader's calls work. */
static cl_platform_id oclgrind_platform(void)
{
    typedef cl_int platform_lister(cl_uint, cl_platform_id *, cl_uint *);
    const char *path = opencl_oclgrind_library();
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    platform_lister *list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platform = NULL;
    return list && list(1, &platform, NULL) == CL_SUCCESS ? platform : NULL;
}

static char *tidy_name(char *name) { return g_utf8_make_valid(g_strstrip(name), -1); }

/* Whether the platform is Oclgrind. */
static bool add_devices(GArray *devices, cl_platform_id platform)
{
    char platform_name[LONGEST_NAME] = "";
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return false;
    bool is_oclgrind = g_str_equal(platform_name, "Oclgrind");
    for (cl_uint i = 0; i < MIN(count, MOST_DEVICES); i++) {
        char name[LONGEST_NAME] = "";
        opencl_device device = {.platform = platform, .id = ids[i], .is_simulator = is_oclgrind};
        clGetDeviceInfo(ids[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        clGetDeviceInfo(ids[i], CL_DEVICE_TYPE, sizeof device.kind, &device.kind, NULL);
        device.platform_name = tidy_name(platform_name);
        device.name = tidy_name(name);
        g_array_append_val(devices, device);
    }
    return is_oclgrind;
}

static void device_clear(void *element)
{
    opencl_device *device = element;
    g_free(device->platform_name);
    g_free(device->name);
}

static int rank(const opencl_device *device)
{
    return device->is_simulator ? 2 : !(device->kind & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR));
}

static int by_rank(const void *left, const void *right) { return rank(left) - rank(right); }

GArray *opencl_devices(GError **error)
{
    g_autoptr(GArray) devices = g_array_new(false, false, sizeof(opencl_device));
    g_array_set_clear_func(devices, device_clear);
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    bool has_oclgrind = false;
    for (cl_uint i = 0; i < MIN(count, MOST_PLATFORMS); i++)
        has_oclgrind |= add_devices(devices, platforms[i]);
    /* Whoever tells the loader which drivers to take wants no others. */
    cl_platform_id simulator = has_oclgrind || g_getenv("OCL_ICD_VENDORS") ? NULL : oclgrind_platform();
    if (simulator)
        add_devices(devices, simulator);
    if (devices->len == 0) {
        g_set_error(error, GLASSMM_ERROR, 0,
                    "there is no OpenCL platform with a device: install your device's driver, or "
                    "pocl-opencl-icd to run on the CPU, and oclgrind to find races");
        return NULL;
    }
    g_array_sort(devices, by_rank);
    return g_steal_pointer(&devices);
}

static bool is_named(const opencl_device *device, const char *wanted)
{
    if (g_ascii_strcasecmp(wanted, "pocl") == 0 && strstr(device->platform_name, "Portable Computing"))
        return true;
    return strcasestr(device->name, wanted) || strcasestr(device->platform_name, wanted);
}

const opencl_device *opencl_choose(const GArray *devices, const char *wanted, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < devices->len; i++) {
        const opencl_device *device = &g_array_index(devices, opencl_device, i);
        if (!wanted || is_named(device, wanted))
            return device;
        g_string_append_printf(known, "%s'%s' (%s)", i ? ", " : "", device->name, device->platform_name);
    }
    g_set_error(error, GLASSMM_ERROR, 0, "there is no OpenCL device '%s': give part of a name among %s",
                wanted ? wanted : "", known->str);
    return NULL;
}
