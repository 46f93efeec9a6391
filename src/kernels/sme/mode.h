/* The way into streaming mode and out again. A compiler's own calls support routines that not every toolchain
 * has, and leaves FPSR as the switch set it: with every exception flag raised. */
#ifndef GLASSMM_KERNELS_SME_MODE_H
#define GLASSMM_KERNELS_SME_MODE_H

#include "kernels/sme/loop.h"

/* What TPIDR2_EL0 points to while a caller has left its data in ZA, for whoever needs ZA next to save. */
typedef struct lazy_save {
    char *buffer;
    uint16_t rows;
} lazy_save;

/* A null TPIDR2_EL0 then tells the caller to load ZA again. */
GMM_INLINE void commit_lazy_save(void)
{
    const lazy_save *save;
    __asm__ volatile("mrs %0, tpidr2_el0" : "=r"(save));
    if (!save)
        return;
    for (uint32_t row = 0; save->buffer && row < save->rows; row++)
        __asm__ volatile("mov w12, %w0\n"
                         "str za[w12, 0], [%1]"
                         :
                         : "r"(row), "r"(save->buffer + row * svcntsb())
                         : "x12", "memory");
    __asm__ volatile("msr tpidr2_el0, xzr" : : : "memory");
}

/* Each switch zeroes every vector. The clobbers make the compiler save d8-d15. */
GMM_INLINE void call_streaming(void (*function)(const gmm_outer_block *) STREAMING,
                               const gmm_outer_block *block)
{
    commit_lazy_save();
    uint64_t flags;
    __asm__ volatile("mrs %[flags], fpsr\n"
                     "smstart\n"
                     "mov x0, %[block]\n"
                     "blr %[function]\n"
                     "smstop\n"
                     "msr fpsr, %[flags]"
                     : [flags] "=&r"(flags)
                     : [function] "r"(function), [block] "r"(block)
                     : "cc", "memory", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10",
                       "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x30", EVERY_VECTOR);
}

#endif
