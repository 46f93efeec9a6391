/* Covers a block with tiles where B is not packed. */
#ifndef GLASSMM_KERNELS_TEMPLATE_STRIPS_H
#define GLASSMM_KERNELS_TEMPLATE_STRIPS_H

GMM_INLINE bool has_half_width_tail(const gmm_problem *p)
{
#ifdef HALF_WIDTH_KERNEL
    enum { STEPS_TO_REPAY_THE_CALL = 128 };
    return (p->n - 1) % LANES < LANES / 2 && p->m * p->k >= STEPS_TO_REPAY_THE_CALL;
#else
    (void)p;
    return false;
#endif
}

GMM_INLINE void multiply_strip(const gmm_problem *p, size_t first_column, size_t columns)
{
    const size_t most = most_rows_for(columns);
    const element *a = p->a, *b = (const element *)p->b + first_column;
    element *c = (element *)p->c + first_column;
    for (size_t left = p->m, rows;; a += rows * p->a_row, c += rows * p->c_row) {
        rows = next_height(left, most);
        run_tile(rows, columns, p, a, b, p->b_row, c);
        left -= rows;
        if (!left)
            return;
    }
}

GMM_NOINLINE void multiply_one_strip(const gmm_problem *p) { multiply_strip(p, 0, p->n); }

/* Column by column, so that a strip of B stays in L1 wherever it lies. */
GMM_NOINLINE void multiply_strips(const gmm_problem *p)
{
    enum { SHALLOW = 16, AHEAD = 512 / sizeof(scalar) };
    size_t n = p->n;
#ifdef HALF_WIDTH_KERNEL
    if (has_half_width_tail(p)) {
        gmm_problem edge = *p;
        edge.n = n % LANES, n -= edge.n;
        edge.b = (const element *)p->b + n, edge.c = (element *)p->c + n;
        HALF_WIDTH_KERNEL.multiply(&edge);
    }
#endif
    for (size_t j = 0; j < n; j += TILE_COLUMNS) {
        /* While the lower tiles reuse a shallow strip, no load reaches memory, and its prefetcher would idle.
         */
        if (p->k <= SHALLOW && p->m > TILE_ROWS && j + AHEAD + TILE_COLUMNS <= n)
            for (size_t k = 0; k < p->k; k++)
                for (size_t v = 0; v < TILE_COLUMNS; v += GMM_CACHE_LINE / sizeof(scalar))
                    __builtin_prefetch((const element *)p->b + k * p->b_row + j + AHEAD + v, 0, 2);
        multiply_strip(p, j, gmm_min(n - j, TILE_COLUMNS));
    }
}

static void multiply(const gmm_problem *p)
{
#ifdef HALF_WIDTH_KERNEL
    if (p->n <= LANES / 2) {
        HALF_WIDTH_KERNEL.multiply(p);
        return;
    }
#endif
    if (p->n > TILE_COLUMNS || has_half_width_tail(p))
        multiply_strips(p);
    else if (p->m > most_rows_for(p->n))
        multiply_one_strip(p);
    else
        run_tile(p->m, p->n, p, p->a, p->b, p->b_row, p->c);
}

#endif
