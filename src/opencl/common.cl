/* What both kernels share. They compute the row-major C = alpha * A * B + beta * C, where A[i][l] is element
 * i * a_row + l * a_column, so a transpose is only a pair of strides and one program serves every call.
 *
 * The host defines ELEMENT (float, double, or uint, which wraps) and the parameters of tuning.h.
 * A tile of C is summed in registers: ROWS rows of VECTORS vectors of WIDTH elements. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

#define PASTE(a, b) a##b
#define WIDE(name, width) PASTE(name, width)
#define load_vector(from) WIDE(vload, WIDTH)(0, from)
#define store_vector(value, to) WIDE(vstore, WIDTH)(value, 0, to)
#define UNROLL _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

typedef ELEMENT element;
typedef WIDE(ELEMENT, WIDTH) vector;

/* In the order in which gemm.c sets them. */
#define GEMM_PARAMETERS                                                                                     \
    ulong m, ulong n, ulong k, element alpha, element beta, __global const element *a, ulong a_offset,     \
        ulong a_row, ulong a_column, __global const element *b, ulong b_offset, ulong b_row, ulong b_column, \
        __global element *c, ulong c_offset, ulong c_row

/* Updates the first `count` elements at c, and at most a vector's. */
INLINE void update_c(__global element *c, ulong count, vector sum, element alpha, element beta)
{
    const vector product = alpha * sum;
    if (count >= WIDTH) {
        if (beta == 0)
            store_vector(product, c);
        else
            store_vector(beta * load_vector(c) + product, c);
        return;
    }
    element lanes[WIDTH];
    store_vector(product, lanes);
    for (uint j = 0; j < count; j++)
        c[j] = beta == 0 ? lanes[j] : beta * c[j] + lanes[j];
}
