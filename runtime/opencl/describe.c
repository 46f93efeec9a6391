/* What the driver knows of its devices, and of a program's kernels, as JSON. */
#include "runtime/opencl/driver.h"

enum { LONGEST_NAME = 1024 };

static const char *kind_name(const opencl_device *device)
{
    if (device->is_simulator)
        return "simulator";
    return device->kind & CL_DEVICE_TYPE_GPU   ? "gpu"
           : device->kind & CL_DEVICE_TYPE_CPU ? "cpu"
                                               : "accelerator";
}

json_t *describe_devices(const GArray *devices)
{
    json_t *list = json_array();
    for (guint i = 0; i < devices->len; i++) {
        const opencl_device *device = &g_array_index(devices, opencl_device, i);
        json_array_append_new(list, json_pack("{s:s, s:s, s:s}", "name", device->name, "platform",
                                              device->platform_name, "kind", kind_name(device)));
    }
    return json_pack("{s:o}", "devices", list);
}

static json_t *describe_parameter(cl_kernel kernel, cl_uint index, GError **error)
{
    char name[LONGEST_NAME] = "", type[LONGEST_NAME] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifier = 0;
    cl_int code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    if (!opencl_succeeded(code, "read the kernel's parameters", error))
        return NULL;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier, &qualifier, NULL);
    return json_pack("{s:s, s:s, s:b, s:b}", "name", name, "type", type, "local",
                     space == CL_KERNEL_ARG_ADDRESS_LOCAL, "const",
                     space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifier & CL_KERNEL_ARG_TYPE_CONST);
}

static json_t *describe_kernel(cl_kernel kernel, cl_device_id device, GError **error)
{
    char name[LONGEST_NAME] = "";
    cl_uint count = 0;
    size_t required[MOST_DIMENSIONS] = {0}, most_items = 1;
    cl_ulong used = 0, room = 0;
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
                             NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most_items, &most_items, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL);

    json_auto_t *parameters = json_array();
    for (cl_uint i = 0; i < count; i++) {
        if (json_array_append_new(parameters, describe_parameter(kernel, i, error)) != 0)
            return NULL;
    }
    return json_pack("{s:s, s:O, s:[I,I,I], s:I, s:I}", "name", name, "parameters", parameters, "required",
                     (json_int_t)required[0], (json_int_t)required[1], (json_int_t)required[2], "most_items",
                     (json_int_t)most_items, "spare_local_bytes", (json_int_t)room - (json_int_t)used);
}

json_t *describe_program(const session *s, GError **error)
{
    cl_uint count = 0;
    cl_int code = clCreateKernelsInProgram(s->program, 0, NULL, &count);
    g_autofree cl_kernel *kernels = g_new0(cl_kernel, count + 1);
    if (code == CL_SUCCESS && count)
        code = clCreateKernelsInProgram(s->program, count, kernels, NULL);
    if (!opencl_succeeded(code, "list the kernels", error))
        return NULL;
    json_auto_t *list = json_array();
    for (cl_uint i = 0; i < count; i++) {
        if (json_array_append_new(list, describe_kernel(kernels[i], s->device->id, error)) != 0)
            return NULL;
    }
    return json_pack("{s:s, s:b, s:O}", "device", s->device->name, "simulator", s->device->is_simulator,
                     "kernels", list);
}
