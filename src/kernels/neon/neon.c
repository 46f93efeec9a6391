/* The NEON kernels: 24 of the 32 registers hold sums. */
#define VECTOR_BYTES 16
#include "kernels/template/vector.h"

#include "kernels/template/lanewise.h"

#include <arm_neon.h>

enum { TILE_ROWS = 6, TILE_VECTORS = 4, NARROW_ROWS = 8, DOT_ROWS = 4 };

GMM_INLINE vector multiply_add(vector a, vector b, vector sum)
{
#if defined(GMM_F64)
    sum = vfmaq_f64(sum, a, b);
#elif defined(GMM_I32)
    sum += a * b;
#else
    sum = vfmaq_f32(sum, a, b);
#endif
    /* Or the compiler regroups the sums of several steps, and runs out of registers. */
    __asm__("" : "+w"(sum));
    return sum;
}

#include "kernels/template/assemble.h"

#ifdef GMM_WITH_SME
/* An SME back end is these kernels and an outer-product one. */
#define DEFINE_WITH_OUTER(isa, type)                        \
    extern const gmm_outer_kernel gmm_##isa##_outer_##type; \
    const gmm_kernel gmm_##isa##_##type = {KERNEL_FIELDS, .outer = &gmm_##isa##_outer_##type};
#define DEFINE_SME_KERNELS(type) DEFINE_WITH_OUTER(sme, type) DEFINE_WITH_OUTER(sme2, type)

DEFINE_SME_KERNELS(MEMBER)
#endif
