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
typedef scalar quad __attribute__((vector_size(4 * sizeof(scalar))));

/* What lies in the caller's memory, at any address. */
typedef scalar element __attribute__((aligned(1)));
typedef scalar stored_vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef scalar stored_quad __attribute__((vector_size(4 * sizeof(scalar)), aligned(1), may_alias));

/* Arrays of vectors live in registers only if every loop over them is unrolled. */
#define GMM_UNROLL _Pragma("GCC unroll 32")

/* Stops the compiler from working out addresses ahead of a loop, more than it has registers for. */
#define GMM_OPAQUE(place) __asm__("" : "+r"(place))

GMM_INLINE vector multiply_add(vector a, vector b, vector sum);
/* These touch the first `count` elements only, from 1 to LANES. The other lanes load as zero. */
GMM_INLINE vector load_first(const element *from, size_t count);
GMM_INLINE void store_first(element *to, vector value, size_t count);

GMM_INLINE vector load(const element *from) { return *(const stored_vector *)from; }
GMM_INLINE void store(element *to, vector value) { *(stored_vector *)to = value; }

/* f(i, x), f(i + 1, x)... */
#define LIST_1(f, x, i) f(i, x)
#define LIST_2(f, x, i) f(i, x), f((i) + 1, x)
#define LIST_4(f, x, i) LIST_2(f, x, i), LIST_2(f, x, (i) + 2)
#define LIST_8(f, x, i) LIST_4(f, x, i), LIST_4(f, x, (i) + 4)
#if LANES == 2
#define LIST_HALF LIST_1
#elif LANES == 4
#define LIST_HALF LIST_2
#elif LANES == 8
#define LIST_HALF LIST_4
#else
#define LIST_HALF LIST_8
#endif
#define EACH_LANE(f, x) LIST_HALF(f, x, 0), LIST_HALF(f, x, LANES / 2)
#define ITSELF(lane, x) (x)
#define IN_HALF_THE_LANES(x) LIST_HALF(ITSELF, x, 0)

#ifdef __clang__
#define SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
typedef lane_index lane_indexes __attribute__((vector_size(VECTOR_BYTES)));
#define SHUFFLE(x, y, ...) __builtin_shuffle(x, y, (lane_indexes){__VA_ARGS__})
#endif

GMM_INLINE vector broadcast(scalar x) { return (vector){EACH_LANE(ITSELF, x)}; }

/* x0 y0 x1 y1 ..., from the low halves and from the high halves. Transposes are made of these. */
#define ZIPPED(lane, first) ((first) + (lane) / 2 + (lane) % 2 * LANES)
GMM_INLINE vector zip_low(vector x, vector y) { return SHUFFLE(x, y, EACH_LANE(ZIPPED, 0)); }
GMM_INLINE vector zip_high(vector x, vector y) { return SHUFFLE(x, y, EACH_LANE(ZIPPED, LANES / 2)); }

#endif
