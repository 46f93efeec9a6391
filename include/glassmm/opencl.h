/* libglassmm on an OpenCL 1.2 device. Every function may be called from any thread at any time.
 * The library finds OpenCL at run time, on the first call. */
#ifndef GLASSMM_OPENCL_H
#define GLASSMM_OPENCL_H

#include <glassmm/glassmm.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Enqueues C = alpha * op(A) * op(B) + beta * C as one command, and does not wait for it.
 *
 * The arguments are glass_gemm_f32's, but a matrix is a buffer and an offset into it, counted in elements.
 * With beta = 0, C is not read. With alpha = 0 or k = 0, A and B are not read and may be null.
 * The matrices may share a buffer, if C does not overlap A or B.
 *
 * The last three arguments are those of any clEnqueue function. With GLASS_OK, a non-null `event` gets an
 * event for the caller to release, even if the product is empty. With any other status nothing was enqueued.
 *
 * The first call for a context, device and element type builds a program, which is then kept. */
GLASS_API glass_status glass_opencl_gemm_f32(cl_command_queue queue, glass_layout layout,
                                             glass_transpose trans_a, glass_transpose trans_b, size_t m,
                                             size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                                             size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta,
                                             cl_mem c, size_t c_offset, size_t ldc, cl_uint wait_count,
                                             const cl_event *wait_list, cl_event *event);
GLASS_API glass_status glass_opencl_gemm_f64(cl_command_queue queue, glass_layout layout,
                                             glass_transpose trans_a, glass_transpose trans_b, size_t m,
                                             size_t n, size_t k, double alpha, cl_mem a, size_t a_offset,
                                             size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta,
                                             cl_mem c, size_t c_offset, size_t ldc, cl_uint wait_count,
                                             const cl_event *wait_list, cl_event *event);
/* Wraps modulo 2^32. */
GLASS_API glass_status glass_opencl_gemm_i32(cl_command_queue queue, glass_layout layout,
                                             glass_transpose trans_a, glass_transpose trans_b, size_t m,
                                             size_t n, size_t k, int32_t alpha, cl_mem a, size_t a_offset,
                                             size_t lda, cl_mem b, size_t b_offset, size_t ldb, int32_t beta,
                                             cl_mem c, size_t c_offset, size_t ldc, cl_uint wait_count,
                                             const cl_event *wait_list, cl_event *event);

/* Why this thread's last failed call failed, in more detail than its status: the matrix and the sizes, the
 * OpenCL function, or the compiler's log. Never null. Valid until the thread's next call. */
GLASS_API const char *glass_opencl_failure_text(void);

/* The driver's code for that failure; CL_SUCCESS if it was not the driver's. */
GLASS_API cl_int glass_opencl_failure_code(void);

/* Drops the programs that are kept for a context, or with null for every context. Until then they keep the
 * context alive. Products in flight finish, and a later one builds its program again. */
GLASS_API void glass_opencl_release(cl_context context);

#ifdef __cplusplus
}
#endif

#endif
