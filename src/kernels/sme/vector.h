/* The element type of one copy of the SME kernel, and the moves that SME2 does several vectors at a time.
 *
 * ZA is one array of vectors: slice s of tile t is its row s * sizeof(scalar) + t. Tile numbers must be
 * constants, but rows need not be, so rows are what the code addresses where it can. */
#ifndef GLASSMM_KERNELS_SME_VECTOR_H
#define GLASSMM_KERNELS_SME_VECTOR_H

#include "kernels/kernel.h"

#include <arm_sme.h>

#if defined(GMM_F64)
typedef double scalar;
typedef svfloat64_t vector;
typedef svfloat64x2_t pair;
typedef svfloat64x4_t quad;
#define MEMBER f64
#define TYPED(name) name##_f64
#define SIZED(name) name##64
#define TYPED_ZA(name, group) name##_za64_f64##group
#elif defined(GMM_I32)
typedef uint32_t scalar;
typedef svuint32_t vector;
typedef svuint32x2_t pair;
typedef svuint32x4_t quad;
#define MEMBER i32
#define TYPED(name) name##_u32
#define SIZED(name) name##32
#define TYPED_ZA(name, group) name##_za32_u32##group
#else
typedef float scalar;
typedef svfloat32_t vector;
typedef svfloat32x2_t pair;
typedef svfloat32x4_t quad;
#define MEMBER f32
#define TYPED(name) name##_f32
#define SIZED(name) name##32
#define TYPED_ZA(name, group) name##_za32_f32##group
#endif

#define STREAMING __arm_streaming __arm_inout("za")
#define LANES (svcntb() / sizeof(scalar))

/* The lanes of the shortest vector, of which every tile has a multiple. */
enum { GRANULE = 16 / sizeof(scalar) };

/* Streaming code cannot inline gmm_min and its kin. */
GMM_INLINE size_t smaller(size_t x, size_t y) STREAMING { return x < y ? x : y; }
GMM_INLINE size_t vectors_for(size_t elements) STREAMING { return (elements + LANES - 1) / LANES; }

/* The lanes of vector `index` that lie within a run of `count` elements. */
GMM_INLINE svbool_t within(size_t index, size_t count) STREAMING
{
    return SIZED(svwhilelt_b)(index * LANES, count);
}

GMM_INLINE vector read_row(size_t row) STREAMING
{
    return TYPED(svreinterpret)(svread_hor_za8_m(svundef_u8(), svptrue_b8(), 0, row));
}

/* Loads and stores touch the first `count` elements only. The other lanes load as zero. */
#ifdef __ARM_FEATURE_SME2

GMM_INLINE pair load_pair(const scalar *from, size_t count) STREAMING
{
    return svld1_x2(SIZED(svwhilelt_c)((size_t)0, count, 2), from);
}

GMM_INLINE void store_pair(scalar *to, pair value, size_t count) STREAMING
{
    svst1(SIZED(svwhilelt_c)((size_t)0, count, 2), to, value);
}

GMM_INLINE quad load_quad(const scalar *from, size_t count) STREAMING
{
    return svld1_x4(SIZED(svwhilelt_c)((size_t)0, count, 4), from);
}

/* Fills four rows of ZA, which are the same horizontal slice of tiles 0 to 3. */
GMM_INLINE void load_rows(size_t row, const scalar *from, size_t count) STREAMING
{
    svwrite_hor_za8_vg4(0, row, svreinterpret_u8(load_quad(from, count)));
}

/* Stores GRANULE vertical slices of a tile, one after another. */
#ifdef GMM_F64
#define STORE_GRANULE(to, tile, slice) svst1(svptrue_c8(), to, TYPED_ZA(svread_ver, _vg2)(tile, slice))
#else
#define STORE_GRANULE(to, tile, slice) svst1(svptrue_c8(), to, TYPED_ZA(svread_ver, _vg4)(tile, slice))
#endif

#else

GMM_INLINE pair load_pair(const scalar *from, size_t count) STREAMING
{
    return svcreate2(svld1(within(0, count), from), svld1_vnum(within(1, count), from, 1));
}

GMM_INLINE void store_pair(scalar *to, pair value, size_t count) STREAMING
{
    svst1(within(0, count), to, svget2(value, 0));
    svst1_vnum(within(1, count), to, 1, svget2(value, 1));
}

GMM_INLINE quad load_quad(const scalar *from, size_t count) STREAMING
{
    return svcreate4(svld1(within(0, count), from), svld1_vnum(within(1, count), from, 1),
                     svld1_vnum(within(2, count), from, 2), svld1_vnum(within(3, count), from, 3));
}

GMM_INLINE void load_rows(size_t row, const scalar *from, size_t count) STREAMING
{
    const size_t slice = row / sizeof(scalar);
    SIZED(svld1_hor_za)(0, slice, within(0, count), from);
    SIZED(svld1_hor_za)(1, slice, within(1, count), from + LANES);
    SIZED(svld1_hor_za)(2, slice, within(2, count), from + 2 * LANES);
    SIZED(svld1_hor_za)(3, slice, within(3, count), from + 3 * LANES);
}

#define STORE_GRANULE(to, tile, slice)   \
    for (size_t i = 0; i < GRANULE; i++) \
    SIZED(svst1_ver_za)(tile, (slice) + i, svptrue_b8(), (to) + i * LANES)

#endif

#endif
