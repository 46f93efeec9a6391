/* Wrong on purpose: nothing stops a fast work-item from loading the next tiles while a slow one still reads
 * these. PoCL hides that, and Oclgrind shows it.
 *
 *     glassmm check tiled_race.cl
 *     glassmm capture tiled_race.cl --compare oclgrind
 */
#define TILE 4

__kernel void multiply(int M, int N, int K, __global const float *A, __global const float *B, __global float *C)
{
    __local float Asub[TILE][TILE], Bsub[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);

    float sum = 0;
    for (int first = 0; first < K; first += TILE) {
        Asub[y][x] = row < M && first + x < K ? A[row * K + first + x] : 0;
        Bsub[y][x] = first + y < K && column < N ? B[(first + y) * N + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; k++) {
            sum += Asub[y][k] * Bsub[k][x];
            printf("k = %d: %g * %g\n", first + k, Asub[y][k], Bsub[k][x]);
        }
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}
