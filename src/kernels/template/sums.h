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
typedef vector half_vector;
#define half_multiply_add multiply_add
#define low_half(x) (x)
#define half_broadcast broadcast
#define half_load_first load_first
#define half_store_first store_first
#endif

enum { TILE_COLUMNS = TILE_VECTORS * LANES, MOST_ROWS = 8, MOST_VECTORS = 4 };

typedef half_vector stored_half __attribute__((aligned(1), may_alias));

/* All but `last`, the number of columns in the last vector, are constants wherever a tile is inlined. */
typedef struct tile {
    size_t rows, vectors;
    bool narrow;
    size_t last;
} tile;

/* A narrow tile's last vector stands apart, since it may have another type. */
typedef struct row_sums {
    vector wide[MOST_VECTORS];
    half_vector narrow;
} row_sums;

GMM_INLINE size_t wide_vectors(tile t) { return t.vectors - t.narrow; }
GMM_INLINE bool is_masked(tile t, size_t v) { return HAS_HALVES && v + 1 == t.vectors; }

/* A row of a packed B is `padded` to whole vectors. */
GMM_INLINE void load_row(tile t, row_sums *to, const element *row, bool padded)
{
    GMM_UNROLL
    for (size_t v = 0; v < wide_vectors(t); v++, row += LANES)
        to->wide[v] = is_masked(t, v) && !padded ? load_first(row, t.last) : load(row);
    if (t.narrow && padded)
        to->narrow = *(const stored_half *)row;
    else if (t.narrow)
        to->narrow = half_load_first(row, t.last);
}

GMM_INLINE void store_row(tile t, element *row, const row_sums *from)
{
    GMM_UNROLL
    for (size_t v = 0; v < wide_vectors(t); v++, row += LANES) {
        if (is_masked(t, v))
            store_first(row, from->wide[v], t.last);
        else
            store(row, from->wide[v]);
    }
    if (t.narrow)
        half_store_first(row, from->narrow, t.last);
}

/* sums += factor * row */
GMM_INLINE void add_row(tile t, row_sums *sums, scalar factor, const row_sums *row)
{
    const vector factors = broadcast(factor);
    GMM_UNROLL
    for (size_t v = 0; v < wide_vectors(t); v++)
        sums->wide[v] = multiply_add(factors, row->wide[v], sums->wide[v]);
    if (t.narrow)
        sums->narrow = half_multiply_add(t.vectors > 1 ? low_half(factors) : half_broadcast(factor),
                                         row->narrow, sums->narrow);
}

GMM_INLINE void clear_sums(tile t, row_sums *sums)
{
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++) {
        GMM_UNROLL
        for (size_t v = 0; v < wide_vectors(t); v++)
            sums[i].wide[v] = broadcast(0);
        sums[i].narrow = half_broadcast(0);
    }
}

GMM_INLINE void add_step(tile t, row_sums *sums, const element *a, size_t a_row, const element *b,
                         bool padded)
{
    row_sums row;
    load_row(t, &row, b, padded);
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++)
        add_row(t, &sums[i], a[i * a_row], &row);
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
        for (size_t i = 0; i < t.rows; i++) {
            GMM_UNROLL
            for (size_t v = 0; v < wide_vectors(t); v++)
                sums[i].wide[v] *= alpha;
            if (t.narrow)
                sums[i].narrow *= alpha;
        }
    }
    if (beta != 0) {
        GMM_UNROLL
        for (size_t i = 0; i < t.rows; i++, c += p->c_row) {
            row_sums row;
            load_row(t, &row, c, false);
            add_row(t, &sums[i], beta, &row);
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
    for (size_t i = 0; i < t.rows; i++, c += c_row)
        store_row(t, c, &sums[i]);
}

#endif
