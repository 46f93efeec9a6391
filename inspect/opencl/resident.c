#include "inspect/opencl/resident.h"

#include <glassmm/opencl.h>

resident *resident_open(const char *device, GError **error)
{
    g_autoptr(GArray) devices = opencl_devices(error);
    const opencl_device *chosen = devices ? opencl_choose(devices, device, error) : NULL;
    if (!chosen)
        return NULL;
    g_autoptr(resident) self = g_new0(resident, 1);
    self->device = chosen->id;
    self->device_name = g_strdup(chosen->name);
    cl_int code;
    self->context = clCreateContext(NULL, 1, &self->device, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        self->queue = clCreateCommandQueue(self->context, self->device, 0, &code);
    return opencl_succeeded(code, "open the OpenCL device", error) ? g_steal_pointer(&self) : NULL;
}

static void unload(resident *self)
{
    g_clear_pointer(&self->a, clReleaseMemObject);
    g_clear_pointer(&self->b, clReleaseMemObject);
    g_clear_pointer(&self->c, clReleaseMemObject);
}

void resident_free(resident *self)
{
    unload(self);
    if (self->queue)
        clReleaseCommandQueue(self->queue);
    if (self->context) {
        glass_opencl_release(self->context);
        clReleaseContext(self->context);
    }
    g_free(self->device_name);
    g_free(self);
}

/* From a matrix's first element to its last. */
static size_t span_bytes(const product *call, strides step, size_t rows, size_t columns)
{
    const size_t count = rows && columns ? (rows - 1) * step.row + (columns - 1) * step.column + 1 : 0;
    return count * element_size(call->type);
}

static size_t c_bytes(const product *call)
{
    return span_bytes(call, product_c_strides(call), call->size.m, call->size.n);
}

/* By a command and not CL_MEM_COPY_HOST_PTR, with which a driver may put the copy off until the first use. */
static bool upload(const resident *self, char name, const void *values, size_t bytes, cl_mem *out,
                   GError **error)
{
    if (bytes == 0)
        return true;
    cl_ulong most = bytes;
    clGetDeviceInfo(self->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL);
    if (bytes > most)
        return fail(error, "%c takes %zu bytes, but a buffer on %s holds at most %zu", name, bytes,
                    self->device_name, (size_t)most);
    cl_int code;
    *out = clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueWriteBuffer(self->queue, *out, CL_TRUE, 0, bytes, values, 0, NULL, NULL);
    return opencl_succeeded(code, "copy a matrix to the device", error);
}

bool resident_load(resident *self, const product *call, GError **error)
{
    unload(self);
    self->call = *call;
    const shape s = call->size;
    return upload(self, 'A', call->a, span_bytes(call, product_a_strides(call), s.m, s.k), &self->a, error) &&
           upload(self, 'B', call->b, span_bytes(call, product_b_strides(call), s.k, s.n), &self->b, error) &&
           upload(self, 'C', call->c, c_bytes(call), &self->c, error);
}

bool resident_enqueue(const resident *self, const product *call, GError **error)
{
#define GEMM(function, scalar)                                                                    \
    function(self->queue, call->layout, call->trans_a, call->trans_b, call->size.m, call->size.n, \
             call->size.k, (scalar)call->alpha, self->a, 0, call->lda, self->b, 0, call->ldb,     \
             (scalar)call->beta, self->c, 0, call->ldc, 0, NULL, NULL)
    const glass_status status = call->type == ELEMENT_F32   ? GEMM(glass_opencl_gemm_f32, float)
                                : call->type == ELEMENT_F64 ? GEMM(glass_opencl_gemm_f64, double)
                                                            : GEMM(glass_opencl_gemm_i32, int32_t);
    if (status == GLASS_OK)
        return true;
    g_autofree char *doing =
        g_strdup_printf("multiply on %s: %s", self->device_name, glass_opencl_failure_text());
    return opencl_succeeded(glass_opencl_failure_code(), doing, error) && fail(error, "cannot %s", doing);
}

bool resident_finish(const resident *self, GError **error)
{
    return opencl_succeeded(clFinish(self->queue), "finish the product", error);
}

bool resident_fetch(const resident *self, GError **error)
{
    return !self->c ||
           opencl_succeeded(clEnqueueReadBuffer(self->queue, self->c, CL_TRUE, 0, c_bytes(&self->call),
                                                self->call.c, 0, NULL, NULL),
                            "copy C from the device", error);
}
