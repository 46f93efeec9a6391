/* Notes what the host sets on its kernels. No lock: OpenCL forbids setting a kernel that another thread uses.
 */
#include "runtime/layer/kernels.h"

#include "runtime/layer/programs.h"
#include "runtime/layer/registry.h"

const kernel_note *kernel_find(cl_kernel kernel) { return registry_find(kernel); }

static void note_free(void *pointer)
{
    kernel_note *note = pointer;
    registry_release(note->program);
    for (cl_uint i = 0; i < note->argument_count; i++)
        g_free(note->arguments[i].bytes);
    g_free(note->arguments);
    g_free(note->name);
    g_hash_table_unref(note->execution_info);
    g_free(note);
}

static kernel_note *note_add(cl_kernel kernel, cl_program program)
{
    if (!kernel || !program_has_shadow(program))
        return NULL;
    kernel_note *note = g_new(kernel_note, 1);
    note->program = program;
    note->name = QUERY_TEXT(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    note->argument_count = QUERY(cl_uint, driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    note->arguments = g_new0(argument, note->argument_count);
    note->execution_info = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    registry_retain(program);
    registry_add(kernel, note, note_free);
    return note;
}

/* Copies value.bytes. */
static void note_argument(kernel_note *note, cl_uint index, argument value)
{
    if (!note || index >= note->argument_count)
        return;
    value.bytes = g_memdup2(value.bytes, value.size);
    g_free(note->arguments[index].bytes);
    note->arguments[index] = value;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel kernel = driver.clCreateKernel(program, name, status);
    note_add(kernel, program);
    return kernel;
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out)
{
    cl_uint count = 0;
    cl_uint *made = count_out ? count_out : &count;
    cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, made);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < MIN(*made, room); i++)
        note_add(kernels[i], program);
    return status;
}

static cl_kernel clone_kernel(cl_kernel source, cl_int *status)
{
    cl_kernel kernel = driver.clCloneKernel(source, status);
    const kernel_note *from = kernel_find(source);
    kernel_note *note = from ? note_add(kernel, from->program) : NULL;
    if (!note)
        return kernel;
    for (cl_uint i = 0; i < from->argument_count; i++)
        note_argument(note, i, from->arguments[i]);
    GHashTableIter all;
    void *name, *value;
    for (g_hash_table_iter_init(&all, from->execution_info); g_hash_table_iter_next(&all, &name, &value);)
        g_hash_table_insert(note->execution_info, name, g_bytes_ref(value));
    return kernel;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = driver.clSetKernelArg(kernel, index, size, value);
    if (status == CL_SUCCESS)
        note_argument(registry_find(kernel), index, (argument){ARGUMENT_PLAIN, size, (void *)value, NULL});
    return status;
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        note_argument(registry_find(kernel), index, (argument){ARGUMENT_SVM, 0, NULL, pointer});
    return status;
}

static cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
    const kernel_note *note = kernel_find(kernel);
    if (status == CL_SUCCESS && note)
        g_hash_table_insert(note->execution_info, GUINT_TO_POINTER(name),
                            g_bytes_new(value, value ? size : 0));
    return status;
}

static cl_int retain_kernel(cl_kernel kernel)
{
    registry_retain(kernel);
    return driver.clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel)
{
    registry_release(kernel);
    return driver.clReleaseKernel(kernel);
}

void kernels_intercept(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clSetKernelExecInfo = set_execution_info;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
}

static cl_int replay(const kernel_note *note, cl_kernel kernel)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < note->argument_count; i++) {
        const argument *value = &note->arguments[i];
        switch (value->kind) {
        case ARGUMENT_UNSET: status = CL_INVALID_KERNEL_ARGS; break;
        case ARGUMENT_PLAIN: status = driver.clSetKernelArg(kernel, i, value->size, value->bytes); break;
        case ARGUMENT_SVM: status = driver.clSetKernelArgSVMPointer(kernel, i, value->svm); break;
        }
    }
    GHashTableIter all;
    void *name, *value;
    g_hash_table_iter_init(&all, note->execution_info);
    while (status == CL_SUCCESS && g_hash_table_iter_next(&all, &name, &value))
        status = driver.clSetKernelExecInfo(kernel, GPOINTER_TO_UINT(name), g_bytes_get_size(value),
                                            g_bytes_get_data(value, NULL));
    return status;
}

cl_kernel kernel_recreate(const kernel_note *note, cl_program program, GError **error)
{
    cl_int status;
    cl_kernel kernel = driver.clCreateKernel(program, note->name, &status);
    if (!opencl_succeeded(status, "create the rewritten kernel", error))
        return NULL;
    if (opencl_succeeded(replay(note, kernel), "pass its arguments to the rewritten kernel", error))
        return kernel;
    driver.clReleaseKernel(kernel);
    return NULL;
}

bool kernel_uses_svm(const kernel_note *note)
{
    for (cl_uint i = 0; i < note->argument_count; i++)
        if (note->arguments[i].svm)
            return true;
    return g_hash_table_size(note->execution_info) > 0;
}
