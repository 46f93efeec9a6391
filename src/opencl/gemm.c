/* The OpenCL entry points: check the arguments, turn layout and transposes into strides, and enqueue. */
#include "opencl/cache.h"
#include "opencl/failure.h"
#include "opencl/operand.h"

typedef struct scalars {
    gmm_type type;
    gmm_scalar alpha, beta;
    bool alpha_is_zero, beta_is_zero, beta_is_one;
} scalars;

typedef struct submission {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} submission;

typedef struct call {
    glass_layout layout;
    glass_transpose trans_a, trans_b;
    size_t m, n, k;
    struct argument {
        cl_mem buffer;
        size_t offset, stride;
    } a, b, c;
} call;

typedef struct operands {
    gmm_cl_operand a, b, c;
} operands;

static gmm_cl_operand operand_of(char name, struct argument given, size_t rows, size_t columns, bool by_row)
{
    return (gmm_cl_operand){name, given.buffer, given.offset, given.stride, rows, columns, .by_row = by_row};
}

static glass_status describe(const call *x, const scalars *s, operands *out)
{
    const bool row_major = x->layout == GLASS_ROW_MAJOR;
    const bool plain_a = x->trans_a == GLASS_NO_TRANS, plain_b = x->trans_b == GLASS_NO_TRANS;
    *out = (operands){operand_of('A', x->a, x->m, x->k, row_major == plain_a),
                      operand_of('B', x->b, x->k, x->n, row_major == plain_b),
                      operand_of('C', x->c, x->m, x->n, row_major)};
    const bool has_result = x->m && x->n;
    out->a.is_read = out->b.is_read = has_result && x->k && !s->alpha_is_zero;
    out->c.is_written = out->a.is_read || (has_result && !s->beta_is_one);
    out->c.is_read = out->c.is_written && !s->beta_is_zero;

    if (!row_major && x->layout != GLASS_COL_MAJOR)
        return GLASS_BAD_LAYOUT;
    if ((!plain_a && x->trans_a != GLASS_TRANS) || (!plain_b && x->trans_b != GLASS_TRANS))
        return GLASS_BAD_TRANSPOSE;
    if (out->a.stride < gmm_cl_line_length(&out->a))
        return GLASS_BAD_LDA;
    if (out->b.stride < gmm_cl_line_length(&out->b))
        return GLASS_BAD_LDB;
    return out->c.stride < gmm_cl_line_length(&out->c) ? GLASS_BAD_LDC : GLASS_OK;
}

static glass_status find_target(const submission *to, gmm_cl_target *out)
{
    cl_command_queue queue = to->queue;
    /* PoCL would crash on it. */
    if (to->wait_count && !to->wait_list)
        return gmm_cl_fail(GLASS_NULL_POINTER, "wait_count is %u, but the wait list is null", to->wait_count);
    if (!queue)
        return gmm_cl_fail(GLASS_NULL_POINTER, "the queue is null");
    cl_int code =
        gmm_cl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &out->context, NULL);
    if (code == CL_SUCCESS)
        code = gmm_cl.GetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &out->device, NULL);
    return gmm_cl_check(code, "clGetCommandQueueInfo", NULL);
}

static gmm_cl_operand transposed(gmm_cl_operand x)
{
    const size_t rows = x.rows;
    x.rows = x.columns;
    x.columns = rows;
    x.by_row = !x.by_row;
    return x;
}

/* Sets a kernel's arguments in order, and keeps the first error. */
typedef struct binder {
    cl_kernel kernel;
    cl_uint next;
    cl_int code;
} binder;

static void bind(binder *self, size_t size, const void *value)
{
    if (self->code == CL_SUCCESS)
        self->code = gmm_cl.SetKernelArg(self->kernel, self->next++, size, value);
}

static void bind_size(binder *self, cl_ulong value) { bind(self, sizeof value, &value); }

/* The kernel is given a valid buffer even for an input that it will not read. */
static void bind_input(binder *self, const gmm_cl_operand *input, const gmm_cl_operand *stand_in)
{
    const gmm_cl_operand *x = input->is_read ? input : stand_in;
    bind(self, sizeof(cl_mem), &x->buffer);
    bind_size(self, x->offset);
    bind_size(self, x->by_row ? x->stride : 1);
    bind_size(self, x->by_row ? 1 : x->stride);
}

static glass_status enqueue(const gmm_cl_kernel *kernel, const operands *x, const scalars *s,
                            const submission *to)
{
    static const gmm_scalar zero = {.f64 = 0};
    binder arguments = {.kernel = kernel->handle};
    bind_size(&arguments, x->c.rows);
    bind_size(&arguments, x->c.columns);
    bind_size(&arguments, x->a.is_read ? x->a.columns : 0);
    /* An infinite alpha times an empty sum must not be NaN. */
    bind(&arguments, gmm_cl_element_bytes(s->type), x->a.is_read ? &s->alpha : &zero);
    bind(&arguments, gmm_cl_element_bytes(s->type), &s->beta);
    bind_input(&arguments, &x->a, &x->c);
    bind_input(&arguments, &x->b, &x->c);
    bind(&arguments, sizeof(cl_mem), &x->c.buffer);
    bind_size(&arguments, x->c.offset);
    bind_size(&arguments, x->c.stride);
    if (arguments.code != CL_SUCCESS)
        return gmm_cl_check(arguments.code, "clSetKernelArg", NULL);

    const gmm_cl_launch launch =
        gmm_cl_plan_launch(&kernel->tuning, kernel->compute_units, x->c.rows, x->c.columns);
    return gmm_cl_check(gmm_cl.EnqueueNDRangeKernel(to->queue, kernel->handle, 2, NULL, launch.global,
                                                    launch.local, to->wait_count, to->wait_list, to->event),
                        "clEnqueueNDRangeKernel", NULL);
}

static glass_status gemm(const call *given, const scalars *s, const submission *to)
{
    operands x;
    glass_status status = describe(given, s, &x);
    if (status != GLASS_OK)
        return gmm_cl_refuse(status);
    gmm_cl_target target = {.type = s->type};
    status = gmm_cl_load();
    if (status == GLASS_OK)
        status = find_target(to, &target);
    const gmm_cl_operand *const each[] = {&x.a, &x.b, &x.c};
    for (size_t i = 0; i < 3 && status == GLASS_OK; i++)
        status = gmm_cl_check_buffer(each[i], &target);
    if (status != GLASS_OK)
        return status;
    if (!x.c.is_written)
        return gmm_cl_check(
            gmm_cl.EnqueueMarkerWithWaitList(to->queue, to->wait_count, to->wait_list, to->event),
            "clEnqueueMarkerWithWaitList", NULL);

    /* A column-major product is the row-major C^T = B^T A^T. */
    if (!x.c.by_row)
        x = (operands){transposed(x.b), transposed(x.a), transposed(x.c)};
    gmm_cl_kernel *kernel;
    status = gmm_cl_borrow(&target, &kernel);
    if (status == GLASS_OK) {
        status = enqueue(kernel, &x, s, to);
        gmm_cl_give_back(kernel);
    }
    return status;
}

glass_status glass_opencl_gemm_f32(cl_command_queue queue, glass_layout layout, glass_transpose trans_a,
                                   glass_transpose trans_b, size_t m, size_t n, size_t k, float alpha,
                                   cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                   size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc,
                                   cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const call x = {
        layout, trans_a, trans_b, m, n, k, {a, a_offset, lda}, {b, b_offset, ldb}, {c, c_offset, ldc}};
    const scalars s = {GMM_TYPE_F32, {.f32 = alpha}, {.f32 = beta}, alpha == 0, beta == 0, beta == 1};
    return gemm(&x, &s, &(submission){queue, wait_count, wait_list, event});
}

glass_status glass_opencl_gemm_f64(cl_command_queue queue, glass_layout layout, glass_transpose trans_a,
                                   glass_transpose trans_b, size_t m, size_t n, size_t k, double alpha,
                                   cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                   size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc,
                                   cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const call x = {
        layout, trans_a, trans_b, m, n, k, {a, a_offset, lda}, {b, b_offset, ldb}, {c, c_offset, ldc}};
    const scalars s = {GMM_TYPE_F64, {.f64 = alpha}, {.f64 = beta}, alpha == 0, beta == 0, beta == 1};
    return gemm(&x, &s, &(submission){queue, wait_count, wait_list, event});
}

glass_status glass_opencl_gemm_i32(cl_command_queue queue, glass_layout layout, glass_transpose trans_a,
                                   glass_transpose trans_b, size_t m, size_t n, size_t k, int32_t alpha,
                                   cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                   size_t ldb, int32_t beta, cl_mem c, size_t c_offset, size_t ldc,
                                   cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const call x = {
        layout, trans_a, trans_b, m, n, k, {a, a_offset, lda}, {b, b_offset, ldb}, {c, c_offset, ldc}};
    const scalars s = {GMM_TYPE_I32, {.i32 = (uint32_t)alpha}, {.i32 = (uint32_t)beta}, alpha == 0, beta == 0,
                       beta == 1};
    return gemm(&x, &s, &(submission){queue, wait_count, wait_list, event});
}
