/* Tiles of dot products, for operands that both run along k in memory. Nothing needs transposing or padding,
 * at the price of a sum across the lanes for each element of C. */
#ifndef GLASSMM_KERNELS_TEMPLATE_DOTS_H
#define GLASSMM_KERNELS_TEMPLATE_DOTS_H

enum { DOT_COLUMNS = sizeof(quad) / sizeof(scalar) };

/* Adds lanes that lie `apart` apart. x's sums take the places of the first of each pair, and y's of the
 * second. */
#define FIRST_OF_PAIR(lane, apart) ((lane) & (apart) ? LANES + (lane) - (apart) : (lane))
#define SECOND_OF_PAIR(lane, apart) ((lane) & (apart) ? LANES + (lane) : (lane) + (apart))
#define FOLD(x, y, apart) \
    (SHUFFLE(x, y, EACH_LANE(FIRST_OF_PAIR, apart)) + SHUFFLE(x, y, EACH_LANE(SECOND_OF_PAIR, apart)))

/* totals[j] = the sum of the lanes of sums[j]. Each is added up in the same order. */
GMM_INLINE void add_lanes(const vector *sums, size_t columns, quad *totals)
{
    const vector first = FOLD(sums[0], sums[1], 1), second = columns > 2 ? FOLD(sums[2], sums[3], 1) : first;
#if LANES == 2
    *totals = (quad){first[0], first[1], second[0], second[1]};
#else
    const union {
        vector whole;
        quad parts[LANES / DOT_COLUMNS];
    } folded = {FOLD(first, second, 2)};
    *totals = folded.parts[0];
    GMM_UNROLL
    for (size_t part = 1; part < LANES / DOT_COLUMNS; part++)
        *totals += folded.parts[part];
#endif
}

GMM_INLINE vector load_along(const element *from, size_t count)
{
    return __builtin_constant_p(count) ? load(from) : load_first(from, count);
}

/* A tile's `vectors` are its columns. Each vector is loaded where it is first used, and the outer loop is the
 * longer: that takes the fewest registers. */
GMM_INLINE void add_dot_step(tile t, row_sums *sums, const element *a, size_t a_row, const element *const *b,
                             size_t k, size_t count)
{
    vector a_vectors[MOST_ROWS], b_vectors[DOT_COLUMNS];
    GMM_UNROLL
    for (size_t s = 0; s < t.rows * t.vectors; s++) {
        const size_t i = t.rows < t.vectors ? s % t.rows : s / t.vectors;
        const size_t j = t.rows < t.vectors ? s / t.rows : s % t.vectors;
        if (!j)
            a_vectors[i] = load_along(a + i * a_row, count);
        if (!i)
            b_vectors[j] = load_along(b[j] + k, count);
        sums[i].wide[j] = multiply_add(a_vectors[i], b_vectors[j], sums[i].wide[j]);
    }
}

/* With `ahead`, it fetches what lies that many elements on in B: from every column for one row, which reads B
 * fastest, and else from the first. */
GMM_INLINE void add_dots(tile t, row_sums *sums, const element *a, size_t a_row, const element *const *b,
                         size_t depth, size_t ahead)
{
    const size_t whole = depth / LANES * LANES;
    size_t k = 0;
    for (; t.vectors == DOT_COLUMNS && __builtin_expect(ahead != 0, 0) && k < whole; k += LANES, a += LANES) {
        GMM_OPAQUE(k);
        GMM_OPAQUE(a);
        size_t further = k + ahead;
        GMM_OPAQUE(further);
        GMM_UNROLL
        for (size_t j = 0; j < DOT_COLUMNS; j++)
            if (t.rows == 1 || !j)
                __builtin_prefetch(b[j] + further, 0, 2);
        add_dot_step(t, sums, a, a_row, b, k, LANES);
    }
    for (; k < whole; k += LANES, a += LANES)
        add_dot_step(t, sums, a, a_row, b, k, LANES);
    if (k < depth)
        add_dot_step(t, sums, a, a_row, b, whole, depth % LANES);
}

GMM_INLINE void store_totals(tile t, const quad *totals, size_t columns, element *c, size_t c_row,
                             size_t c_column)
{
    GMM_OPAQUE(c);
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++, c += c_row) {
        if (t.vectors == DOT_COLUMNS && c_column == 1 && columns >= DOT_COLUMNS) {
            *(stored_quad *)c = totals[i];
            continue;
        }
        GMM_UNROLL
        for (size_t j = 0; j < t.vectors; j++)
            if (j + 1 < t.vectors || j < columns)
                c[j * c_column] = totals[i][j];
    }
}

GMM_INLINE void scale_totals(tile t, quad *totals, const gmm_problem *p, size_t columns, const element *c)
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    const size_t step = p->c_column, last = (gmm_min(columns, t.vectors) - 1) * step;
    GMM_UNROLL
    for (size_t i = 0; i < t.rows; i++, c += p->c_row) {
        totals[i] *= alpha;
        if (beta != 0)
            totals[i] += beta * (t.vectors == DOT_COLUMNS ? (quad){c[0], c[step], c[2 * step], c[last]}
                                                          : (quad){c[0], c[last], c[0], c[last]});
    }
}

/* `columns` is a multiple of the tile's, or one short of them. Then the last stands in for the missing one.
 */
GMM_INLINE void dot_tiles(tile t, const gmm_problem *p, size_t row, size_t column, size_t columns,
                          size_t ahead)
{
    if (t.rows > DOT_ROWS)
        return;
    const size_t a_row = p->a_row, k = p->k;
    const element *a = (const element *)p->a + row * a_row;
    const element *b[DOT_COLUMNS] = {(const element *)p->b + column * p->b_column};
    element *c = (element *)p->c + row * p->c_row + column * p->c_column;
    GMM_UNROLL
    for (size_t j = 1; j < t.vectors; j++)
        b[j] = b[j - 1] + (j < columns ? p->b_column : 0);
    for (;; c += DOT_COLUMNS * p->c_column, columns -= DOT_COLUMNS) {
        row_sums sums[MOST_ROWS];
        clear_sums(t, sums);
        add_dots(t, sums, a, a_row, b, k, ahead);
        quad totals[MOST_ROWS];
        GMM_UNROLL
        for (size_t i = 0; i < t.rows; i++)
            add_lanes(sums[i].wide, t.vectors, &totals[i]);
        if (__builtin_expect(!only_sets_c(p), 0))
            scale_totals(t, totals, p, columns, c);
        store_totals(t, totals, columns, c, p->c_row, p->c_column);
        if (t.vectors < DOT_COLUMNS || columns <= DOT_COLUMNS)
            return;
        GMM_UNROLL
        for (size_t j = 0; j < DOT_COLUMNS; j++) {
            b[j] += DOT_COLUMNS * p->b_column;
            GMM_OPAQUE(b[j]);
        }
    }
}

#define DEFINE_DOT_TILES(rows, width)                                                                       \
    static void dot_tiles_##rows##x##width(const gmm_problem *p, size_t row, size_t column, size_t columns, \
                                           size_t ahead)                                                    \
    {                                                                                                       \
        dot_tiles((tile){rows, width, false, LANES}, p, row, column, columns, ahead);                       \
    }
#define LIST_DOT_TILES(rows, width) dot_tiles_##rows##x##width,
#define EACH_DOT_HEIGHT(X, width) X(1, width) X(2, width) X(3, width) X(4, width) X(5, width) X(6, width)

EACH_DOT_HEIGHT(DEFINE_DOT_TILES, 2)
EACH_DOT_HEIGHT(DEFINE_DOT_TILES, 4)
static __typeof__(dot_tiles_1x2) *const dot_tiles_of[2][MOST_ROWS] = {{EACH_DOT_HEIGHT(LIST_DOT_TILES, 2)},
                                                                      {EACH_DOT_HEIGHT(LIST_DOT_TILES, 4)}};

/* Bands of as many columns as stay in L1 for the tiles below. Each of those fetches another column. */
static void dots(const gmm_problem *p, bool prefetch)
{
#ifdef HALF_WIDTH_KERNEL
    if (p->k <= LANES / 2) {
        HALF_WIDTH_KERNEL.dots(p, prefetch);
        return;
    }
#endif
    enum { BAND_BYTES = 8192 };
    const size_t whole = p->n / DOT_COLUMNS * DOT_COLUMNS;
    const size_t band = p->m <= DOT_ROWS ? whole : gmm_max(BAND_BYTES / sizeof(quad) / p->k, 1) * DOT_COLUMNS;
    for (size_t j = 0, columns; j < p->n; j += columns) {
        columns = j < whole ? gmm_min(band, whole - j) : p->n - j;
        for (size_t i = 0, rows, next = DOT_COLUMNS; i < p->m; i += rows, next++) {
            rows = next_height(p->m - i, DOT_ROWS);
            const bool fetches = prefetch && next < (size_t)2 * DOT_COLUMNS;
            dot_tiles_of[columns > 2][rows - 1](p, i, j, columns, fetches ? next * p->b_column : 0);
        }
    }
}

/* With no vectors at all, for so little work that they cannot repay their setting up. Takes any strides. */
static void multiply_elements(const gmm_problem *given)
{
    const gmm_problem p = *given;
    const scalar alpha = p.alpha.MEMBER, beta = p.beta.MEMBER;
    for (size_t i = 0; i < p.m; i++) {
        const element *const a = (const element *)p.a + i * p.a_row, *b = p.b;
        element *c = (element *)p.c + i * p.c_row;
        for (size_t j = 0; j < p.n; j++, b += p.b_column, c += p.c_column) {
            scalar sum = a[0] * b[0];
            for (size_t k = 1; k < p.k; k++)
                sum += a[k * p.a_column] * b[k * p.b_row];
            *c = beta != 0 ? alpha * sum + beta * *c : alpha * sum;
        }
    }
}

#endif
