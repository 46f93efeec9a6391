/* Correct kernels, each with another kind of launch. */
#define SIZES int M, int N, int K
#define MATRICES __global const real *A, __global const real *B, __global real *C
typedef float real;
enum { TS = 24, WPT = 4 };

static real dot_of(int N, int K, __global const real *A, __global const real *B, int i, int j)
{
    real sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[i * K + k] * B[k * N + j];
    return sum;
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void flat_required(SIZES, MATRICES)
{
    int at = get_global_id(0);
    if (at < M * N)
        C[at] = dot_of(N, K, A, B, at / N, at % N);
}

__kernel void row_per_item(SIZES, MATRICES)
{
    for (int i = get_global_id(0), j = 0; j < N; j++)
        C[i * N + j] = dot_of(N, K, A, B, i, j);
}

__kernel __attribute__((max_global_work_dim(0))) void single_item(SIZES, MATRICES)
{
#pragma loop_coalesce 2
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            C[i * N + j] = dot_of(N, K, A, B, i, j);
}

__kernel void block_per_item(SIZES, MATRICES)
{
    int i0 = get_global_id(1) * 2, j0 = get_global_id(0) * 4;
    for (int i = i0; i < min(i0 + 2, M); i++)
        for (int j = j0; j < min(j0 + 4, N); j++)
            C[i * N + j] = dot_of(N, K, A, B, i, j);
}

__kernel void group_per_element(SIZES, MATRICES)
{
    __local real partial[32];
    int i = get_group_id(1), j = get_group_id(0), id = get_local_id(0);
    partial[id] = 0;
    for (int k = id; k < K; k += get_local_size(0))
        partial[id] += A[i * K + k] * B[k * N + j];
    for (int half_ = 16; half_ > 0; half_ /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < half_)
            partial[id] += partial[id + half_];
    }
    if (id == 0)
        C[i * N + j] = partial[0];
}

__kernel void local_arguments(SIZES, MATRICES, __local real *As, __local real *Bs)
{
    int side = get_local_size(0), x = get_local_id(0), y = get_local_id(1);
    int j = get_global_id(0), i = get_global_id(1);
    real sum = 0;
    for (int k0 = 0; k0 < K; k0 += side) {
        As[y * side + x] = i < M && k0 + x < K ? A[i * K + k0 + x] : 0;
        Bs[y * side + x] = j < N && k0 + y < K ? B[(k0 + y) * N + j] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < side; k++)
            sum += As[y * side + k] * Bs[k * side + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < M && j < N)
        C[i * N + j] = sum;
}

/* Column-major, with no edges. */
__kernel void work_per_item(SIZES, MATRICES)
{
    __local real As[TS][TS], Bs[TS][TS];
    int r = get_local_id(0), c = get_local_id(1), step = TS / WPT;
    int i = TS * get_group_id(0) + r, j = TS * get_group_id(1) + c;
    real sums[WPT] = {0};
    for (int k0 = 0; k0 < K; k0 += TS) {
        for (int w = 0; w < WPT; w++) {
            int own = c + w * step;
            As[own][r] = k0 + own < K ? A[(k0 + own) * M + i] : 0;
            Bs[own][r] = k0 + r < K ? B[(j + w * step) * K + k0 + r] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TS; k++)
            for (int w = 0; w < WPT; w++)
                sums[w] += As[k][r] * Bs[c + w * step][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WPT; w++)
        C[(j + w * step) * M + i] = sums[w];
}

/* As FPGA vendors' samples go: M is known only to the launch, which also sets C's stride. */
__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void
widths_only(__global float *restrict C, __global float *A, __global float *B, int A_width, int B_width)
{
    int i = get_group_id(1) * 8 + get_local_id(1), j = get_group_id(0) * 8 + get_local_id(0);
    C[get_global_id(1) * get_global_size(0) + get_global_id(0)] = dot_of(B_width, A_width, A, B, i, j);
}
