/* What glassmm/opencl.h promises beside the product: refusals, events, and the cache. */
#include "rig.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static rig pocl;

/* A 2x2x2 product whose matrices follow each other in one buffer. */
typedef struct call {
    cl_command_queue queue;
    glass_layout layout;
    glass_transpose trans;
    size_t m, k, offsets[3], strides[3];
    float alpha, beta;
    cl_mem buffers[3];
    cl_uint wait_count;
    cl_event wait;
} call;

static const float values[12] = {1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3, -4}, a_times_b[4] = {19, 22, 43, 50};

static cl_mem new_buffer(const rig *on, cl_mem_flags access)
{
    return clCreateBuffer(on->context, access | CL_MEM_COPY_HOST_PTR, sizeof values, (void *)values, NULL);
}

static call new_call(const rig *on)
{
    cl_mem all = new_buffer(on, CL_MEM_READ_WRITE);
    return (call){
        on->queue, GLASS_ROW_MAJOR, GLASS_NO_TRANS, 2, 2, {0, 4, 8}, {2, 2, 2}, 1, 0, {all, all, all}, 0,
        NULL};
}

static glass_status make(call x, cl_event *event)
{
    return glass_opencl_gemm_f32(x.queue, x.layout, x.trans, x.trans, x.m, 2, x.k, x.alpha, x.buffers[0],
                                 x.offsets[0], x.strides[0], x.buffers[1], x.offsets[1], x.strides[1], x.beta,
                                 x.buffers[2], x.offsets[2], x.strides[2], x.wait_count,
                                 x.wait ? &x.wait : NULL, event);
}

static void finish_with(call x, const float expected[4])
{
    float c[4];
    assert_int_equal(
        clEnqueueReadBuffer(x.queue, x.buffers[2], CL_TRUE, 8 * sizeof *c, sizeof c, c, 0, NULL, NULL),
        CL_SUCCESS);
    assert_memory_equal(c, expected, sizeof c);
    clReleaseMemObject(x.buffers[2]);
}

static void expect_refusal(call x, glass_status status, const char *words)
{
    cl_event event = NULL;
    assert_int_equal(make(x, &event), status);
    assert_null(event);
    if (!strstr(glass_opencl_failure_text(), words))
        fail_msg("\"%s\" lacks \"%s\"", glass_opencl_failure_text(), words);
}

#define REFUSES(change, status, words)    \
    do {                                  \
        call x = good;                    \
        (change);                         \
        expect_refusal(x, status, words); \
    } while (0)

static void bad_arguments_are_named_and_change_nothing(void **state)
{
    (void)state;
    const call good = new_call(&pocl);
    REFUSES(x.layout = 0, GLASS_BAD_LAYOUT, "layout");
    REFUSES(x.trans = 0, GLASS_BAD_TRANSPOSE, "transpose");
    REFUSES(x.strides[0] = 1, GLASS_BAD_LDA, "lda");
    REFUSES(x.strides[1] = 1, GLASS_BAD_LDB, "ldb");
    REFUSES(x.strides[2] = 1, GLASS_BAD_LDC, "ldc");
    REFUSES(x.queue = NULL, GLASS_NULL_POINTER, "queue");
    REFUSES(x.wait_count = 1, GLASS_NULL_POINTER, "wait list");
    REFUSES(x.buffers[1] = NULL, GLASS_NULL_POINTER, "B's buffer");
    REFUSES(x.offsets[0] = 9, GLASS_BUFFER_TOO_SMALL, "A needs 52 bytes");
    REFUSES(x.strides[1] = 7, GLASS_BUFFER_TOO_SMALL, "B needs 52 bytes");
    REFUSES(x.m = 3, GLASS_BUFFER_TOO_SMALL,
            "C needs 56 bytes with its offset of 8 elements, but its buffer has 48");
    REFUSES(x.offsets[2] = SIZE_MAX - 1, GLASS_TOO_LARGE, "C would");
    REFUSES(x.strides[0] = SIZE_MAX / 4, GLASS_TOO_LARGE, "A would");
    finish_with(good, values + 8);
}

static void unusable_buffers_are_refused(void **state)
{
    (void)state;
    rig other = open_rig("pocl");
    const call good = new_call(&pocl);
    cl_mem bad[] = {new_buffer(&other, 0), new_buffer(&pocl, CL_MEM_WRITE_ONLY),
                    new_buffer(&pocl, CL_MEM_READ_ONLY)};
    REFUSES(x.buffers[0] = bad[0], GLASS_BAD_BUFFER, "different contexts");
    REFUSES(x.buffers[1] = bad[1], GLASS_BAD_BUFFER, "B is read");
    REFUSES((x.buffers[2] = bad[1], x.beta = 2), GLASS_BAD_BUFFER, "C is read");
    REFUSES(x.buffers[2] = bad[2], GLASS_BAD_BUFFER, "C is written");
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        clReleaseMemObject(bad[i]);
    finish_with(good, values + 8);
    close_rig(&other);
}

static void unread_inputs_may_be_null(void **state)
{
    (void)state;
    call x = new_call(&pocl);
    x.buffers[0] = x.buffers[1] = NULL;
    x.alpha = 0;
    x.beta = 2;
    assert_int_equal(make(x, NULL), GLASS_OK);
    x.alpha = INFINITY;
    x.k = 0;
    assert_int_equal(make(x, NULL), GLASS_OK);
    finish_with(x, (const float[]){-4, -8, -12, -16});
}

static void products_wait_for_their_events_even_if_empty(void **state)
{
    (void)state;
    for (size_t m = 0; m <= 2; m += 2) {
        call x = new_call(&pocl);
        x.m = m;
        x.wait_count = 1;
        x.wait = clCreateUserEvent(pocl.context, NULL);
        cl_event done;
        assert_int_equal(make(x, &done), GLASS_OK);
        /* A product in flight outlives its program's place in the cache. */
        glass_opencl_release(NULL);
        cl_int progress;
        clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
        assert_true(progress == CL_QUEUED || progress == CL_SUBMITTED);
        clSetUserEventStatus(x.wait, CL_COMPLETE);
        assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
        clReleaseEvent(done);
        clReleaseEvent(x.wait);
        finish_with(x, m ? a_times_b : values + 8);
    }
}

static void a_failed_build_gives_its_log_and_is_tried_again(void **state)
{
    (void)state;
    setenv("GLASSMM_OPENCL_TUNING", "cpu", 1);
    rig on = open_rig("oclgrind");
    const call x = new_call(&on);
    setenv("OCLGRIND_BUILD_OPTIONS", "-Dlanes=+", 1);
    expect_refusal(x, GLASS_OPENCL_FAILED, "element lanes[WIDTH];");
    assert_int_equal(glass_opencl_failure_code(), CL_BUILD_PROGRAM_FAILURE);
    unsetenv("OCLGRIND_BUILD_OPTIONS");
    assert_int_equal(make(x, NULL), GLASS_OK);
    unsetenv("GLASSMM_OPENCL_TUNING");
    finish_with(x, a_times_b);
    close_rig(&on);
}

static cl_uint holders_of(cl_context context)
{
    cl_uint count = 0;
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

/* Only a build reads the tuning, so a bad one shows whether there was a build. */
static void a_program_is_kept_until_its_context_is_released(void **state)
{
    (void)state;
    setenv("GLASSMM_OPENCL_TUNING", "cpu", 1);
    rig on = open_rig("oclgrind");
    const call x = new_call(&on);
    const cl_uint before = holders_of(on.context);
    assert_int_equal(make(x, NULL), GLASS_OK);
    setenv("GLASSMM_OPENCL_TUNING", "nonsense", 1);
    glass_opencl_release(pocl.context);
    assert_int_equal(make(x, NULL), GLASS_OK);
    clFinish(on.queue);
    assert_true(holders_of(on.context) > before);
    glass_opencl_release(on.context);
    assert_int_equal(holders_of(on.context), before);
    expect_refusal(x, GLASS_BAD_TUNING, "'nonsense'");
    unsetenv("GLASSMM_OPENCL_TUNING");
    finish_with(x, a_times_b);
    close_rig(&on);
}

static void *multiply_often(void *number)
{
    const size_t own = (size_t)number;
    rig on = pocl;
    on.queue = clCreateCommandQueue(on.context, on.device, 0, NULL);
    for (unsigned i = 0; i < 40; i++) {
        REQUIRE(is_right_on(&on, plain_product(F32, i % FORM_COUNT, (extent){3 + own, 20 - own, 1 + i})));
        if (own == 0 && i == 10)
            glass_opencl_release(on.context);
    }
    clReleaseCommandQueue(on.queue);
    REQUIRE(*glass_opencl_failure_text() == '\0');
    return NULL;
}

static void threads_share_a_program_while_it_is_released(void **state)
{
    (void)state;
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, multiply_often, (void *)i), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    unsetenv("GLASSMM_OPENCL_TUNING");
    pocl = open_rig("pocl");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
        cmocka_unit_test(unusable_buffers_are_refused),
        cmocka_unit_test(unread_inputs_may_be_null),
        cmocka_unit_test(a_failed_build_gives_its_log_and_is_tried_again),
        cmocka_unit_test(products_wait_for_their_events_even_if_empty),
        cmocka_unit_test(a_program_is_kept_until_its_context_is_released),
        cmocka_unit_test(threads_share_a_program_while_it_is_released),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_rig(&pocl);
    return failures;
}
