/* The tiles that large products spend their time in: full height, on a packed panel of B, with prefetching.
 */
#ifndef GLASSMM_KERNELS_TEMPLATE_PACKED_H
#define GLASSMM_KERNELS_TEMPLATE_PACKED_H

/* A is read where it lies, so each step fetches a little of the rows at `ahead` for a later tile. The first
 * steps also fetch this tile's part of C. */
GMM_INLINE void packed_tile(tile t, const gmm_problem *p, const element *a, const element *b, element *c,
                            const element *ahead)
{
    if (t.vectors > TILE_VECTORS)
        return;
    const size_t columns = t.vectors * LANES, a_row = p->a_row, c_row = p->c_row;
    const element *c_ahead = c;
    size_t steps = p->k;
    row_sums sums[MOST_ROWS];
    clear_sums(t, sums);
    for (size_t rows_to_fetch = t.rows; steps >= t.rows; steps -= t.rows) {
        if (rows_to_fetch) {
            GMM_UNROLL
            for (size_t j = 0; j < columns; j += GMM_CACHE_LINE / sizeof(scalar))
                __builtin_prefetch(c_ahead + j);
            __builtin_prefetch(c_ahead + columns - 1);
            c_ahead += c_row, rows_to_fetch--;
        }
        GMM_UNROLL
        for (size_t u = 0; u < t.rows; u++) {
            __builtin_prefetch(ahead + u * a_row, 0, 2);
            add_step(t, sums, a++, a_row, b + u * columns, true);
            GMM_OPAQUE(a);
        }
        ahead += t.rows, b += t.rows * columns;
    }
    for (; steps; steps--, a++, b += columns)
        add_step(t, sums, a, a_row, b, true);
    store_sums(t, sums, p, c);
}

#define DEFINE_PACKED_TILE(name, vectors, narrow)                                          \
    static void name(const gmm_problem *p, const element *a, const element *b, element *c, \
                     const element *ahead, size_t last)                                    \
    {                                                                                      \
        packed_tile((tile){most_rows(vectors), vectors, narrow, last}, p, a, b, c, ahead); \
    }
#define DEFINE_PACKED_TILES(unused, vectors)                        \
    DEFINE_PACKED_TILE(narrow_packed_tile_##vectors, vectors, true) \
    DEFINE_PACKED_TILE(packed_tile_##vectors, vectors, false)
#define LIST_PACKED_TILES(unused, vectors) narrow_packed_tile_##vectors, packed_tile_##vectors,

EACH_WIDTH(DEFINE_PACKED_TILES, 0)
static __typeof__(packed_tile_1) *const packed_tiles[2 * MOST_VECTORS] = {EACH_WIDTH(LIST_PACKED_TILES, 0)};

/* Rows of the last panel are shorter than the others'. */
GMM_NOINLINE void tile_on_panel(gmm_problem *p, size_t rows, size_t columns, const element *a,
                                const element *panel, element *c)
{
    p->b_row = vectors_for(columns) * LANES;
    tiles_for(rows, columns)(p, a, panel, c, last_of(columns), 1);
}

/* Row by row: the panels stream from L2, and A and C are each walked once, in order. */
static void multiply_packed(const gmm_problem *p)
{
    gmm_problem edge = *p;
    enum { STEPS_TO_REPAY_PREFETCHING = 32 };
    if (p->n <= TILE_COLUMNS && (p->a_column != 1 || p->k < STEPS_TO_REPAY_PREFETCHING)) {
        edge.b_row = vectors_for(p->n) * LANES;
        multiply(&edge);
        return;
    }
    const size_t most = most_rows(vectors_for(gmm_min(p->n, TILE_COLUMNS)));
    for (size_t i = 0, rows; i < p->m; i += rows) {
        rows = next_height(p->m - i, most);
        const element *a = (const element *)p->a + i * p->a_row;
        const element *ahead = a + gmm_min(rows, p->m - i - rows) * p->a_row;
        element *c = (element *)p->c + i * p->c_row;
        for (size_t j = 0; j < p->n; j += TILE_COLUMNS, ahead = a) {
            const element *panel = (const element *)p->b + j * p->b_column;
            size_t columns = gmm_min(p->n - j, TILE_COLUMNS);
            if (rows == most_rows(vectors_for(columns)) && p->a_column == 1)
                packed_tiles[width_index(columns)](p, a, panel, c + j, ahead, last_of(columns));
            else
                tile_on_panel(&edge, rows, columns, a, panel, c + j);
        }
    }
}

#endif
