/* A function for each height and width of tile, on operands with any strides. */
#ifndef GLASSMM_KERNELS_TEMPLATE_TILES_H
#define GLASSMM_KERNELS_TEMPLATE_TILES_H

GMM_INLINE size_t most_rows(size_t vectors) { return vectors == TILE_VECTORS ? TILE_ROWS : NARROW_ROWS; }
GMM_INLINE size_t vectors_for(size_t columns) { return (columns + LANES - 1) / LANES; }
GMM_INLINE size_t last_of(size_t columns) { return (columns - 1) % LANES + 1; }

/* Tables list the narrow tile of each width before the full one. */
GMM_INLINE size_t width_index(size_t columns)
{
    return 2 * ((columns - 1) / LANES) + (last_of(columns) > NARROW_LANES);
}

GMM_INLINE void add_steps(tile t, row_sums *sums, const gmm_problem *p, const element *a, const element *b,
                          bool padded)
{
    const size_t a_row = p->a_row, a_column = p->a_column, b_row = p->b_row;
    size_t steps = p->k;
    do {
        add_step(t, sums, a, a_row, b, padded);
        a += a_column, b += b_row;
    } while (--steps);
}

GMM_INLINE void any_tiles(tile t, const gmm_problem *p, const element *a, const element *b, element *c,
                          size_t count)
{
    if (t.vectors > TILE_VECTORS || t.rows > most_rows(t.vectors))
        return;
    for (;; a += t.rows * p->a_row, c += t.rows * p->c_row) {
        row_sums sums[MOST_ROWS];
        clear_sums(t, sums);
        /* A masked load that misses the cache is slow, and the main width is what streams through a large B.
         */
        if (HAS_HALVES && t.vectors == TILE_VECTORS && !t.narrow && t.last == LANES)
            add_steps(t, sums, p, a, b, true);
        else
            add_steps(t, sums, p, a, b, false);
        store_sums(t, sums, p, c);
        /* Only tiles of the full height come in runs. */
        if (t.rows < most_rows(t.vectors) || !--count)
            return;
    }
}

#define DEFINE_TILES(name, rows, vectors, narrow)                                                            \
    static void name(const gmm_problem *p, const void *a, const void *b, void *c, size_t last, size_t count) \
    {                                                                                                        \
        any_tiles((tile){rows, vectors, narrow, last}, p, a, b, c, count);                                   \
    }
#define DEFINE_BOTH(rows, vectors)                                    \
    DEFINE_TILES(narrow_tile_##rows##x##vectors, rows, vectors, true) \
    DEFINE_TILES(tile_##rows##x##vectors, rows, vectors, false)
#define LIST_BOTH(rows, vectors) narrow_tile_##rows##x##vectors, tile_##rows##x##vectors,
#define EACH_WIDTH(X, rows) X(rows, 1) X(rows, 2) X(rows, 3) X(rows, 4)
#define EACH_TILE(X) \
    EACH_WIDTH(X, 1) \
    EACH_WIDTH(X, 2) \
    EACH_WIDTH(X, 3) EACH_WIDTH(X, 4) EACH_WIDTH(X, 5) EACH_WIDTH(X, 6) EACH_WIDTH(X, 7) EACH_WIDTH(X, 8)

EACH_TILE(DEFINE_BOTH)
static gmm_tiles *const tiles[MOST_ROWS * 2 * MOST_VECTORS] = {EACH_TILE(LIST_BOTH)};

GMM_INLINE gmm_tiles *tiles_for(size_t rows, size_t columns)
{
    return tiles[(rows - 1) * 2 * MOST_VECTORS + width_index(columns)];
}

/* For dense square matrices of one tile, where working out addresses takes longer than multiplying. */
GMM_INLINE void square_tile(size_t size, const gmm_problem *p, const element *a, const element *b, element *c)
{
    if (size > LANES || size > NARROW_ROWS)
        return;
    const tile t = {size, 1, size <= NARROW_LANES, size};
    row_sums sums[MOST_ROWS];
    clear_sums(t, sums);
    GMM_UNROLL
    for (size_t k = 0; k < size; k++)
        add_step(t, sums, a + k, size, b + k * size, false);
    store_sums(t, sums, p, c);
}

#define DEFINE_SQUARE(size)                                                                                  \
    static void square_tile_##size(const gmm_problem *p, const void *a, const void *b, void *c, size_t last, \
                                   size_t count)                                                             \
    {                                                                                                        \
        (void)last, (void)count;                                                                             \
        square_tile(size, p, a, b, c);                                                                       \
    }
#define LIST_SQUARE(size) [size] = square_tile_##size,
#define EACH_SQUARE(X) X(2) X(3) X(4) X(5) X(6) X(7) X(8)

EACH_SQUARE(DEFINE_SQUARE)
static gmm_tiles *const square_tiles[] = {EACH_SQUARE(LIST_SQUARE)};

/* Null if there is none. */
GMM_INLINE gmm_tiles *square_tile_for(const gmm_problem *p)
{
    const size_t size = p->n;
    const bool is_dense =
        p->m == size && p->k == size && p->a_row == size && p->a_column == 1 && p->b_row == size;
    return is_dense && size <= LANES && size <= NARROW_ROWS ? square_tiles[size] : NULL;
}

/* The last two tiles share their rows evenly, since a tile of one or two rows cannot keep the FMA units busy.
 */
GMM_INLINE size_t next_height(size_t rows_left, size_t most)
{
    if (rows_left <= most)
        return rows_left;
    return rows_left < most + most / 2 ? (rows_left + 1) / 2 : most;
}

/* Two or four copies of a small tile take the steps of k in turn, and are added at the end. */
GMM_INLINE void deep_tile(tile t, const gmm_problem *p)
{
    const size_t copies = t.rows * t.vectors > 2 ? 2 : 4;
    const size_t a_row = p->a_row, a_column = p->a_column, b_row = p->b_row;
    const element *a = p->a, *b = p->b;
    row_sums sums[MOST_ROWS];
    GMM_UNROLL
    for (size_t copy = 0; copy < copies; copy++)
        clear_sums(t, sums + copy * t.rows);
    size_t steps = p->k;
    for (; steps >= copies; steps -= copies) {
        GMM_UNROLL
        for (size_t copy = 0; copy < copies; copy++, a += a_column, b += b_row)
            add_step(t, sums + copy * t.rows, a, a_row, b, false);
    }
    for (; steps; steps--, a += a_column, b += b_row)
        add_step(t, sums, a, a_row, b, false);
    GMM_UNROLL
    for (size_t row = copies * t.rows - 1; row >= t.rows; row--)
        add_row(t, &sums[row - t.rows], 1, &sums[row]);
    store_sums(t, sums, p, p->c);
}

static void multiply_deep(const gmm_problem *p)
{
    const size_t last = last_of(p->n);
#define DEEP_CASES(rows, vectors)                                                                  \
    case (rows) * 8 + 2 * ((vectors) - 1): deep_tile((tile){rows, vectors, true, last}, p); break; \
    case (rows) * 8 + 2 * (vectors) - 1: deep_tile((tile){rows, vectors, false, last}, p); break
    switch (p->m * 8 + width_index(p->n)) {
        DEEP_CASES(1, 1);
        DEEP_CASES(2, 1);
        DEEP_CASES(3, 1);
        DEEP_CASES(4, 1);
        DEEP_CASES(1, 2);
        DEEP_CASES(2, 2);
    default: break;
    }
}

#endif
