/* Reports its vector length and a row of ZA, stores at data[at], then does to the SME state what it is told. */
#include <arm_sme.h>

void act(long deed, void *window, long at, void *b, void *c) __arm_streaming __arm_inout("za")
{
    (void)b, (void)c; /* a kernel takes three pointers */
    long *data = window;
    data[0] = (long)svcntb();
    svstr_za(3, data + 1);
    __asm__ volatile("ptrue p5.s, vl3; dup z7.b, #9; str xzr, [%0]" ::"r"(data + at) : "p5", "z7", "memory");
    if (deed == 1)
        __asm__ volatile("smstop sm");
    if (deed == 2)
        __asm__ volatile("smstop za");
    if (deed == 3)
        __asm__ volatile("msr tpidr2_el0, %0" ::"r"(data));
}
