#include "opencl/build.h"

#include "opencl/failure.h"
#include "platform/platform.h"

#include <stdio.h>
#include <stdlib.h>

static const char common_source[] = {
#include "common.cl.inc"
};
static const char cpu_source[] = {
#include "cpu.cl.inc"
};
static const char gpu_source[] = {
#include "gpu.cl.inc"
};

static glass_status read_limits(cl_device_id device, gmm_cl_limits *out)
{
    cl_device_type type;
    cl_uint float_lanes, compute_units;
    cl_ulong local_bytes;
    size_t group_items, sides[16];
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } questions[] = {{CL_DEVICE_TYPE, sizeof type, &type},
                     {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof float_lanes, &float_lanes},
                     {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof compute_units, &compute_units},
                     {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes},
                     {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_items, &group_items},
                     {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides}};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        cl_int code =
            gmm_cl.GetDeviceInfo(device, questions[i].name, questions[i].size, questions[i].value, NULL);
        if (code != CL_SUCCESS)
            return gmm_cl_check(code, "clGetDeviceInfo", NULL);
    }
    /* Oclgrind claims every type at once, and models a GPU. */
    const bool is_cpu = (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
    *out = (gmm_cl_limits){.kind = is_cpu ? GMM_CL_CPU : GMM_CL_GPU,
                           .vector_bytes = float_lanes * sizeof(float),
                           .local_bytes = local_bytes,
                           .compute_units = compute_units ? compute_units : 1,
                           .group_items = group_items,
                           .items_across = sides[0],
                           .items_down = sides[1]};
    return GLASS_OK;
}

static bool has_doubles(cl_device_id device)
{
    cl_device_fp_config config = 0;
    gmm_cl.GetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, NULL);
    return config != 0;
}

static glass_status fail_with_log(cl_int code, cl_program program, cl_device_id device)
{
    size_t size = 0;
    gmm_cl.GetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        gmm_cl.GetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const glass_status status = gmm_cl_check(code, "clBuildProgram", log);
    free(log);
    return status;
}

static glass_status compile(const gmm_cl_target *target, const gmm_cl_tuning *t, cl_kernel *out)
{
    static const char *const elements[GMM_TYPE_COUNT] = {"float", "double", "uint"};
    char options[200];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -w -DELEMENT=%s -DROWS=%zu -DVECTORS=%zu -DWIDTH=%zu -DTILES_DOWN=%zu "
             "-DTILES_ACROSS=%zu -DDEPTH=%zu",
             elements[target->type], t->rows, t->vectors, t->width, t->tiles_down, t->tiles_across, t->depth);
    gmm_current_backend(); /* reads the settings */
    if (gmm_is_verbose())
        gmm_log("glassmm: building the OpenCL kernel for a %s: %s\n", t->kind == GMM_CL_CPU ? "cpu" : "gpu",
                options);

    const char *sources[] = {common_source, t->kind == GMM_CL_CPU ? cpu_source : gpu_source};
    cl_int code;
    cl_program program = gmm_cl.CreateProgramWithSource(target->context, 2, sources, NULL, &code);
    if (code != CL_SUCCESS)
        return gmm_cl_check(code, "clCreateProgramWithSource", NULL);
    code = gmm_cl.BuildProgram(program, 1, &target->device, options, NULL, NULL);
    glass_status status = code == CL_SUCCESS ? GLASS_OK : fail_with_log(code, program, target->device);
    if (status == GLASS_OK) {
        *out = gmm_cl.CreateKernel(program, "gemm", &code);
        status = gmm_cl_check(code, "clCreateKernel", NULL);
    }
    gmm_cl.ReleaseProgram(program);
    return status;
}

/* A kernel's registers may allow a smaller work-group than the device does.
 * If so, lowers the limit and returns true. */
static bool tighten(gmm_cl_limits *limits, const gmm_cl_kernel *kernel, const gmm_cl_target *target)
{
    const size_t items = gmm_cl_group_items(&kernel->tuning);
    size_t most_items = items;
    gmm_cl.GetKernelWorkGroupInfo(kernel->handle, target->device, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof most_items, &most_items, NULL);
    if (items == 1 || most_items >= items)
        return false;
    limits->group_items = most_items;
    return true;
}

glass_status gmm_cl_build(const gmm_cl_target *target, gmm_cl_kernel *out)
{
    *out = (gmm_cl_kernel){0};
    gmm_cl_limits limits = {0};
    glass_status status = read_limits(target->device, &limits);
    if (status != GLASS_OK)
        return status;
    if (target->type == GMM_TYPE_F64 && !has_doubles(target->device))
        return gmm_cl_fail(GLASS_UNSUPPORTED_TYPE,
                           "the device has no double precision; use f32 or another device");
    out->compute_units = limits.compute_units;

    const char *wishes = getenv("GLASSMM_OPENCL_TUNING");
    for (;;) {
        if (!gmm_cl_tune(&limits, gmm_cl_element_bytes(target->type), wishes, &out->tuning))
            return gmm_cl_fail(
                GLASS_BAD_TUNING,
                "bad GLASSMM_OPENCL_TUNING '%s': give cpu or gpu, then any of rows=1..16, "
                "vectors=1..8, width=2|4|8|16, tiles_down=1..1024, tiles_across=1..1024 (gpu only) "
                "and depth=1..4096, with commas between",
                wishes);
        status = compile(target, &out->tuning, &out->handle);
        if (status != GLASS_OK || !tighten(&limits, out, target))
            return status;
        gmm_cl.ReleaseKernel(out->handle);
        out->handle = NULL;
    }
}
