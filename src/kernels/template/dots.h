/* Tiles of dot products, for operands that both run along k in memory. Nothing needs transposing or padding,
 * at the price of a sum across the lanes for each element of C. */
#ifndef GLASSMM_KERNELS_TEMPLATE_DOTS_H
#define GLASSMM_KERNELS_TEMPLATE_DOTS_H

enum { DOT_COLUMNS = sizeof(quad) / sizeof(scalar) };

/* Adds lanes that lie `apart` apart. x's sums take the places of the first of each pair, and y's of the second. */
#define FIRST_OF_PAIR(lane, apart) ((lane) & (apart) ? LANES + (lane) - (apart) : (lane))
#define SECOND_OF_PAIR(lane, apart) ((lane) & (apart) ? LANES + (lane) : (lane) + (apart))
#define FOLD(x, y, apart) \
    (SHUFFLE(x, y, EACH_LANE(FIRST_OF_PAIR, apart)) + SHUFFLE(x, y, EACH_LANE(SECOND_OF_PAIR, apart)))

/* totals[j] = the sum of the lanes of sums[j]. Each is added up in the same order. */
GMM_INLINE void add_lanes(const vector *sums, quad *totals)
{
    const vector first = FOLD(sums[0], sums[1], 1), second = FOLD(sums[2], sums[3], 1);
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

/* Each vector is loaded where it is first used, and the outer loop is the longer: that takes the fewest registers. */
GMM_INLINE void add_dot_step(row_sums *sums, size_t rows, const element *a, size_t a_row,
                             const element *const *b, size_t k, size_t count)
{
    vector a_vectors[MOST_ROWS], b_vectors[DOT_COLUMNS];
    GMM_UNROLL
    for (size_t s = 0; s < rows * DOT_COLUMNS; s++) {
        const size_t i = rows < DOT_COLUMNS ? s % rows : s / DOT_COLUMNS;
        const size_t j = rows < DOT_COLUMNS ? s / rows : s % DOT_COLUMNS;
        if (!j)
            a_vectors[i] = load_along(a + i * a_row, count);
        if (!i)
            b_vectors[j] = load_along(b[j] + k, count);
        sums[i][j] = multiply_add(a_vectors[i], b_vectors[j], sums[i][j]);
    }
}

GMM_INLINE void update_totals(const gmm_problem *p, const quad *totals, size_t rows, size_t columns, element *c)
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    const size_t c_row = p->c_row, c_column = p->c_column;
    for (size_t i = 0; i < rows; i++, c += c_row) {
        const quad scaled = alpha * totals[i];
        if (c_column == 1 && columns == DOT_COLUMNS)
            *(stored_quad *)c = beta != 0 ? scaled + beta * *(stored_quad *)c : scaled;
        else
            for (size_t j = 0; j < columns; j++)
                c[j * c_column] = beta != 0 ? scaled[j] + beta * c[j * c_column] : scaled[j];
    }
}

GMM_INLINE void store_totals(const quad *totals, size_t rows, element *c, size_t c_row, size_t c_column)
{
    GMM_OPAQUE(c);
    GMM_UNROLL
    for (size_t i = 0; i < rows; i++, c += c_row) {
        if (c_column == 1) {
            *(stored_quad *)c = totals[i];
            continue;
        }
        GMM_UNROLL
        for (size_t j = 0; j < DOT_COLUMNS; j++)
            c[j * c_column] = totals[i][j];
    }
}

/* With `ahead`, it fetches what lies that many elements on in B: from every column for one row, which reads B
 * fastest, and else from the first. */
GMM_INLINE void add_dots(row_sums *sums, size_t rows, const element *a, size_t a_row, const element *const *b,
                         size_t depth, size_t ahead)
{
    const size_t whole = depth / LANES * LANES;
    size_t k = 0;
    for (; __builtin_expect(ahead != 0, 0) && k < whole; k += LANES, a += LANES) {
        GMM_UNROLL
        for (size_t j = 0; j < DOT_COLUMNS; j++)
            if (rows == 1 || !j)
                __builtin_prefetch(b[j] + k + ahead, 0, 2);
        add_dot_step(sums, rows, a, a_row, b, k, LANES);
    }
    for (; k < whole; k += LANES, a += LANES)
        add_dot_step(sums, rows, a, a_row, b, k, LANES);
    if (k < depth)
        add_dot_step(sums, rows, a, a_row, b, whole, depth % LANES);
}

/* `columns` is a multiple of four, or under four. Then the last stands in for the others, whose totals are
 * dropped. */
GMM_INLINE void dot_tiles(size_t rows, const gmm_problem *p, size_t row, size_t column, size_t columns,
                          size_t ahead)
{
    if (rows > DOT_ROWS)
        return;
    const size_t a_row = p->a_row, b_column = p->b_column, c_row = p->c_row, c_column = p->c_column, k = p->k;
    const bool is_plain = only_sets_c(p) && columns >= DOT_COLUMNS;
    const element *a = (const element *)p->a + row * a_row;
    const element *b[DOT_COLUMNS] = {(const element *)p->b + column * b_column};
    element *c = (element *)p->c + row * c_row + column * c_column;
    GMM_UNROLL
    for (size_t j = 1; j < DOT_COLUMNS; j++)
        b[j] = b[j - 1] + (j < columns ? b_column : 0);
    for (;; c += DOT_COLUMNS * c_column, columns -= DOT_COLUMNS) {
        row_sums sums[MOST_ROWS];
        clear_sums((tile){rows, DOT_COLUMNS, false, LANES}, sums);
        add_dots(sums, rows, a, a_row, b, k, ahead);
        quad totals[MOST_ROWS];
        GMM_UNROLL
        for (size_t i = 0; i < rows; i++)
            add_lanes(sums[i], &totals[i]);
        if (__builtin_expect(is_plain, 1)) {
            store_totals(totals, rows, c, c_row, c_column);
        } else {
            quad in_memory[MOST_ROWS];
            GMM_UNROLL
            for (size_t i = 0; i < rows; i++)
                in_memory[i] = totals[i];
            update_totals(p, in_memory, rows, gmm_min(columns, DOT_COLUMNS), c);
        }
        if (columns <= DOT_COLUMNS)
            return;
        GMM_UNROLL
        for (size_t j = 0; j < DOT_COLUMNS; j++) {
            b[j] += DOT_COLUMNS * b_column;
            GMM_OPAQUE(b[j]);
        }
    }
}

#define DEFINE_DOT_TILES(rows)                                                                         \
    static void dot_tiles_##rows(const gmm_problem *p, size_t row, size_t column, size_t columns, size_t ahead) \
    {                                                                                                  \
        dot_tiles(rows, p, row, column, columns, ahead);                                                    \
    }
#define LIST_DOT_TILES(rows) dot_tiles_##rows,
#define EACH_DOT_HEIGHT(X) X(1) X(2) X(3) X(4) X(5) X(6)

EACH_DOT_HEIGHT(DEFINE_DOT_TILES)
static __typeof__(dot_tiles_1) *const dot_tiles_of[] = {EACH_DOT_HEIGHT(LIST_DOT_TILES)};

/* Bands of as many columns as stay in L1 for the tiles below. Each of those fetches another column. */
static void dots(const gmm_problem *p, bool prefetch)
{
    enum { BAND_BYTES = 8192 };
    const size_t whole = p->n / DOT_COLUMNS * DOT_COLUMNS;
    const size_t band = p->m <= DOT_ROWS ? whole : gmm_max(BAND_BYTES / sizeof(quad) / p->k, 1) * DOT_COLUMNS;
    for (size_t j = 0, columns; j < p->n; j += columns) {
        columns = j < whole ? gmm_min(band, whole - j) : p->n - j;
        for (size_t i = 0, rows, next = DOT_COLUMNS; i < p->m; i += rows, next++) {
            rows = next_height(p->m - i, DOT_ROWS);
            const bool fetches = prefetch && next < (size_t)2 * DOT_COLUMNS;
            dot_tiles_of[rows - 1](p, i, j, columns, fetches ? next * p->b_column : 0);
        }
    }
}

#endif
