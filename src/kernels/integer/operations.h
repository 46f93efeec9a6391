/* What the narrow and the wide int32 kernels share. VNNI's instructions are assembly, since the file that
 * holds them must also run without VNNI, and so cannot be compiled for it. */
#ifndef GLASSMM_KERNELS_INTEGER_OPERATIONS_H
#define GLASSMM_KERNELS_INTEGER_OPERATIONS_H

enum { PANEL_COLUMNS = TILE_VECTORS * LANES, ROWS_AHEAD = 2 };

typedef int32_t signed_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef vector tile_sums[TILE_ROWS][TILE_VECTORS];

#define EACH_SUM(i, v, vectors)                \
    GMM_UNROLL                                 \
    for (size_t i = 0; (i) < TILE_ROWS; (i)++) \
        GMM_UNROLL                             \
    for (size_t v = 0; (v) < (vectors); (v)++)

#if VECTOR_BYTES == 64
GMM_INLINE scalar sum_of_lanes(vector x)
{
    const half_vector half = low_half(x) + (half_vector)_mm512_extracti64x4_epi64((__m512i)x, 1);
    quad sum = (quad)_mm256_castsi256_si128((__m256i)half) + (quad)_mm256_extracti128_si256((__m256i)half, 1);
    sum += (quad)_mm_unpackhi_epi64((__m128i)sum, (__m128i)sum);
    return sum[0] + sum[1];
}

GMM_INLINE bool any_bit(vector x) { return _mm512_test_epi32_mask((__m512i)x, (__m512i)x); }
GMM_INLINE vector pair_sums(vector a, vector b) { return (vector)_mm512_madd_epi16((__m512i)a, (__m512i)b); }
#else
GMM_INLINE bool any_bit(vector x) { return !_mm256_testz_si256((__m256i)x, (__m256i)x); }
GMM_INLINE vector pair_sums(vector a, vector b) { return (vector)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
#endif

/* Adds two products of signed halves to each lane. Both ways wrap, even on twice -32768 * -32768. */
GMM_INLINE vector add_pairs(vector a, vector b, vector sum, bool vnni)
{
    if (vnni)
        __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    else
        __asm__("vpaddd %1, %0, %0" : "+v"(sum) : "v"(pair_sums(a, b)));
    return sum;
}

/* Adds four products of a's unsigned bytes and b's signed ones. Needs VNNI. */
GMM_INLINE vector add_quads(vector a, vector b, vector sum)
{
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

GMM_INLINE bool is_always_lanes(size_t count) { return __builtin_constant_p(count) && count == LANES; }

GMM_INLINE void store_some(element *to, vector value, size_t count)
{
    if (is_always_lanes(count))
        store(to, value);
    else
        store_first(to, value, count);
}

/* A vector from `offset` in each quarter of `count` values. Lanes beyond a quarter or the values are zero. */
GMM_INLINE void load_quarters(vector *x, const element *from, size_t count, size_t quarter, size_t offset)
{
    if (__builtin_expect(3 * quarter + offset + LANES <= count, 1)) {
        GMM_UNROLL
        for (size_t part = 0; part < 4; part++)
            x[part] = load(from + part * quarter + offset);
        return;
    }
    const size_t lanes = gmm_min(quarter - offset, LANES);
    GMM_UNROLL
    for (size_t part = 0; part < 4; part++) {
        const size_t at = part * quarter + offset;
        x[part] = at < count ? load_first(from + at, gmm_min(count - at, lanes)) : broadcast(0);
    }
}

GMM_INLINE void update_c(element *c, vector sum, scalar alpha, scalar beta, size_t count)
{
    vector value = sum * alpha;
    if (beta)
        value += (is_always_lanes(count) ? load(c) : load_first(c, count)) * beta;
    store_some(c, value, count);
}

/* Each tile fetches a few of the rows of A that come next. */
GMM_INLINE void fetch_ahead(const element *const *rows, size_t column)
{
    GMM_UNROLL
    for (size_t i = 0; i < ROWS_AHEAD; i++)
        __builtin_prefetch(rows[i] + column, 0, 2);
}

static void multiply_rows_plainly(const gmm_problem *p, size_t first, size_t count)
{
    gmm_problem rows = *p;
    rows.m = count;
    rows.a = (const element *)p->a + first * p->a_row, rows.c = (element *)p->c + first * p->c_row;
    GMM_KERNEL.multiply_packed(&rows);
}

#endif
