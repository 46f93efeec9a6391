/* A tile of C in registers: each k step loads a row of B as vectors, and multiplies it by elements of A.
 *
 *            b0   b1   b2   b3
 *      a0   s00  s01  s02  s03       TILE_ROWS x TILE_VECTORS sums,
 *      a1   s10  s11  s12  s13       or NARROW_ROWS of them where there are fewer vectors
 *      ..                                                                                     */
#ifndef GLASSMM_KERNELS_TEMPLATE_SUMS_H
#define GLASSMM_KERNELS_TEMPLATE_SUMS_H

/* A tile is narrow if its last vector holds at most NARROW_LANES columns. An ISA with half vectors uses one
 * there. Any other has slow partial loads and stores, which only its narrow tiles then pay for. */
#ifdef HALF_VECTORS
enum { HAS_HALVES = 1, NARROW_LANES = LANES / 2 };
#else
enum { HAS_HALVES = 0, NARROW_LANES = LANES - 1 };
#define half_multiply(a, b) ((a) * (b))
#define half_multiply_add multiply_add
#define half_broadcast broadcast
#define half_load_first load_first
#define half_store_first store_first
#endif

enum { TILE_COLUMNS = TILE_VECTORS * LANES, MOST_ROWS = 8, MOST_VECTORS = 4 };

/* All but `last`, the number of columns in the last vector, are constants wherever a tile is inlined. */
typedef struct tile {
    size_t rows, vectors;
    bool narrow;
    size_t last;
} tile;

typedef vector row_sums[MOST_VECTORS];

GMM_INLINE bool is_narrow(tile t, size_t v) { return t.narrow && v + 1 == t.vectors; }
GMM_INLINE bool is_whole(tile t, size_t v) { return v + 1 < t.vectors || (!HAS_HALVES && !t.narrow); }

GMM_INLINE vector load_of_row(tile t, const element *row, size_t v)
{
    if (is_whole(t, v))
        return load(row + v * LANES);
    return t.narrow ? half_load_first(row + v * LANES, t.last) : load_first(row + v * LANES, t.last);
}

GMM_INLINE void store_of_row(tile t, element *row, size_t v, vector value)
{
    if (is_whole(t, v))
        store(row + v * LANES, value);
    else if (t.narrow)
        half_store_first(row + v * LANES, value, t.last);
    else
        store_first(row + v * LANES, value, t.last);
}

GMM_INLINE vector spread(tile t, scalar x) { return is_narrow(t, 0) ? half_broadcast(x) : broadcast(x); }

GMM_INLINE vector add_product(tile t, size_t v, vector a, vector b, vector sum)
{
    return is_narrow(t, v) ? half_multiply_add(a, b, sum) : multiply_add(a, b, sum);
}

GMM_INLINE void clear_sums(tile t, row_sums *sums)
{
    GMM_UNROLL
    for (size_t s = 0; s < t.rows * t.vectors; s++)
        sums[s / t.vectors][s % t.vectors] = is_narrow(t, s % t.vectors) ? half_broadcast(0) : broadcast(0);
}

/* A row of a packed B is `padded` to whole vectors. */
GMM_INLINE void add_step(tile t, row_sums *sums, const element *a, size_t a_row, const element *b,
                         bool padded)
{
    vector b_vectors[MOST_VECTORS];
    GMM_UNROLL
    for (size_t v = 0; v < t.vectors; v++)
        b_vectors[v] = padded ? load(b + v * LANES) : load_of_row(t, b, v);
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++) {
        vector a_vector = spread(t, a[i * a_row]);
        GMM_UNROLL
        for (size_t v = 0; v < t.vectors; v++)
            sums[i][v] = add_product(t, v, a_vector, b_vectors[v], sums[i][v]);
    }
}

/* On the bits, which is quicker than comparing floats. */
GMM_INLINE bool only_sets_c(const gmm_problem *p)
{
    const gmm_scalar one = {.MEMBER = 1};
    if (sizeof(scalar) == 4)
        return ((p->alpha.i32 ^ one.i32) | p->beta.i32) == 0;
    return ((p->alpha.bits ^ one.bits) | p->beta.bits) == 0;
}

GMM_INLINE void apply_scalars(tile t, row_sums *sums, const gmm_problem *p, const element *c)
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    if (alpha != 1) {
        GMM_UNROLL
        for (size_t s = 0; s < t.rows * t.vectors; s++) {
            vector *sum = &sums[s / t.vectors][s % t.vectors];
            *sum =
                is_narrow(t, s % t.vectors) ? half_multiply(*sum, spread(t, alpha)) : *sum * spread(t, alpha);
        }
    }
    if (beta != 0) {
        GMM_UNROLL
        for (size_t i = 0; i < t.rows; i++, c += p->c_row) {
            GMM_UNROLL
            for (size_t v = 0; v < t.vectors; v++)
                sums[i][v] = add_product(t, v, spread(t, beta), load_of_row(t, c, v), sums[i][v]);
        }
    }
}

/* All loads of C come before any store: a masked load stalls behind a store that its full width overlaps. */
GMM_INLINE void store_sums(tile t, row_sums *sums, const gmm_problem *p, element *c)
{
    const size_t c_row = p->c_row;
    if (__builtin_expect(!only_sets_c(p), 0))
        apply_scalars(t, sums, p, c);
    GMM_OPAQUE(c);
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++, c += c_row) {
        GMM_UNROLL
        for (size_t v = 0; v < t.vectors; v++)
            store_of_row(t, c, v, sums[i][v]);
    }
}

#endif
