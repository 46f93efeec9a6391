/* What this CPU can do. */
#include "platform/platform.h"

enum { USUAL_L2_BYTES = 512 * 1024 };

#if defined(__x86_64__)
#include <cpuid.h>
#include <stdbool.h>

unsigned gmm_cpu_features(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("bmi2");
    const bool vnni = avx512 && __builtin_cpu_supports("avx512vnni");
    return GMM_CPU_AVX2 | (avx512 ? GMM_CPU_AVX512 : 0) | (vnni ? GMM_CPU_AVX512_VNNI : 0);
}

/* Leaf 4 is Intel's list of caches. AMD leaves it empty, and hypervisors get Intel's leaf 0x80000006 wrong.
 */
size_t gmm_cpu_l2_bytes(void)
{
    unsigned a, b, c, d;
    for (unsigned cache = 0; cache < 8 && __get_cpuid_count(4, cache, &a, &b, &c, &d) && (a & 31); cache++)
        if ((a >> 5 & 7) == 2)
            return (size_t)((b >> 22) + 1) * ((b >> 12 & 1023) + 1) * ((b & 4095) + 1) * (c + 1);
    if (__get_cpuid(0x80000006, &a, &b, &c, &d) && c >> 16)
        return (size_t)(c >> 16) * 1024;
    return USUAL_L2_BYTES;
}
#else
size_t gmm_cpu_l2_bytes(void) { return USUAL_L2_BYTES; }
#endif

#if defined(GMM_WITH_SME) && __STDC_HOSTED__
#include <sys/auxv.h>

/* Linux's HWCAP2_ bits, which older headers lack. */
enum { SME_BIT = 23, SME_F64F64_BIT = 25, SME2_BIT = 37 };

unsigned gmm_cpu_features(void)
{
    const unsigned long bits = getauxval(AT_HWCAP2);
    return (bits >> SME_BIT & 1 ? GMM_CPU_SME : 0) | (bits >> SME2_BIT & 1 ? GMM_CPU_SME2 : 0) |
           (bits >> SME_F64F64_BIT & 1 ? GMM_CPU_SME_F64 : 0);
}
#elif defined(GMM_WITH_SME)
/* With no system to ask, start-up code is trusted to have enabled what the CPU has. */
unsigned gmm_cpu_features(void)
{
    unsigned long processor, sme;
    __asm__("mrs %0, id_aa64pfr1_el1" : "=r"(processor));
    const unsigned version = processor >> 24 & 15;
    if (!version)
        return 0;
    __asm__ volatile(".arch_extension sme\n mrs %0, id_aa64smfr0_el1" : "=r"(sme));
    return GMM_CPU_SME | (version >= 2 ? GMM_CPU_SME2 : 0) | (sme >> 48 & 1 ? GMM_CPU_SME_F64 : 0);
}
#elif !defined(__x86_64__)
unsigned gmm_cpu_features(void) { return 0; }
#endif

size_t gmm_cpu_streaming_bytes(void)
{
    size_t bytes = 0;
#ifdef GMM_WITH_SME
    __asm__ volatile(".arch_extension sme\n rdsvl %0, #1" : "=r"(bytes));
#endif
    return bytes;
}
