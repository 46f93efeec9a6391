/* Covers a block with tiles where B is not packed. */
#ifndef GLASSMM_KERNELS_TEMPLATE_STRIPS_H
#define GLASSMM_KERNELS_TEMPLATE_STRIPS_H

GMM_INLINE size_t full_tiles_in(size_t rows, size_t vectors)
{
    return vectors == TILE_VECTORS ? rows / TILE_ROWS : rows / NARROW_ROWS;
}

/* With a list, the call is written down and not made. */
GMM_INLINE void call_tiles(const gmm_problem *p, size_t row, size_t column, size_t rows, size_t columns,
                           size_t count, gmm_call_list *list)
{
    const gmm_tiles_call call = {
        tiles_for(rows, columns),        last_of(columns),        count,
        row * p->a_row * sizeof(scalar), column * sizeof(scalar), (row * p->c_row + column) * sizeof(scalar)};
    if (!list)
        gmm_call_tiles(&call, p, p->a, p->b, p->c);
    else if (list->count++ < GMM_MOST_CALLS)
        list->calls[list->count - 1] = call;
}

GMM_INLINE void multiply_strip(const gmm_problem *p, size_t column, size_t columns, gmm_call_list *list)
{
    const size_t most = most_rows(vectors_for(columns)), m = p->m;
    size_t row = 0;
    if (m > most) {
        size_t count = full_tiles_in(m, vectors_for(columns)), rest = m - count * most;
        count -= rest && next_height(most + rest, most) < most;
        if (count)
            call_tiles(p, 0, column, most, columns, count, list);
        row = count * most;
    }
    for (size_t rows; row < m; row += rows) {
        rows = next_height(m - row, most);
        call_tiles(p, row, column, rows, columns, 1, list);
    }
}

/* Likewise for the last two strips. A few rows get narrower strips if that makes fewer passes over each. */
GMM_INLINE size_t next_width(size_t rows, size_t columns_left)
{
    const bool can_narrow = TILE_VECTORS > 2;
    if (can_narrow && rows > TILE_ROWS && rows <= (size_t)2 * NARROW_ROWS &&
        gmm_divide_up(rows, NARROW_ROWS) < gmm_divide_up(rows, TILE_ROWS) && columns_left > TILE_COLUMNS)
        return TILE_COLUMNS - LANES;
    if (columns_left <= TILE_COLUMNS)
        return columns_left;
    return can_narrow && columns_left <= TILE_COLUMNS + LANES ? TILE_COLUMNS - LANES : TILE_COLUMNS;
}

/* Column by column, so that a strip of B stays in L1 wherever it lies. */
GMM_INLINE void cover(const gmm_problem *p, gmm_call_list *list)
{
    for (size_t j = 0, columns; j < p->n; j += columns) {
        columns = next_width(p->m, p->n - j);
        multiply_strip(p, j, columns, list);
    }
}

GMM_NOINLINE void multiply_strips(const gmm_problem *p) { cover(p, NULL); }

static void list_calls(const gmm_problem *p, gmm_call_list *list)
{
    gmm_tiles *const square = square_tile_for(p);
    if (square)
        list->calls[list->count++] = (gmm_tiles_call){.tiles = square};
    else
        cover(p, list);
}

static void multiply(const gmm_problem *p)
{
    if (p->n <= TILE_COLUMNS && p->m <= most_rows(vectors_for(p->n)))
        call_tiles(p, 0, 0, p->m, p->n, 1, NULL);
    else
        multiply_strips(p);
}

/* For a few rows of a B that is read once. While the lower tiles reuse a strip no load reaches memory, and
 * its prefetcher would idle. */
static void multiply_streaming(const gmm_problem *p)
{
    enum { AHEAD = 512 / sizeof(scalar) };
    for (size_t j = 0, columns; j < p->n; j += columns) {
        columns = next_width(p->m, p->n - j);
        if (p->m > most_rows(vectors_for(columns)) && j + AHEAD + columns <= p->n)
            for (size_t k = 0; k < p->k; k++)
                for (size_t v = 0; v < columns; v += GMM_CACHE_LINE / sizeof(scalar))
                    __builtin_prefetch((const element *)p->b + k * p->b_row + j + AHEAD + v, 0, 2);
        multiply_strip(p, j, columns, NULL);
    }
}

#endif
