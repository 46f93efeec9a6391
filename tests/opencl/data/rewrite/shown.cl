/* Arrays for --show. Run as two groups of four work-items; the tests name its lines. */
#define TS 2
typedef float real;
typedef int4 quad;
enum { WIDE = 3 };
void helper(__local const real *rows, __local real (*padded)[TS + 1])
{
    (void)rows, (void)padded;
}
__kernel void run(__global int *out)
{
    __local real tile[TS][TS + 1], flat[4];
    const int me = get_local_id(0), group = get_group_id(0);
    quad acc[2] = {(quad)(1, 2, 3, 4), (quad)(me)};
    unsigned char bytes[2][WIDE] = {{1, 2, 3}, {4, 5, 6}}, cube[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}}};
    struct { int x; } odd[2];
    for (int t = 0; t < 2; t++) {
        tile[me / 2][me % 2] = flat[me] = 100 * group + 10 * t + me;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t == 1)
            helper(flat, tile);
        else
            acc[1] += 10;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    {
        short acc[1] = {-7};

        if (me)
            return;
    }
    *out = 0;
}
