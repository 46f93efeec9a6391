/* A tiled product, and correct, with the printf calls that one adds to debug it. At 128x128x128 they print
 * 1,179,648 lines, more than PoCL's own printf keeps.
 *
 *     glassmm capture tiled_printf.cl -o lines.txt
 *     glassmm capture tiled_printf.cl --item 33,2 --line 28 --prefix --labels
 *     glassmm capture tiled_printf.cl --show 29:Asub:32x32 --line 29 --group 1,0
 */
#ifndef SIZE
#define SIZE 128
#endif
#ifndef TILE
#define TILE 32
#endif

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void multiply(__global const float *A, __global const float *B, __global float *C)
{
    __local float Asub[TILE][TILE];
    __local float Bsub[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);

    float acc = 0;
    for (int tile = 0; tile < SIZE / TILE; tile++) {
        Asub[y][x] = A[row * SIZE + tile * TILE + x];
        Bsub[y][x] = B[(tile * TILE + y) * SIZE + column];
        printf("tile %d: Asub[%d][%d] = %f\n", tile, y, x, Asub[y][x]);
        printf("tile %d: Bsub[%d][%d] = %f\n", tile, y, x, Bsub[y][x]);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; k += 2) {
            acc += Asub[y][k] * Bsub[k][x] + Asub[y][k + 1] * Bsub[k + 1][x];
            printf("[%d][%d] k=%d acc = %f\n", row, column, tile * TILE + k + 1, acc);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * SIZE + column] = acc;
}
