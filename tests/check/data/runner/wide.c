/* Stores at data[at] while a mask, a low zmm and a high zmm hold known values. */
#include <immintrin.h>

void act(long deed, void *window, long at, void *b, void *c)
{
    (void)b, (void)c; /* a kernel takes three pointers */
    long *data = window;
    (void)deed;
    __asm__ volatile("vmovdqu64 (%0), %%zmm2; vmovdqu64 64(%0), %%zmm29; kmovw (%0), %%k3; movq $0, (%1)" ::"r"(data),
                     "r"(data + at)
                     : "xmm2", "xmm29", "k3", "memory");
}
