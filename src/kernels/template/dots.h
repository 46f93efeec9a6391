/* Tiles of dot products, for operands that both run along k in memory. Nothing needs transposing or padding,
 * at the price of a sum across the lanes for each element of C. */
#ifndef GLASSMM_KERNELS_TEMPLATE_DOTS_H
#define GLASSMM_KERNELS_TEMPLATE_DOTS_H

enum { DOT_COLUMNS = 4, MOST_DOTS = 16, DOT_AHEAD = 1024 / sizeof(scalar) };

GMM_INLINE vector fold(vector x, vector y) { return zip_low(x, y) + zip_high(x, y); }

/* totals[i] = the sum of the lanes of sums[i], for a count that is a power of two. Each fold halves the
 * number of vectors, and every total is added up in the same order. */
GMM_INLINE void add_lanes(vector *sums, size_t count, scalar *totals)
{
    const size_t group = gmm_min(count, LANES);
    GMM_UNROLL
    for (size_t first = 0; first < count; first += group) {
        vector *v = sums + first;
        GMM_UNROLL
        for (int level = __builtin_ctz(LANES) - 1; level >= 0; level--) {
            size_t half = (group << level) / LANES;
            GMM_UNROLL
            for (size_t i = 0; i < LANES / 2; i++)
                if (i < half)
                    v[i] = fold(v[i], v[i + half]);
            if (!half)
                v[0] = fold(v[0], broadcast(0));
        }
        GMM_UNROLL
        for (size_t i = 0; i < group; i++)
            totals[first + i] = v[0][i * (LANES / group)];
    }
}

GMM_INLINE void add_dot_step(vector *sums, size_t rows, const element *a, size_t a_row,
                             const element *const *b, size_t k, size_t count)
{
    vector a_vectors[DOT_ROWS];
    GMM_UNROLL
    for (size_t i = 0; i < rows; i++)
        a_vectors[i] = load_of_row(a + i * a_row + k, 0, 1, count);
    GMM_UNROLL
    for (size_t j = 0; j < DOT_COLUMNS; j++) {
        vector b_vector = load_of_row(b[j] + k, 0, 1, count);
        GMM_UNROLL
        for (size_t i = 0; i < rows; i++)
            sums[i * DOT_COLUMNS + j] = multiply_add(a_vectors[i], b_vector, sums[i * DOT_COLUMNS + j]);
    }
}

/* Fetches the column of B at `ahead` on the way. */
GMM_INLINE void dot_tile(size_t rows, const gmm_problem *p, const element *a, const element *const *b,
                         const element *ahead, scalar *totals)
{
    if (rows > DOT_ROWS)
        return;
    const size_t count = (rows == 3 ? 4 : rows) * DOT_COLUMNS, a_row = p->a_row, whole = p->k / LANES * LANES;
    vector sums[MOST_DOTS];
    GMM_UNROLL
    for (size_t i = 0; i < count; i++)
        sums[i] = broadcast(0);
    for (size_t k = 0; k < whole; k += LANES) {
        if (rows > 1)
            __builtin_prefetch(ahead + k, 0, 2);
        /* One row reads B faster than the hardware's prefetcher, which starts afresh on each page. */
        GMM_UNROLL
        for (size_t j = 0; rows == 1 && j < DOT_COLUMNS; j++)
            __builtin_prefetch(
                b[j] + k + (k + DOT_AHEAD < p->k ? DOT_AHEAD : DOT_COLUMNS * p->b_column + DOT_AHEAD - p->k));
        add_dot_step(sums, rows, a, a_row, b, k, LANES);
    }
    if (whole < p->k)
        add_dot_step(sums, rows, a, a_row, b, whole, p->k - whole);
    add_lanes(sums, count, totals);
}

GMM_INLINE void update_element(element *c, scalar alpha, scalar value, scalar beta)
{
    *c = beta != 0 ? alpha * value + beta * *c : alpha * value;
}

static void dots(const gmm_problem *p)
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    for (size_t j = 0; j < p->n; j += DOT_COLUMNS) {
        /* Past the edge the last column stands in, and its totals are dropped. */
        const element *b[DOT_COLUMNS];
        GMM_UNROLL
        for (size_t d = 0; d < DOT_COLUMNS; d++)
            b[d] = (const element *)p->b + gmm_min(j + d, p->n - 1) * p->b_column;
        const size_t columns = gmm_min(p->n - j, DOT_COLUMNS);
        for (size_t i = 0, next = j + DOT_COLUMNS, rows; i < p->m; i += rows) {
            const element *a = (const element *)p->a + i * p->a_row;
            const element *ahead = (const element *)p->b + gmm_min(next, p->n - 1) * p->b_column;
            next += next + 1 < j + (size_t)2 * DOT_COLUMNS;
            scalar totals[MOST_DOTS] = {0};
            switch (rows = next_height(p->m - i, DOT_ROWS)) {
            case 1: dot_tile(1, p, a, b, ahead, totals); break;
            case 2: dot_tile(2, p, a, b, ahead, totals); break;
            case 3: dot_tile(3, p, a, b, ahead, totals); break;
            default: dot_tile(4, p, a, b, ahead, totals); break;
            }
            element *c = (element *)p->c + i * p->c_row + j * p->c_column;
            for (size_t r = 0; r < rows; r++, c += p->c_row)
                for (size_t d = 0; d < columns; d++)
                    update_element(c + d * p->c_column, alpha, totals[r * DOT_COLUMNS + d], beta);
        }
    }
}

#endif
