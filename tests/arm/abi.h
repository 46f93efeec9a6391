/* The routines of runtime/sme_abi.S, and how a test of them or with them reports. */
#ifndef GLASSMM_TESTS_ARM_ABI_H
#define GLASSMM_TESTS_ARM_ABI_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct tpidr2_block {
    _Alignas(16) void *buffer;
    uint64_t rows; /* 16 bits, then reserved zeros */
} tpidr2_block;

typedef struct sme_state {
    uint64_t flags;
    const tpidr2_block *pending;
} sme_state;

enum { STREAMING_IS_ON = 1, ZA_IS_ON = 2, MOST_ZA_BYTES = 256 * 256 };

sme_state __arm_sme_state(void);
void __arm_tpidr2_save(void);
void __arm_tpidr2_restore(const tpidr2_block *block);
void __arm_za_disable(void);
uint64_t __arm_get_current_vg(void);
void *__arm_sc_memcpy(void *to, const void *from, size_t size);
void *__arm_sc_memmove(void *to, const void *from, size_t size);
void *__arm_sc_memset(void *to, int byte, size_t size);
void *__arm_sc_memchr(const void *from, int byte, size_t size);

/* Turns ZA on, fills it from one block, and leaves it to be saved lazily to the other. */
static inline void leave_za_dormant(const tpidr2_block *contents, const tpidr2_block *save)
{
    __asm__ volatile(".arch_extension sme\n smstart za" : : : "memory");
    __arm_tpidr2_restore(contents);
    __asm__ volatile(".arch_extension sme\n msr tpidr2_el0, %0" : : "r"(save) : "memory");
}

/* Prints the condition if it is false, and gives its value. */
#define EXPECT(condition) \
    ((condition) ? true : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), false))

#endif
