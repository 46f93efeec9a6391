/* The AVX-512 kernels: 24 of the 32 registers hold sums. */
#define VECTOR_BYTES 64
#include "kernels/template/vector.h"

#include <immintrin.h>

enum { TILE_ROWS = 6, TILE_VECTORS = 4, NARROW_ROWS = 8, DOT_ROWS = 4 };

/* Half a vector of columns or less goes to the AVX2 tiles, which round alike. They are twice as fast at it
 * where 512-bit operations take two passes, and need no masked stores. */
#define AVX2_KERNEL_OF(type) gmm_avx2_##type
#define AVX2_KERNEL(type) AVX2_KERNEL_OF(type)
#define HALF_WIDTH_KERNEL AVX2_KERNEL(MEMBER)

GMM_INLINE vector multiply_add(vector a, vector b, vector sum)
{
#if defined(GMM_F64)
    return _mm512_fmadd_pd(a, b, sum);
#elif defined(GMM_I32)
    sum += a * b;
    /* Or the compiler regroups the sums of several steps, and runs out of registers. */
    __asm__("" : "+v"(sum));
    return sum;
#else
    return _mm512_fmadd_ps(a, b, sum);
#endif
}

GMM_INLINE __mmask16 first_words(size_t count)
{
    return (__mmask16)((1U << count * (sizeof(scalar) / 4)) - 1);
}

GMM_INLINE vector load_first(const element *from, size_t count)
{
    return (vector)_mm512_maskz_loadu_ps(first_words(count), from);
}

GMM_INLINE void store_first(element *to, vector value, size_t count)
{
    _mm512_mask_storeu_ps(to, first_words(count), (__m512)value);
}

#include "kernels/template/assemble.h"
