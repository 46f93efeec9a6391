/* The AVX2 kernels: 12 of the 16 registers hold sums. */
#define VECTOR_BYTES 32
#include "kernels/template/vector.h"

#include <immintrin.h>

enum { TILE_ROWS = 6, TILE_VECTORS = 2, NARROW_ROWS = 8, DOT_ROWS = 3 };

GMM_INLINE vector multiply_add(vector a, vector b, vector sum)
{
#if defined(GMM_F64)
    return _mm256_fmadd_pd(a, b, sum);
#elif defined(GMM_I32)
    sum += a * b;
    /* Or the compiler regroups the sums of several steps, and runs out of registers. */
    __asm__("" : "+x"(sum));
    return sum;
#else
    return _mm256_fmadd_ps(a, b, sum);
#endif
}

GMM_INLINE vector load_first(const element *from, size_t count)
{
    __m256i words = _mm256_set1_epi32((int)(count * sizeof(scalar) / 4));
    __m256i mask = _mm256_cmpgt_epi32(words, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return (vector)_mm256_maskload_ps((const void *)from, mask);
}

/* In pieces of 16, 8 and 4 bytes, because a masked store is microcode on AMD. */
GMM_INLINE void store_first(element *to, vector value, size_t count)
{
    if (count == LANES) {
        store(to, value);
        return;
    }
    const size_t bytes = count * sizeof(scalar);
    char *next = (char *)to;
    __m128i rest = _mm256_castsi256_si128((__m256i)value);
    if (bytes & 16) {
        _mm_storeu_si128((__m128i_u *)next, rest);
        rest = _mm256_extracti128_si256((__m256i)value, 1), next += 16;
    }
    if (bytes & 8) {
        _mm_storeu_si64(next, rest);
        rest = _mm_unpackhi_epi64(rest, rest), next += 8;
    }
    if (bytes & 4)
        _mm_storeu_si32(next, rest);
}

#ifdef GMM_I32
#include "kernels/integer/multiply.h"
#endif

#include "kernels/template/assemble.h"
