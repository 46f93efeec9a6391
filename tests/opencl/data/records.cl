/* The kernels of test_records.c, which knows their line numbers. */
#include <glassmm/capture.cl.h>

__kernel void ids(GLASS_CAPTURE_PARAMETER)
{
    printf("%d,%d", get_global_id(0), get_global_id(1));
    barrier(CLK_LOCAL_MEM_FENCE);
    printf(" then %s",
           get_local_id(0) ? "right" : "left");
}

int twice(int n, GLASS_CAPTURE_PARAMETER) { return printf("helper %d\n", n) + 2 * n; }

__kernel void types(GLASS_CAPTURE_PARAMETER)
{
    int n = 0;
    printf("no arguments\n");
    printf("%d %d %c %lu %ld\n", twice(++n, glass_capture), true, 'x', ULONG_MAX, LONG_MIN);
    printf("%v3hhd %v2hu %v4hlx %v2ld\n", (char3)(-1, 2, -3), (ushort2)(65535, 1), (uint4)(10), (long2)(-1, 5));
    printf("%.1v8hlf %a %v16hhu\n", (float8)(0.25f), 0.1f, (uchar16)(n));
    printf("[%s|%4s] %p\n", "", "abc", (__global int *)0);
}

__kernel void sites(GLASS_CAPTURE_PARAMETER)
{
    float tile[25][16];
    for (int i = 0; i < 400; i++)
        tile[i / 16][i % 16] = i + 0.5f;
    GLASS_CAPTURE_PRINTF(70, 1, tile[0][1]);
    GLASS_CAPTURE_ARRAY(71, 9, 400, i, tile[i / 16][i % 16]);
}

/* Only compiled: every kind of argument must find one overload. */
enum colour { RED, GREEN };
__kernel void overloads(volatile __global int *g, __constant float *c, __local char *l, GLASS_CAPTURE_PARAMETER)
{
    int own[2] = {0};
    const enum colour colour = GREEN;
    printf("%p %p %p %p %d %f %d %d %lld %d\n", g, c, l, own, *g, *c, *l, colour, 1LL, printf("nested"));
}
