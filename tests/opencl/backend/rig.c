#include "rig.h"

#undef fail /* cmocka's */
#include "inspect/opencl/device.h"

#include <stdlib.h>
#include <string.h>

rig open_rig(const char *device)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) devices = opencl_devices(&error);
    const opencl_device *chosen = devices ? opencl_choose(devices, device, &error) : NULL;
    if (!chosen) {
        fprintf(stderr, "%s\n", error->message);
        exit(g_strcmp0(getenv("CI"), "true") == 0 ? 1 : 77);
    }
    rig on = {.device = chosen->id, .context = clCreateContext(NULL, 1, &chosen->id, NULL, NULL, NULL)};
    on.queue = clCreateCommandQueue(on.context, on.device, 0, NULL);
    REQUIRE(on.queue != NULL);
    return on;
}

void close_rig(rig *on)
{
    glass_opencl_release(on->context);
    clReleaseCommandQueue(on->queue);
    clReleaseContext(on->context);
}

typedef struct copy {
    cl_mem buffer; /* null if empty */
    size_t offset, bytes;
    char *start;
} copy;

static copy copy_in(const rig *on, const operand *x, size_t offset, cl_mem_flags access)
{
    const size_t lead = offset * type_size(x->type);
    copy made = {.offset = offset, .bytes = lead + operand_bytes(x), .start = x->data - lead};
    if (operand_bytes(x)) {
        made.buffer =
            clCreateBuffer(on->context, access | CL_MEM_COPY_HOST_PTR, made.bytes, made.start, NULL);
        REQUIRE(made.buffer != NULL);
    }
    return made;
}

static glass_status enqueue(const rig *on, const product *p, const workbench *w, const copy x[3],
                            cl_event *done)
{
#define GEMM(function, scalar)                                                                               \
    function(on->queue, p->form &COLUMN_MAJOR ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR,                           \
             p->form &TRANSPOSE_A ? GLASS_TRANS : GLASS_NO_TRANS,                                            \
             p->form &TRANSPOSE_B ? GLASS_TRANS : GLASS_NO_TRANS, p->size.m, p->size.n, p->size.k,           \
             (scalar)p->alpha, x[0].buffer, x[0].offset, w->a.stride, x[1].buffer, x[1].offset, w->b.stride, \
             (scalar)p->beta, x[2].buffer, x[2].offset, w->c.stride, 0, NULL, done)
    return p->type == F32   ? GEMM(glass_opencl_gemm_f32, float)
           : p->type == F64 ? GEMM(glass_opencl_gemm_f64, double)
                            : GEMM(glass_opencl_gemm_i32, int32_t);
}

bool is_right_on(const rig *on, product p)
{
    workbench w = open_workbench(USUAL_CAPACITY);
    prepare_product(&p, &w);
    const copy x[3] = {copy_in(on, &w.a, p.seed % 3, CL_MEM_READ_ONLY),
                       copy_in(on, &w.b, p.seed % 5, CL_MEM_READ_ONLY),
                       copy_in(on, &w.c, p.seed % 7, p.beta == 0 ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE)};
    cl_event done;
    bool right = enqueue(on, &p, &w, x, &done) == GLASS_OK || complain(&p, "%s", glass_opencl_failure_text());
    if (right) {
        REQUIRE(clWaitForEvents(1, &done) == CL_SUCCESS && clReleaseEvent(done) == CL_SUCCESS);
        REQUIRE(!x[2].buffer || clEnqueueReadBuffer(on->queue, x[2].buffer, CL_TRUE, 0, x[2].bytes,
                                                    x[2].start, 0, NULL, NULL) == CL_SUCCESS);
        right = result_is_right(&p, &w);
    }
    for (size_t i = 0; i < 3; i++) {
        if (x[i].buffer)
            clReleaseMemObject(x[i].buffer);
    }
    close_workbench(&w);
    return right;
}
