/* Saves a launch's buffers on the device. */
#include "runtime/layer/inputs.h"

#include <stdatomic.h>

/* The copies of all launches that are under way take at most this part of a device's memory. */
enum { MEMORY_SHARE = 3 };
static atomic_size_t bytes_held;

/* A buffer argument, as a part of the buffer that it was cut from. */
typedef struct {
    cl_uint index;
    cl_mem buffer, root; /* the host's, and not valid after inputs_save */
    size_t offset, size;
    size_t copy_start; /* where in the root the copy begins */
    cl_mem copy;       /* a reference to the one copy of the root */
    cl_mem view;       /* this argument's part of it, once substituted */
} saved_buffer;

struct inputs {
    saved_buffer *buffers;
    size_t count, bytes;
};

/* Sets *buffer if the argument is a memory object. */
static bool buffer_at(const kernel_note *note, cl_kernel kernel, cl_uint index, cl_mem *buffer,
                      GError **error)
{
    const argument *value = &note->arguments[index];
    *buffer = NULL;
    if (!value->bytes || value->size != sizeof(cl_mem))
        return true;
    cl_uint space = QUERY(cl_uint, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (!space)
        return fail(error, "the driver does not tell which arguments are buffers");
    g_autofree char *type = QUERY_TEXT(driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    bool is_pointer = strchr(type, '*');
    if (!is_pointer && g_str_has_prefix(type, "image") && g_str_has_suffix(type, "_t"))
        return fail(error, "it takes an image");
    if (g_str_equal(type, "queue_t"))
        return fail(error, "it enqueues other kernels");
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        memcpy(buffer, value->bytes, sizeof(cl_mem));
    if (*buffer && QUERY(cl_uint, driver.clGetMemObjectInfo, *buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        return fail(error, "it takes an image or a pipe");
    return true;
}

static bool list_buffers(inputs *saved, const kernel_note *note, cl_kernel kernel, GError **error)
{
    for (cl_uint i = 0; i < note->argument_count; i++) {
        cl_mem buffer;
        if (!buffer_at(note, kernel, i, &buffer, error))
            return false;
        if (!buffer)
            continue;
        cl_mem parent = QUERY(cl_mem, driver.clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
        saved->buffers[saved->count++] = (saved_buffer){
            .index = i,
            .buffer = buffer,
            .root = parent ? parent : buffer,
            .offset = parent ? QUERY(size_t, driver.clGetMemObjectInfo, buffer, CL_MEM_OFFSET) : 0,
            .size = QUERY(size_t, driver.clGetMemObjectInfo, buffer, CL_MEM_SIZE)};
    }
    return true;
}

/* Makes one copy for all the arguments that have this root, from the first byte that any covers to the last.
 */
static bool allocate(inputs *saved, cl_mem root, cl_context context, cl_device_id device, GError **error)
{
    size_t start = SIZE_MAX, end = 0;
    for (const saved_buffer *part = saved->buffers; part < saved->buffers + saved->count; part++) {
        if (part->root == root) {
            start = MIN(start, part->offset);
            end = MAX(end, part->offset + part->size);
        }
    }
    saved->bytes += end - start;
    cl_ulong memory = QUERY(cl_ulong, driver.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE);
    bytes_held += end - start;
    if (bytes_held > memory / MEMORY_SHARE)
        return fail(error, "the device has too little memory for copies of its inputs");
    cl_int status;
    cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, end - start, NULL, &status);
    if (!opencl_succeeded(status, "copy its inputs", error))
        return false;
    for (saved_buffer *part = saved->buffers; part < saved->buffers + saved->count; part++) {
        if (part->root == root) {
            driver.clRetainMemObject(copy);
            part->copy = copy;
            part->copy_start = start;
        }
    }
    driver.clReleaseMemObject(copy);
    return true;
}

inputs *inputs_new(const kernel_note *note, cl_kernel kernel, cl_context context, cl_device_id device,
                   GError **error)
{
    inputs *saved = g_new0(inputs, 1);
    saved->buffers = g_new0(saved_buffer, note->argument_count);
    bool ready = kernel_uses_svm(note) ? fail(error, "it uses shared virtual memory")
                                       : list_buffers(saved, note, kernel, error);
    for (size_t i = 0; ready && i < saved->count; i++)
        ready = saved->buffers[i].copy || allocate(saved, saved->buffers[i].root, context, device, error);
    if (!ready)
        g_clear_pointer(&saved, inputs_free);
    return saved;
}

bool inputs_save(const inputs *saved, cl_command_queue queue, GArray *waits, GError **error)
{
    for (const saved_buffer *part = saved->buffers; part < saved->buffers + saved->count; part++) {
        /* Each waits for those before it, since they may overlap. */
        cl_event event;
        cl_int status = driver.clEnqueueCopyBuffer(queue, part->buffer, part->copy, 0,
                                                   part->offset - part->copy_start, part->size, waits->len,
                                                   waits->len ? (const cl_event *)waits->data : NULL, &event);
        if (!opencl_succeeded(status, "copy its inputs", error))
            return false;
        g_array_append_val(waits, event);
    }
    return true;
}

bool inputs_substitute(inputs *saved, cl_kernel kernel, GError **error)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; status == CL_SUCCESS && i < saved->count; i++) {
        saved_buffer *part = &saved->buffers[i];
        cl_buffer_region region = {part->offset - part->copy_start, part->size};
        if (region.origin > 0)
            part->view = driver.clCreateSubBuffer(part->copy, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                                  &region, &status);
        if (status == CL_SUCCESS)
            status = driver.clSetKernelArg(kernel, part->index, sizeof(cl_mem),
                                           part->view ? &part->view : &part->copy);
    }
    return opencl_succeeded(status, "pass it the copies of its inputs", error);
}

void inputs_free(inputs *saved)
{
    for (const saved_buffer *part = saved->buffers; part < saved->buffers + saved->count; part++) {
        if (part->view)
            driver.clReleaseMemObject(part->view);
        if (part->copy)
            driver.clReleaseMemObject(part->copy);
    }
    bytes_held -= saved->bytes;
    g_free(saved->buffers);
    g_free(saved);
}

bool inputs_are_live(const kernel_note *note, cl_kernel kernel)
{
    for (cl_uint i = 0; i < note->argument_count; i++)
        if (QUERY(cl_bitfield, driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER) &
            CL_KERNEL_ARG_TYPE_PIPE)
            return true;
    return kernel_uses_svm(note);
}
