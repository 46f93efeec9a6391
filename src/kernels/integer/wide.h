/* int32 of any range with 7/16 of the multiplies: a level of Strassen over Winograd's inner product,
 *
 *     a0 * b0 + a1 * b1 = (a0 + b1) * (a1 + b0) - a0 * a1 - b0 * b1
 *
 * whose last two terms are summed once for a row of A and once for a column of B. Both are exact modulo 2^32.
 * Strassen's quadrants are two strips of A, two panels of B and the halves of k, so they stay in the cache.
 * Winograd's pairs are the two quarters of each half. */
#ifndef GLASSMM_KERNELS_INTEGER_WIDE_H
#define GLASSMM_KERNELS_INTEGER_WIDE_H

enum {
    PRODUCTS = 7,
    HALF_WIDTH = TILE_VECTORS / 2,
    MOST_PAIRS = GMM_INTEGER_DEPTH / 4,
    WIDE_ROWS = 2 * TILE_ROWS,
    WIDE_COLUMNS = 2 * PANEL_COLUMNS,
    LEAST_WIDE_COLUMNS = WIDE_COLUMNS * 3 / 4 + 1 /* with fewer, the padding costs more than is saved */
};

/* The two factors of one of Strassen's products, and its result. */
typedef struct wide_product {
    vector a[TILE_ROWS][2][MOST_PAIRS / LANES];
    vector b[2][MOST_PAIRS][2][HALF_WIDTH];
    vector row_excess,
        column_excess[TILE_VECTORS]; /* the sums of a0 * a1, a lane for each row, and of b0 * b1 */
    tile_sums sums;
} wide_product;
_Static_assert(PRODUCTS * sizeof(wide_product) <= GMM_INTEGER_SCRATCH, "the planner leaves room");

/* These take the quadrants 11, 12, 21 and 22. */
GMM_INLINE vector factor_of_a(size_t product, vector w, vector x, vector y, vector z)
{
    return (vector[PRODUCTS]){w + z, y + z, w, z, w + x, y - w, x - z}[product];
}

GMM_INLINE vector factor_of_b(size_t product, vector w, vector x, vector y, vector z)
{
    return (vector[PRODUCTS]){w + z, w, x - z, y - w, z, w + x, y + z}[product];
}

GMM_INLINE vector quadrant_of_c(size_t quadrant, const wide_product *m, size_t i, size_t v)
{
    switch (quadrant) {
    case 0: return m[0].sums[i][v] + m[3].sums[i][v] - m[4].sums[i][v] + m[6].sums[i][v];
    case 1: return m[2].sums[i][v] + m[4].sums[i][v];
    case 2: return m[1].sums[i][v] + m[3].sums[i][v];
    default: return m[0].sums[i][v] - m[1].sums[i][v] + m[2].sums[i][v] + m[5].sums[i][v];
    }
}

/* The first panel is whole. Zeros fill up the second, and the last quarter of k. */
GMM_NOINLINE void form_b(wide_product *m, const gmm_problem *p, size_t pairs)
{
    const size_t width = gmm_round_up(p->n - PANEL_COLUMNS, LANES);
    const element *left = p->b, *right = left + PANEL_COLUMNS * p->b_column;
    for (size_t t = 0; t < PRODUCTS; t++)
        for (size_t v = 0; v < TILE_VECTORS; v++)
            m[t].column_excess[v] = broadcast(0);
    for (size_t s = 0; s < pairs; s++) {
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            vector l[4], r[4];
            GMM_UNROLL
            for (size_t part = 0; part < 4; part++) {
                const size_t k = part * pairs + s, j = v * LANES;
                l[part] = k < p->k ? load(left + k * PANEL_COLUMNS + j) : broadcast(0);
                r[part] = k < p->k && j < width ? load(right + k * width + j) : broadcast(0);
            }
            GMM_UNROLL
            for (size_t t = 0; t < PRODUCTS; t++) {
                const vector b0 = m[t].b[v / HALF_WIDTH][s][0][v % HALF_WIDTH] =
                    factor_of_b(t, l[0], r[0], l[2], r[2]);
                const vector b1 = m[t].b[v / HALF_WIDTH][s][1][v % HALF_WIDTH] =
                    factor_of_b(t, l[1], r[1], l[3], r[3]);
                m[t].column_excess[v] += b0 * b1;
            }
        }
    }
}

GMM_NOINLINE void form_row_of_a(wide_product *m, size_t i, const element *upper, const element *lower,
                                size_t k, size_t pairs)
{
    vector excess[PRODUCTS] = {0};
    for (size_t s = 0; s < pairs; s += LANES) {
        vector u[4], l[4];
        load_quarters(u, upper, k, pairs, s);
        load_quarters(l, lower, k, pairs, s);
        GMM_UNROLL
        for (size_t t = 0; t < PRODUCTS; t++) {
            const vector a0 = m[t].a[i][0][s / LANES] = factor_of_a(t, u[0], u[2], l[0], l[2]);
            const vector a1 = m[t].a[i][1][s / LANES] = factor_of_a(t, u[1], u[3], l[1], l[3]);
            excess[t] += a0 * a1;
        }
    }
    GMM_UNROLL
    for (size_t t = 0; t < PRODUCTS; t++)
        m[t].row_excess[i] = sum_of_lanes(excess[t]);
}

/* One half of the tile's width: 24 sums would leave no registers for two rows of B. */
GMM_NOINLINE void winograd_half(wide_product *m, size_t half, size_t pairs, const element *const *ahead,
                                size_t pace)
{
    const size_t first = half * HALF_WIDTH;
    vector sums[TILE_ROWS][HALF_WIDTH];
    EACH_SUM(i, v, HALF_WIDTH) sums[i][v] = -m->column_excess[first + v] - m->row_excess[i];
    const scalar *a = (const scalar *)m->a;
    size_t s = 0;
    do {
        fetch_ahead(ahead, pace * s);
        EACH_SUM(i, v, HALF_WIDTH)
        {
            const vector x = m->b[half][s][1][v] + a[2 * i * MOST_PAIRS + s];
            const vector y = m->b[half][s][0][v] + a[(2 * i + 1) * MOST_PAIRS + s];
            sums[i][v] = multiply_add(x, y, sums[i][v]);
        }
    } while (++s < pairs);
    EACH_SUM(i, v, HALF_WIDTH) m->sums[i][first + v] = sums[i][v];
}

GMM_NOINLINE void store_quadrants(const wide_product *m, const gmm_problem *p, element *c)
{
    const scalar alpha = p->alpha.i32, beta = p->beta.i32;
    const size_t n = p->n, c_row = p->c_row;
    for (size_t i = 0; i < TILE_ROWS; i++) {
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            GMM_UNROLL
            for (size_t quadrant = 0; quadrant < 4; quadrant++) {
                const size_t row = quadrant / 2 * TILE_ROWS + i, j = quadrant % 2 * PANEL_COLUMNS + v * LANES;
                if (j < n)
                    update_c(c + row * c_row + j, quadrant_of_c(quadrant, m, i, v), alpha, beta,
                             quadrant % 2 ? gmm_min(n - j, LANES) : LANES);
            }
        }
    }
}

/* On two panels, and a multiple of WIDE_ROWS. */
static void multiply_two_panels(const gmm_problem *p, wide_product *m)
{
    const size_t pairs = gmm_divide_up(p->k, 4);
    const element *a = p->a;
    form_b(m, p, pairs);
    for (size_t i = 0; i < p->m; i += WIDE_ROWS) {
        element *c = (element *)p->c + i * p->c_row;
        for (size_t row = 0; row < TILE_ROWS; row++)
            form_row_of_a(m, row, a + (i + row) * p->a_row, a + (i + row + TILE_ROWS) * p->a_row, p->k,
                          pairs);
        for (size_t t = 0; t < PRODUCTS; t++) {
            const element *next_a[ROWS_AHEAD], *these_c[ROWS_AHEAD];
            for (size_t r = 0; r < ROWS_AHEAD; r++) {
                const size_t row = gmm_min(t * ROWS_AHEAD + r, WIDE_ROWS - 1);
                next_a[r] = a + gmm_min(i + WIDE_ROWS + row, p->m - 1) * p->a_row;
                these_c[r] = c + row * p->c_row;
            }
            winograd_half(&m[t], 0, pairs, next_a, 4);
            winograd_half(&m[t], 1, pairs, these_c, gmm_divide_up(WIDE_COLUMNS, pairs));
        }
        store_quadrants(m, p, c);
    }
}

static void multiply_wide(const gmm_problem *p, void *scratch)
{
    for (size_t j = 0; j < p->n; j += WIDE_COLUMNS) {
        gmm_problem part = *p;
        part.n = gmm_min(p->n - j, WIDE_COLUMNS);
        part.m = part.n < LEAST_WIDE_COLUMNS ? 0 : p->m / WIDE_ROWS * WIDE_ROWS;
        part.b = (const element *)p->b + j * p->b_column, part.c = (element *)p->c + j;
        if (part.m)
            multiply_two_panels(&part, scratch);
        if (part.m < p->m)
            multiply_rows_plainly(&part, part.m, p->m - part.m);
    }
}

#endif
