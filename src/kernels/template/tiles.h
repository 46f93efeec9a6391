/* Register tiles of C: each k step loads a row of B as vectors, and multiplies it by elements of A.
 *
 *            b0   b1   b2   b3
 *      a0   s00  s01  s02  s03       TILE_ROWS x TILE_VECTORS sums,
 *      a1   s10  s11  s12  s13       or NARROW_ROWS of them where there are fewer vectors
 *      ..                                                                                     */
#ifndef GLASSMM_KERNELS_TEMPLATE_TILES_H
#define GLASSMM_KERNELS_TEMPLATE_TILES_H

enum { TILE_COLUMNS = TILE_VECTORS * LANES, MOST_ROWS = 8, MOST_VECTORS = 4 };

typedef vector tile_sums[MOST_ROWS][MOST_VECTORS];

GMM_INLINE void clear_sums(tile_sums sums, size_t rows, size_t vectors)
{
    GMM_UNROLL
    for (size_t i = 0; i < rows; i++) {
        GMM_UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[i][v] = broadcast(0);
    }
}

/* `last` is the number of columns in the last vector. */
GMM_INLINE vector load_of_row(const element *row, size_t v, size_t vectors, size_t last)
{
    return v + 1 < vectors || (__builtin_constant_p(last) && last == LANES)
               ? load(row + v * LANES)
               : load_first(row + v * LANES, last);
}

GMM_INLINE void add_step(tile_sums sums, size_t rows, size_t vectors, size_t last, const element *a,
                         size_t a_row, const element *b)
{
    vector b_vectors[MOST_VECTORS];
    GMM_UNROLL
    for (size_t v = 0; v < vectors; v++)
        b_vectors[v] = load_of_row(b, v, vectors, last);
    GMM_UNROLL
    for (size_t i = 0; i < rows; i++) {
        vector a_vector = broadcast(a[i * a_row]);
        GMM_UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[i][v] = multiply_add(a_vector, b_vectors[v], sums[i][v]);
    }
}

/* All loads of C come before any store: a masked load stalls behind a store that its full width overlaps. */
GMM_INLINE void store_sums(tile_sums sums, size_t rows, size_t vectors, size_t last, const gmm_problem *p,
                           element *c)
{
    const size_t c_row = p->c_row;
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    if (alpha != 1) {
        GMM_UNROLL
        for (size_t s = 0; s < rows * vectors; s++)
            sums[s / vectors][s % vectors] *= broadcast(alpha);
    }
    if (beta != 0) {
        GMM_UNROLL
        for (size_t s = 0; s < rows * vectors; s++) {
            size_t i = s / vectors, v = s % vectors;
            sums[i][v] =
                multiply_add(broadcast(beta), load_of_row(c + i * c_row, v, vectors, last), sums[i][v]);
        }
    }
    GMM_UNROLL
    for (size_t i = 0; i < rows; i++, c += c_row) {
        GMM_UNROLL
        for (size_t v = 0; v + 1 < vectors; v++)
            store(c + v * LANES, sums[i][v]);
        store_first(c + (vectors - 1) * LANES, sums[i][vectors - 1], last);
    }
}

GMM_INLINE void any_tile(size_t rows, size_t vectors, const gmm_problem *p, const element *a,
                         const element *b, size_t b_row, element *c, size_t last)
{
    if (vectors > TILE_VECTORS || rows > (vectors == TILE_VECTORS ? TILE_ROWS : NARROW_ROWS))
        return;
    const size_t a_row = p->a_row, a_column = p->a_column;
    size_t steps = p->k;
    tile_sums sums;
    clear_sums(sums, rows, vectors);
    if (last == LANES) {
        do {
            add_step(sums, rows, vectors, LANES, a, a_row, b);
            a += a_column, b += b_row;
        } while (--steps);
    } else {
        do {
            add_step(sums, rows, vectors, last, a, a_row, b);
            a += a_column, b += b_row;
        } while (--steps);
    }
    store_sums(sums, rows, vectors, last, p, c);
}

typedef void tile_function(const gmm_problem *p, const element *a, const element *b, size_t b_row, element *c,
                           size_t last);

#define EACH_HEIGHT(X, v) X(1, v) X(2, v) X(3, v) X(4, v) X(5, v) X(6, v) X(7, v) X(8, v)
#define EACH_TILE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2) EACH_HEIGHT(X, 3) EACH_HEIGHT(X, 4)
#define DEFINE_TILE(rows, vectors)                                                                \
    static void tile_##rows##x##vectors(const gmm_problem *p, const element *a, const element *b, \
                                        size_t b_row, element *c, size_t last)                    \
    {                                                                                             \
        any_tile(rows, vectors, p, a, b, b_row, c, last);                                         \
    }
#define LIST_TILE(rows, vectors) tile_##rows##x##vectors,

EACH_TILE(DEFINE_TILE)
static tile_function *const tiles[MOST_VECTORS * MOST_ROWS] = {EACH_TILE(LIST_TILE)};

GMM_INLINE void run_tile(size_t rows, size_t columns, const gmm_problem *p, const element *a,
                         const element *b, size_t b_row, element *c)
{
    tiles[(columns - 1) / LANES * MOST_ROWS + rows - 1](p, a, b, b_row, c, (columns - 1) % LANES + 1);
}

/* The last two tiles share their rows evenly, since a tile of one or two rows cannot keep the FMA units busy.
 */
GMM_INLINE size_t next_height(size_t rows_left, size_t most)
{
    if (rows_left <= most)
        return rows_left;
    return rows_left < most + most / 2 ? (rows_left + 1) / 2 : most;
}

GMM_INLINE size_t most_rows_for(size_t columns)
{
    return columns > TILE_COLUMNS - LANES ? TILE_ROWS : NARROW_ROWS;
}

#endif
