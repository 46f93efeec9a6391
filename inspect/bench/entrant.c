#include "inspect/bench/entrant.h"

#include "inspect/bench/on_device.h"

#include <dlfcn.h>
#include <glassmm/glassmm.h>
#include <string.h>

#define REPEAT(name) repeat_f32_##name
#define ELEMENT float
#include "inspect/bench/repeat.inc"
#define REPEAT(name) repeat_f64_##name
#define ELEMENT double
#include "inspect/bench/repeat.inc"
#define REPEAT(name) repeat_i32_##name
#define ELEMENT int32_t
#include "inspect/bench/repeat.inc"

/* In order of preference. */
static const struct {
    const char *symbol;
    element_type type;
    void (*repeat)(any_function, const product *, size_t);
} entry_points[] = {
    {"cblas_sgemm", ELEMENT_F32, repeat_f32_cblas}, {"cblas_dgemm", ELEMENT_F64, repeat_f64_cblas},
    {"dnnl_sgemm", ELEMENT_F32, repeat_f32_dnnl},   {"sgemm_", ELEMENT_F32, repeat_f32_fortran},
    {"dgemm_", ELEMENT_F64, repeat_f64_fortran},    {"bench_igemm", ELEMENT_I32, repeat_i32_cblas},
};

static any_function find_function(void *library, const char *symbol)
{
    return (any_function)dlsym(library, symbol);
}

/* A peer that fell back to generic kernels would flatter glassmm, so each is asked what it runs. */
static void describe(void *library, char *text, size_t size)
{
    typedef const char *(*get_text)(void);

    any_function function = find_function(library, "bench_description");
    if (!function)
        function = find_function(library, "openblas_get_config");
    if (function) {
        g_strlcpy(text, ((get_text)function)(), size);
        return;
    }
    function = find_function(library, "MKL_Get_Version_String");
    if (function) {
        ((void (*)(char *, int))function)(text, (int)size - 1);
        return;
    }
    function = find_function(library, "dnnl_version");
    if (function) {
        const int *version = ((const int *(*)(void))function)();
        g_snprintf(text, size, "oneDNN %d.%d.%d", version[0], version[1], version[2]);
        return;
    }
    any_function init = find_function(library, "bli_init");
    any_function version = find_function(library, "bli_info_get_version_str");
    any_function arch = find_function(library, "bli_arch_query_id");
    any_function arch_name = find_function(library, "bli_arch_string");
    if (init && version && arch && arch_name) {
        init();
        g_snprintf(text, size, "BLIS %s %s", ((get_text)version)(),
                   ((const char *(*)(int))arch_name)(((int (*)(void))arch)()));
    }
}

static void load_glassmm(entrant *out)
{
    *out = (entrant){
        .gemm = {(any_function)glass_gemm_f32, (any_function)glass_gemm_f64, (any_function)glass_gemm_i32},
        .repeat = {repeat_f32_glass, repeat_f64_glass, repeat_i32_glass},
    };
    g_snprintf(out->description, sizeof out->description, "glassmm %s %s", glass_version(),
               glass_get_backend());
}

bool entrant_load(const char *path, venue where, entrant *out, GError **error)
{
    if (!path && where.is_opencl)
        return on_device_load(NULL, where.device, out, error);
    if (!path) {
        load_glassmm(out);
        return true;
    }
    /* Global, as for a program linked with it: MKL's parts find each other that way. */
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return fail(error, "cannot be loaded: %s", dlerror());
    if (on_device_is_clblast(library))
        return where.is_opencl ? on_device_load(library, where.device, out, error)
                               : fail(error, "runs on an OpenCL device: add --backend opencl");

    *out = (entrant){0};
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(entry_points); i++) {
        element_type type = entry_points[i].type;
        any_function gemm = find_function(library, entry_points[i].symbol);
        if (gemm && !out->gemm[type]) {
            out->gemm[type] = gemm;
            out->repeat[type] = entry_points[i].repeat;
            found = true;
        }
    }
    if (!found)
        return fail(error,
                    "has none of cblas_sgemm, cblas_dgemm, sgemm_, dgemm_, dnnl_sgemm and bench_igemm");
    describe(library, out->description, sizeof out->description);
    g_strstrip(out->description);
    return true;
}
