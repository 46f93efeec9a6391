/* Everything that moves elements without multiplying matrices: packing, and scaling C. */
#ifndef GLASSMM_KERNELS_TEMPLATE_COPIES_H
#define GLASSMM_KERNELS_TEMPLATE_COPIES_H

/* Zipping the upper rows with the lower ones rotates the bits of each element's index by one, so log2(LANES)
 * rounds swap its row with its column. */
GMM_INLINE void transpose_square(vector *rows)
{
    GMM_UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        vector zipped[LANES];
        GMM_UNROLL
        for (size_t i = 0; i < LANES / 2; i++) {
            zipped[2 * i] = zip_low(rows[i], rows[i + LANES / 2]);
            zipped[2 * i + 1] = zip_high(rows[i], rows[i + LANES / 2]);
        }
        GMM_UNROLL
        for (size_t i = 0; i < LANES; i++)
            rows[i] = zipped[i];
    }
}

GMM_INLINE void transpose_part(element *to, size_t to_row, const element *from, size_t from_row, size_t rows,
                               size_t columns)
{
    vector square[LANES];
    GMM_UNROLL
    for (size_t i = 0; i < LANES; i++)
        square[i] = i >= rows                       ? broadcast(0)
                    : __builtin_constant_p(columns) ? load(from + i * from_row)
                                                    : load_first(from + i * from_row, columns);
    transpose_square(square);
    GMM_UNROLL
    for (size_t j = 0; j < LANES; j++)
        if (j < columns)
            store(to + j * to_row, square[j]);
}

/* Under a quarter of a square is quicker to move an element at a time. */
enum { FEW = LANES / 4 };

GMM_INLINE void gather(element *to, const element *from, size_t stride, size_t count)
{
    store(to + (count - 1) / LANES * LANES, broadcast(0));
    size_t i = 0;
    for (; i + 4 <= count; i += 4, from += 4 * stride)
        *(stored_quad *)(to + i) = (quad){from[0], from[stride], from[2 * stride], from[3 * stride]};
    for (; i < count; i++, from += stride)
        to[i] = *from;
}

/* to[j][i] = from[i][j]. Each row of `to` is filled up with zeros to a whole vector. */
GMM_NOINLINE void transpose(element *to, size_t to_row, const element *from, size_t from_row, size_t rows,
                            size_t columns)
{
    if (columns <= FEW || rows <= FEW) {
        for (size_t j = 0; j < columns; j++)
            gather(to + j * to_row, from + j, from_row, rows);
        return;
    }
    for (size_t i = 0; i < rows; i += LANES) {
        const element *strip = from + i * from_row;
        size_t j = 0;
        for (; i + LANES <= rows && j + LANES <= columns; j += LANES)
            transpose_part(to + j * to_row + i, to_row, strip + j, from_row, LANES, LANES);
        for (; j < columns; j += LANES)
            transpose_part(to + j * to_row + i, to_row, strip + j, from_row, rows - i,
                           gmm_min(columns - j, LANES));
    }
}

static void pack_a(void *rows, size_t stride, const gmm_problem *p)
{
    /* In bands, so that the rows being filled stay in the cache. */
    enum { BAND = 128 };
    for (size_t i = 0; i < p->m; i += BAND)
        transpose((element *)rows + i * stride, stride, (const element *)p->a + i, p->a_column, p->k,
                  gmm_min(p->m - i, BAND));
}

/* A few rows at a time: several streams keep more of memory's latency in flight than one. */
static void copy_panels(element *panels, const element *b, size_t b_row, size_t k, size_t n)
{
    enum { BAND = 8 };
    const size_t whole = n / TILE_COLUMNS * TILE_COLUMNS, last_width = gmm_round_up(n - whole, LANES);
    for (size_t first = 0; first < k; first += BAND) {
        const size_t end = gmm_min(first + BAND, k);
        for (size_t j = 0; j < whole; j += TILE_COLUMNS) {
            for (size_t i = first; i < end; i++) {
                GMM_UNROLL
                for (size_t v = 0; v < TILE_COLUMNS; v += LANES)
                    store(panels + j * k + i * TILE_COLUMNS + v, load(b + i * b_row + j + v));
            }
        }
        for (size_t j = whole; j < n; j += LANES)
            for (size_t i = first; i < end; i++)
                store(panels + whole * k + i * last_width + j - whole,
                      load_first(b + i * b_row + j, gmm_min(n - j, LANES)));
    }
}

static void pack_b(void *panels, const gmm_problem *p)
{
    if (p->b_column == 1) {
        copy_panels(panels, p->b, p->b_row, p->k, p->n);
        return;
    }
    for (size_t j = 0; j < p->n; j += TILE_COLUMNS) {
        size_t columns = gmm_min(p->n - j, TILE_COLUMNS);
        transpose((element *)panels + j * p->k, gmm_round_up(columns, LANES),
                  (const element *)p->b + j * p->b_column, p->b_column, columns, p->k);
    }
}

static void scale(const gmm_problem *p)
{
    const scalar beta = p->beta.MEMBER;
    for (size_t i = 0; i < p->m; i++) {
        element *c = (element *)p->c + i * p->c_row;
        for (size_t j = 0; j < p->n; j += LANES) {
            size_t count = gmm_min(p->n - j, LANES);
            store_first(c + j, beta != 0 ? load_first(c + j, count) * broadcast(beta) : broadcast(0), count);
        }
    }
}

/* Two rounds of zips turn four rows into the quads that lie side by side in C. */
GMM_INLINE void merge_four_rows(const element *sums, size_t stride, size_t columns, scalar alpha, scalar beta,
                                element *c, size_t c_column)
{
    vector rows[4];
    GMM_UNROLL
    for (size_t i = 0; i < 4; i++)
        rows[i] = broadcast(alpha) * load_first(sums + i * stride, columns);
    const vector even[2] = {zip_low(rows[0], rows[2]), zip_high(rows[0], rows[2])};
    const vector odd[2] = {zip_low(rows[1], rows[3]), zip_high(rows[1], rows[3])};
    const union {
        vector vectors[4];
        quad quads[LANES];
    } turned = {{zip_low(even[0], odd[0]), zip_high(even[0], odd[0]), zip_low(even[1], odd[1]),
                 zip_high(even[1], odd[1])}};
    GMM_UNROLL
    for (size_t j = 0; j < LANES; j++, c += c_column)
        if (j < columns)
            *(stored_quad *)c = beta != 0 ? turned.quads[j] + beta * *(stored_quad *)c : turned.quads[j];
}

GMM_NOINLINE void merge_any_four_rows(const element *sums, size_t stride, size_t columns, scalar alpha,
                                      scalar beta, element *c, size_t c_column)
{
    merge_four_rows(sums, stride, columns, alpha, beta, c, c_column);
}

GMM_INLINE void merge_row(const element *sums, size_t columns, scalar alpha, scalar beta, element *c,
                          size_t c_column)
{
    if (beta == 0 && columns == LANES) {
        const vector row = broadcast(alpha) * load(sums);
        GMM_UNROLL
        for (size_t j = 0; j < LANES; j++, c += c_column)
            *c = row[j];
        return;
    }
    for (size_t j = 0; j < columns; j++, c += c_column)
        *c = beta != 0 ? alpha * sums[j] + beta * *c : alpha * sums[j];
}

/* A vector's worth of columns at a time, so that C is written in whole cache lines. */
static void merge(const gmm_problem *p, const void *sums, size_t stride)
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    const size_t m = p->m, n = p->n, c_column = p->c_column;
    for (size_t j = 0; j < n; j += LANES) {
        const size_t columns = gmm_min(n - j, LANES);
        const element *from = (const element *)sums + j;
        element *c = (element *)p->c + j * c_column;
        size_t i = 0;
        for (; beta == 0 && columns == LANES && i + 4 <= m; i += 4)
            merge_four_rows(from + i * stride, stride, LANES, alpha, 0, c + i, c_column);
        for (; i + 4 <= m; i += 4)
            merge_any_four_rows(from + i * stride, stride, columns, alpha, beta, c + i, c_column);
        for (; i < m; i++)
            merge_row(from + i * stride, columns, alpha, beta, c + i, c_column);
    }
}

#endif
