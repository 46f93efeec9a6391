/* Covers a block with tiles where B is not packed. */
#ifndef GLASSMM_KERNELS_TEMPLATE_STRIPS_H
#define GLASSMM_KERNELS_TEMPLATE_STRIPS_H

GMM_INLINE size_t full_tiles_in(size_t rows, size_t vectors)
{
    return vectors == TILE_VECTORS ? rows / TILE_ROWS : rows / NARROW_ROWS;
}

GMM_INLINE void multiply_strip(const gmm_problem *p, size_t first_column, size_t columns)
{
    const size_t most = most_rows(vectors_for(columns)), last = last_of(columns);
    const element *a = p->a, *b = (const element *)p->b + first_column;
    element *c = (element *)p->c + first_column;
    size_t left = p->m;
    if (left > most) {
        size_t count = full_tiles_in(left, vectors_for(columns)), rest = left - count * most;
        count -= rest && next_height(most + rest, most) < most;
        if (count)
            tiles_for(most, columns)(p, a, b, c, last, count);
        left -= count * most, a += count * most * p->a_row, c += count * most * p->c_row;
    }
    for (size_t rows; left; left -= rows, a += rows * p->a_row, c += rows * p->c_row) {
        rows = next_height(left, most);
        tiles_for(rows, columns)(p, a, b, c, last, 1);
    }
}

/* Likewise for the last two strips. */
GMM_INLINE size_t next_width(size_t columns_left)
{
    if (columns_left <= TILE_COLUMNS)
        return columns_left;
    return TILE_VECTORS > 2 && columns_left <= TILE_COLUMNS + LANES ? TILE_COLUMNS - LANES : TILE_COLUMNS;
}

/* Column by column, so that a strip of B stays in L1 wherever it lies. */
GMM_NOINLINE void multiply_strips(const gmm_problem *p)
{
    for (size_t j = 0, columns; j < p->n; j += columns) {
        columns = next_width(p->n - j);
        multiply_strip(p, j, columns);
    }
}

GMM_INLINE gmm_tiles *lone_tiles(const gmm_problem *p, size_t *last, size_t *count)
{
    if (p->n > TILE_COLUMNS)
        return NULL;
    const size_t most = most_rows(vectors_for(p->n));
    *last = last_of(p->n);
    if (p->m <= most) {
        *count = 1;
        return tiles_for(p->m, p->n);
    }
    *count = full_tiles_in(p->m, vectors_for(p->n));
    return *count * most == p->m ? tiles_for(most, p->n) : NULL;
}

static void multiply(const gmm_problem *p)
{
    size_t last, count;
    gmm_tiles *all = lone_tiles(p, &last, &count);
    if (all)
        all(p, p->a, p->b, p->c, last, count);
    else
        multiply_strips(p);
}

/* For a few rows of a B that is read once. While the lower tiles reuse a strip no load reaches memory, and its
 * prefetcher would idle. */
static void multiply_streaming(const gmm_problem *p)
{
    enum { AHEAD = 512 / sizeof(scalar) };
    for (size_t j = 0; j < p->n; j += TILE_COLUMNS) {
        if (p->m > TILE_ROWS && j + AHEAD + TILE_COLUMNS <= p->n)
            for (size_t k = 0; k < p->k; k++)
                for (size_t v = 0; v < TILE_COLUMNS; v += GMM_CACHE_LINE / sizeof(scalar))
                    __builtin_prefetch((const element *)p->b + k * p->b_row + j + AHEAD + v, 0, 2);
        multiply_strip(p, j, gmm_min(p->n - j, TILE_COLUMNS));
    }
}

#endif
