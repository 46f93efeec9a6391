/* The AVX-512 kernels: 24 of the 32 registers hold sums. */
#define VECTOR_BYTES 64
#include "kernels/template/vector.h"

#include <immintrin.h>

enum { TILE_ROWS = 6, TILE_VECTORS = 4, NARROW_ROWS = 8, DOT_ROWS = 6 };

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
    return (__mmask16)_bzhi_u32(0xffff, (unsigned)(count * (sizeof(scalar) / 4)));
}

GMM_INLINE vector load_first(const element *from, size_t count)
{
    return (vector)_mm512_maskz_loadu_ps(first_words(count), from);
}

GMM_INLINE void store_first(element *to, vector value, size_t count)
{
    _mm512_mask_storeu_ps(to, first_words(count), (__m512)value);
}

/* 256-bit operations are twice as fast where 512-bit ones take two passes, and cross fewer cache lines. */
#define HALF_VECTORS
#define AVX2_KERNEL_OF(type) gmm_avx2_##type
#define AVX2_KERNEL(type) AVX2_KERNEL_OF(type)
#define HALF_WIDTH_KERNEL AVX2_KERNEL(MEMBER)
typedef scalar half_vector __attribute__((vector_size(VECTOR_BYTES / 2)));

GMM_INLINE half_vector low_half(vector x) { return (half_vector)_mm512_castps512_ps256((__m512)x); }
GMM_INLINE half_vector half_broadcast(scalar x) { return (half_vector){IN_HALF_THE_LANES(x)}; }

GMM_INLINE half_vector half_multiply_add(half_vector a, half_vector b, half_vector sum)
{
#if defined(GMM_F64)
    return _mm256_fmadd_pd(a, b, sum);
#elif defined(GMM_I32)
    sum += a * b;
    __asm__("" : "+v"(sum));
    return sum;
#else
    return _mm256_fmadd_ps(a, b, sum);
#endif
}

GMM_INLINE half_vector half_load_first(const element *from, size_t count)
{
    return (half_vector)_mm256_maskz_loadu_ps((__mmask8)first_words(count), from);
}

GMM_INLINE void half_store_first(element *to, half_vector value, size_t count)
{
    _mm256_mask_storeu_ps(to, (__mmask8)first_words(count), (__m256)value);
}

#ifdef GMM_I32
#include "kernels/integer/multiply.h"
#endif

#include "kernels/template/assemble.h"
