/* OpenCL's error codes in words. */
#include "inspect/opencl/device.h"

#define CODE(code, words) {code, #code, words}

static const struct {
    cl_int code;
    const char *name, *words;
} codes[] = {
    CODE(CL_DEVICE_NOT_FOUND, "there is no such device"),
    CODE(CL_DEVICE_NOT_AVAILABLE, "the device is not available"),
    CODE(CL_COMPILER_NOT_AVAILABLE, "the device has no compiler, and takes only binaries"),
    CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has no memory for a buffer"),
    CODE(CL_OUT_OF_RESOURCES, "the device ran out of resources, or the kernel made a bad access"),
    CODE(CL_OUT_OF_HOST_MEMORY, "the driver ran out of memory"),
    CODE(CL_PROFILING_INFO_NOT_AVAILABLE, "the queue keeps no times"),
    CODE(CL_MEM_COPY_OVERLAP, "the two regions overlap"),
    CODE(CL_BUILD_PROGRAM_FAILURE, "the source does not compile"),
    CODE(CL_MAP_FAILURE, "a buffer cannot be mapped"),
    CODE(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a sub-buffer is not aligned as the device needs"),
    CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an earlier command failed"),
    CODE(CL_COMPILE_PROGRAM_FAILURE, "the source does not compile"),
    CODE(CL_LINKER_NOT_AVAILABLE, "the device has no linker"),
    CODE(CL_LINK_PROGRAM_FAILURE, "the program does not link"),
    CODE(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the driver does not describe the kernel's parameters"),
    CODE(CL_INVALID_VALUE, "the driver refuses a value"),
    CODE(CL_INVALID_PLATFORM, "the platform is not valid"),
    CODE(CL_INVALID_DEVICE, "the device is not valid"),
    CODE(CL_INVALID_CONTEXT, "the objects belong to different contexts"),
    CODE(CL_INVALID_QUEUE_PROPERTIES, "the device has no such queue"),
    CODE(CL_INVALID_COMMAND_QUEUE, "the queue is not valid, as after a kernel's bad access"),
    CODE(CL_INVALID_HOST_PTR, "the host's memory cannot be used"),
    CODE(CL_INVALID_MEM_OBJECT, "a buffer is not valid"),
    CODE(CL_INVALID_BINARY, "the binary is not for this device"),
    CODE(CL_INVALID_BUILD_OPTIONS, "the compiler refuses an option"),
    CODE(CL_INVALID_PROGRAM, "the program is not valid"),
    CODE(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built"),
    CODE(CL_INVALID_KERNEL_NAME, "the program has no kernel of that name"),
    CODE(CL_INVALID_KERNEL_DEFINITION, "the kernel differs between devices"),
    CODE(CL_INVALID_KERNEL, "the kernel is not valid"),
    CODE(CL_INVALID_ARG_INDEX, "the kernel has no such parameter"),
    CODE(CL_INVALID_ARG_VALUE, "an argument does not suit its parameter"),
    CODE(CL_INVALID_ARG_SIZE, "an argument's size is not its parameter's"),
    CODE(CL_INVALID_KERNEL_ARGS, "an argument has not been set"),
    CODE(CL_INVALID_WORK_DIMENSION, "the device does not take that many dimensions"),
    CODE(CL_INVALID_WORK_GROUP_SIZE,
         "the local size is too large, is not the required one, or does not divide the global size"),
    CODE(CL_INVALID_WORK_ITEM_SIZE, "the local size is too large in one dimension"),
    CODE(CL_INVALID_GLOBAL_OFFSET, "the global offset is too large"),
    CODE(CL_INVALID_EVENT_WAIT_LIST, "the list of events is not valid"),
    CODE(CL_INVALID_EVENT, "an event is not valid"),
    CODE(CL_INVALID_OPERATION, "the device cannot do that"),
    CODE(CL_INVALID_BUFFER_SIZE, "a buffer is empty, or too large for the device"),
    CODE(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is 0 or too large"),
    CODE(CL_INVALID_COMPILER_OPTIONS, "the compiler refuses an option"),
    CODE(CL_INVALID_LINKER_OPTIONS, "the linker refuses an option"),
};

bool opencl_succeeded(cl_int code, const char *doing, GError **error)
{
    if (code == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        if (codes[i].code == code)
            return fail(error, "cannot %s: %s (%s)", doing, codes[i].words, codes[i].name);
    }
    return fail(error, "cannot %s: the OpenCL driver gives error %d", doing, code);
}
