/* Sizes built in, and the attributes and pragmas of two FPGA vendors. */
#define N 128
#define TS 32

__attribute__((num_simd_work_items(4))) __attribute__((num_compute_units(1)))
__kernel void tiled_128(__global const float *restrict A, __global const float *restrict B, __global float *restrict C)
{
    __local float Asub[TS][TS] __attribute__((xcl_array_partition(complete, 2)));
    __local float __attribute__((numbanks(4), bankwidth(16))) Bsub[TS][TS];
    const int r = get_local_id(0), c = get_local_id(1);
    const int row = TS * get_group_id(0) + r, col = TS * get_group_id(1) + c;
    float acc = 0;
#pragma ivdep
    for (int t = 0; t < N / TS; t++) {
        Asub[r][c] = A[row * N + t * TS + c];
        Bsub[r][c] = B[(t * TS + r) * N + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        __attribute__((xcl_pipeline_loop(1)))
        for (int k = 0; k < TS; k++)
            acc += Asub[r][k] * Bsub[k][c];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * N + col] = acc;
    printf("%d %d %f\n", row, col, acc);
}
