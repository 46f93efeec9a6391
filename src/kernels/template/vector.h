/* The element and vector types of one copy of the template.
 *
 * The build defines GMM_F32, GMM_F64 or GMM_I32. An ISA's file defines VECTOR_BYTES and includes this. It
 * then gives its tile sizes and the three operations declared below, and includes template/assemble.h. */
#ifndef GLASSMM_KERNELS_TEMPLATE_VECTOR_H
#define GLASSMM_KERNELS_TEMPLATE_VECTOR_H

#include "kernels/kernel.h"

#if defined(GMM_F64)
typedef double scalar;
typedef uint64_t lane_index;
#define MEMBER f64
#define LANES (VECTOR_BYTES / 8)
#elif defined(GMM_I32)
typedef uint32_t scalar;
typedef uint32_t lane_index;
#define MEMBER i32
#define LANES (VECTOR_BYTES / 4)
#else
typedef float scalar;
typedef uint32_t lane_index;
#define MEMBER f32
#define LANES (VECTOR_BYTES / 4)
#endif

typedef scalar vector __attribute__((vector_size(VECTOR_BYTES)));

/* What lies in the caller's memory, at any address. */
typedef scalar element __attribute__((aligned(1)));
typedef scalar stored_vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

/* Arrays of vectors live in registers only if every loop over them is unrolled. */
#define GMM_UNROLL _Pragma("GCC unroll 32")

GMM_INLINE vector multiply_add(vector a, vector b, vector sum);
/* These touch the first `count` elements only, from 1 to LANES. The other lanes load as zero. */
GMM_INLINE vector load_first(const element *from, size_t count);
GMM_INLINE void store_first(element *to, vector value, size_t count);

GMM_INLINE vector load(const element *from) { return *(const stored_vector *)from; }
GMM_INLINE void store(element *to, vector value) { *(stored_vector *)to = value; }

#define PAIRS_2(i) (i), (i) + LANES
#define PAIRS_4(i) PAIRS_2(i), PAIRS_2((i) + 1)
#define PAIRS_8(i) PAIRS_4(i), PAIRS_4((i) + 2)
#define PAIRS_16(i) PAIRS_8(i), PAIRS_8((i) + 4)
#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#if LANES == 2
#define PAIRS PAIRS_2
#define IN_EVERY_LANE(x) TWICE(x)
#elif LANES == 4
#define PAIRS PAIRS_4
#define IN_EVERY_LANE(x) TWICE(TWICE(x))
#elif LANES == 8
#define PAIRS PAIRS_8
#define IN_EVERY_LANE(x) TWICE(TWICE(TWICE(x)))
#else
#define PAIRS PAIRS_16
#define IN_EVERY_LANE(x) TWICE(TWICE(TWICE(TWICE(x))))
#endif

#ifdef __clang__
#define SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
typedef lane_index lane_indexes __attribute__((vector_size(VECTOR_BYTES)));
#define SHUFFLE(x, y, ...) __builtin_shuffle(x, y, (lane_indexes){__VA_ARGS__})
#endif

GMM_INLINE vector broadcast(scalar x) { return (vector){IN_EVERY_LANE(x)}; }

/* x0 y0 x1 y1 ..., from the low halves and from the high halves. Transposes and lane sums are made of these.
 */
GMM_INLINE vector zip_low(vector x, vector y) { return SHUFFLE(x, y, PAIRS(0)); }
GMM_INLINE vector zip_high(vector x, vector y) { return SHUFFLE(x, y, PAIRS(LANES / 2)); }

#endif
