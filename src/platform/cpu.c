/* What this CPU can do. */
#include "platform/platform.h"

enum { USUAL_L2_BYTES = 512 * 1024 };

#if defined(__x86_64__)
#include <cpuid.h>

unsigned gmm_cpu_features(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
    return GMM_CPU_AVX2 | (__builtin_cpu_supports("avx512f") ? GMM_CPU_AVX512 : 0);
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
unsigned gmm_cpu_features(void) { return 0; }

size_t gmm_cpu_l2_bytes(void) { return USUAL_L2_BYTES; }
#endif
