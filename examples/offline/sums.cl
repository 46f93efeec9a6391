/* A single work-item kernel, as for an FPGA. Its printf is unedited: it gained the first two lines and the
 * last parameter. */
#define GLASS_CAPTURE_SINGLE
#include <glassmm/capture.cl.h>

__kernel void sums(int n, GLASS_CAPTURE_PARAMETER)
{
    float sum = 0;
    for (int k = 1; k <= n; k++) {
        sum += 0.5f * k;
        printf("k = %d (%s): sum = %.1f\n", k, k % 2 ? "odd" : "even", sum);
    }
}
