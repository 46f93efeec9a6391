/* The tiles that large products spend their time in: full height, on a packed panel of B, with prefetching.
 */
#ifndef GLASSMM_KERNELS_TEMPLATE_PACKED_H
#define GLASSMM_KERNELS_TEMPLATE_PACKED_H

/* A is read where it lies, so each step fetches a little of the rows at `ahead` for a later tile. The first
 * steps also fetch this tile's part of C. */
GMM_INLINE void packed_tile(size_t vectors, const gmm_problem *p, const element *a, const element *b,
                            element *c, const element *ahead, size_t last)
{
    if (vectors > TILE_VECTORS)
        return;
    const size_t columns = vectors * LANES, rows = vectors == TILE_VECTORS ? TILE_ROWS : NARROW_ROWS;
    const size_t a_row = p->a_row, c_row = p->c_row;
    const element *c_ahead = c;
    size_t steps = p->k;
    tile_sums sums;
    clear_sums(sums, rows, vectors);
    for (size_t rows_to_fetch = rows; steps >= rows; steps -= rows) {
        if (rows_to_fetch) {
            GMM_UNROLL
            for (size_t j = 0; j < columns; j += GMM_CACHE_LINE / sizeof(scalar))
                __builtin_prefetch(c_ahead + j);
            __builtin_prefetch(c_ahead + columns - 1);
            c_ahead += c_row, rows_to_fetch--;
        }
        GMM_UNROLL
        for (size_t u = 0; u < rows; u++) {
            __builtin_prefetch(ahead + u * a_row, 0, 2);
            add_step(sums, rows, vectors, LANES, a++, a_row, b + u * columns);
            /* Or gcc keeps a separate offset for each row and step, and spills them. */
            __asm__("" : "+r"(a));
        }
        ahead += rows, b += rows * columns;
    }
    for (; steps; steps--, a++, b += columns)
        add_step(sums, rows, vectors, LANES, a, a_row, b);
    store_sums(sums, rows, vectors, last, p, c);
}

#define DEFINE_PACKED_TILE(vectors)                                                                         \
    static void packed_tile_##vectors(const gmm_problem *p, const element *a, const element *b, element *c, \
                                      const element *ahead, size_t last)                                    \
    {                                                                                                       \
        packed_tile(vectors, p, a, b, c, ahead, last);                                                      \
    }

DEFINE_PACKED_TILE(1)
DEFINE_PACKED_TILE(2)
DEFINE_PACKED_TILE(3)
DEFINE_PACKED_TILE(4)
static __typeof__(packed_tile_1) *const packed_tiles[MOST_VECTORS] = {packed_tile_1, packed_tile_2,
                                                                      packed_tile_3, packed_tile_4};

/* Row by row: the panels stream from L2, and A and C are each walked once, in order. */
static void multiply_packed(const gmm_problem *p)
{
    const size_t most = most_rows_for(p->n);
    for (size_t i = 0, rows; i < p->m; i += rows) {
        rows = next_height(p->m - i, most);
        const element *a = (const element *)p->a + i * p->a_row;
        const element *ahead = a + gmm_min(rows, p->m - i - rows) * p->a_row;
        element *c = (element *)p->c + i * p->c_row;
        for (size_t j = 0; j < p->n; j += TILE_COLUMNS, ahead = a) {
            const element *panel = (const element *)p->b + j * p->k;
            size_t columns = gmm_min(p->n - j, TILE_COLUMNS);
            if (rows == most_rows_for(columns) && p->a_column == 1)
                packed_tiles[(columns - 1) / LANES](p, a, panel, c + j, ahead, (columns - 1) % LANES + 1);
            else
                run_tile(rows, columns, p, a, panel, gmm_round_up(columns, LANES), c + j);
        }
    }
}

#endif
