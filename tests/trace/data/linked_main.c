/* A program with kernels of several conventions. Usage: linked_main KERNEL M N K [ones] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline)) void

KERNEL by_rows(int M, int N, int K, const float *A, const float *B, float *C)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
}

KERNEL by_columns(int M, int N, int K, const float *A, const float *B, float *C)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < M; i++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i + k * M] * B[k + j * K];
            C[i + j * M] = sum;
        }
}

/* The result comes first, the sizes are K, M, N, and the second input is transposed. */
KERNEL unusual(float *p, const float *q, const float *r, int x, int y, int z)
{
    for (int i = 0; i < y; i++)
        for (int j = 0; j < z; j++) {
            float sum = 0;
            for (int k = 0; k < x; k++)
                sum += q[i * x + k] * r[j * x + k];
            p[i * z + j] = sum;
        }
}

KERNEL by_tables(int x, int y, int z, float **p, float **q, float **r)
{
    for (int i = 0; i < x; i++)
        for (int j = 0; j < z; j++) {
            float sum = 0;
            for (int k = 0; k < y; k++)
                sum += p[i][k] * q[k][j];
            r[i][j] = sum;
        }
}

static float **table_of(float *cells, int rows, int columns)
{
    float **table = malloc(sizeof(float *) * (size_t)rows);
    for (int i = 0; i < rows; i++)
        table[i] = cells + i * columns;
    return table;
}

static const float constants[] = {1, 2, 3, 4, 5, 1, 2, 3};

static float *filled(int count, int period)
{
    float *cells = malloc(sizeof(float) * (size_t)count);
    for (int i = 0; i < count; i++)
        cells[i] = (float)(1 + i % period);
    return cells;
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        fputs("give a kernel and three sizes\n", stderr);
        return 3;
    }
    const int M = atoi(argv[2]), N = atoi(argv[3]), K = atoi(argv[4]), period = argc > 5 ? 1 : 5;
    float *A = filled(M * K, period), *B = filled(K * N, period), *C = filled(M * N, 1);
    if (strcmp(argv[1], "by_columns") == 0)
        by_columns(M, N, K, A, B, C);
    if (strcmp(argv[1], "unusual") == 0)
        unusual(C, A, B, K, M, N);
    if (strcmp(argv[1], "constant") == 0)
        by_rows(M, N, K, constants, B, C);
    if (strcmp(argv[1], "by_tables") == 0)
        by_tables(M, K, N, table_of(A, M, K), table_of(B, K, N), table_of(C, M, N));
    /* Once more for each row, with one row fewer. */
    for (int rows = M; rows > 0 && strcmp(argv[1], "by_rows") == 0; rows--)
        by_rows(rows, N, K, A, B, C);
    printf("%g\n", C[0]);
    return 0;
}
