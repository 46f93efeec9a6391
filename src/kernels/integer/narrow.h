/* int32 whose values fit 16 or 8 bits, on dot products that do two or four terms in a lane at once.
 *
 * The order of an integer sum is free, so a word takes its parts from the four quarters w, x, y, z of k, and
 * no value leaves its lane. One pass writes both forms, and finds which of them is exact:
 *
 *     halves  (w y) ... (x z) ...        two quarters long
 *     bytes   (w x y z) ...              one quarter long */
#ifndef GLASSMM_KERNELS_INTEGER_NARROW_H
#define GLASSMM_KERNELS_INTEGER_NARROW_H

/* In quarters: where the bytes start, and the length of both forms. */
enum { BYTES_AT = 2, BOTH_FORMS = 3 };

/* One factor of a product of bytes must be unsigned, so A's are moved up by 128. */
static const scalar a_byte_bias = 0x80808080;

/* The narrowest signed type that holds every value. */
typedef enum value_range { FITS_BYTE, FITS_HALF, FITS_WORD } value_range;
typedef enum step_kind { PAIRS, VNNI_PAIRS, VNNI_QUADS } step_kind;

typedef struct narrow_panel {
    value_range range;
    vector first_sums[TILE_VECTORS]; /* for bytes: what cancels A's bias */
    scalar words[GMM_INTEGER_DEPTH / 4 * BOTH_FORMS * PANEL_COLUMNS];
} narrow_panel;

/* A tile's rows of A, and a block of B. */
typedef struct narrow_block {
    const element *ahead[ROWS_AHEAD];
    size_t rows, quarter;
    _Alignas(vector) scalar strip[TILE_ROWS][GMM_INTEGER_DEPTH / 4 * BOTH_FORMS];
    narrow_panel panels[GMM_INTEGER_WIDTH / PANEL_COLUMNS];
} narrow_block;
_Static_assert(sizeof(narrow_block) <= GMM_INTEGER_SCRATCH, "the planner leaves room");

/* Gathers in `seen` the bits of each value, or of its complement if it is negative. */
GMM_INLINE void narrow_vectors(element *to, size_t quarter, const vector *x, size_t lanes, scalar byte_bias,
                               vector *seen)
{
    const vector first = (x[0] & 0xffff) | x[2] << 16, second = (x[1] & 0xffff) | x[3] << 16;
    const vector words[BOTH_FORMS] = {first, second,
                                      ((first & 0x00ff00ff) | (second << 8 & 0xff00ff00)) ^ byte_bias};
    GMM_UNROLL
    for (size_t part = 0; part < 4; part++)
        *seen |= x[part] ^ (vector)((signed_vector)x[part] >> 31);
    GMM_UNROLL
    for (size_t i = 0; i < BOTH_FORMS; i++)
        store_some(to + i * quarter, words[i], lanes);
}

GMM_INLINE value_range narrow_run(element *to, size_t quarter, const element *from, size_t count,
                                  scalar byte_bias)
{
    vector x[4], seen = broadcast(0);
    size_t i = 0;
    for (; i + LANES <= quarter; i += LANES) {
        load_quarters(x, from, count, quarter, i);
        narrow_vectors(to + i, quarter, x, LANES, byte_bias, &seen);
    }
    if (i < quarter) {
        load_quarters(x, from, count, quarter, i);
        narrow_vectors(to + i, quarter, x, quarter - i, byte_bias, &seen);
    }
    return any_bit(seen >> 15) ? FITS_WORD : any_bit(seen >> 7) ? FITS_HALF : FITS_BYTE;
}

GMM_INLINE void narrow_b(narrow_panel *panel, const element *from, size_t k, size_t vectors, bool has_quads)
{
    const size_t width = vectors * LANES, quarter = gmm_divide_up(k, 4) * width;
    panel->range = narrow_run(panel->words, quarter, from, k * width, 0);
    for (size_t v = 0; v < vectors && has_quads && panel->range == FITS_BYTE; v++) {
        vector excess = broadcast(0);
        for (size_t i = v * LANES; i < quarter; i += width)
            excess = add_quads(broadcast(a_byte_bias), load(panel->words + BYTES_AT * quarter + i), excess);
        panel->first_sums[v] = -excess;
    }
}

/* Rows past the last repeat it. Their sums are dropped. */
GMM_NOINLINE value_range narrow_a(narrow_block *block, const element *a, size_t a_row, size_t k)
{
    value_range widest = FITS_BYTE;
    for (size_t i = 0; i < TILE_ROWS; i++) {
        const element *row = a + gmm_min(i, block->rows - 1) * a_row;
        const value_range range = narrow_run(block->strip[i], block->quarter, row, k, a_byte_bias);
        widest = range > widest ? range : widest;
    }
    return widest;
}

GMM_INLINE void narrow_tile(size_t vectors, step_kind kind, const gmm_problem *p, const narrow_block *block,
                            const narrow_panel *panel, element *c, size_t last)
{
    if (vectors > TILE_VECTORS)
        return;
    const bool in_bytes = kind == VNNI_QUADS;
    const size_t terms = in_bytes ? 4 : 2, steps = block->quarter * 4 / terms, rows = block->rows;
    const size_t first = in_bytes ? BYTES_AT * block->quarter : 0, c_row = p->c_row;
    const scalar *b = panel->words + first * vectors * LANES;
    tile_sums sums;
    EACH_SUM(i, v, vectors)
    {
        if (i < rows)
            __builtin_prefetch(c + i * c_row + v * LANES + LANES - 1, 0, 2);
        sums[i][v] = in_bytes ? panel->first_sums[v] : broadcast(0);
    }
    size_t step = 0;
    do {
        fetch_ahead(block->ahead, step * terms);
        EACH_SUM(i, v, vectors)
        {
            const vector x = broadcast(block->strip[i][first + step]), y = load(b + v * LANES);
            sums[i][v] =
                in_bytes ? add_quads(x, y, sums[i][v]) : add_pairs(x, y, sums[i][v], kind == VNNI_PAIRS);
        }
        b += vectors * LANES;
    } while (++step < steps);
    const scalar alpha = p->alpha.i32, beta = p->beta.i32;
    EACH_SUM(i, v, vectors)
    {
        if (i < rows)
            update_c(c + i * c_row + v * LANES, sums[i][v], alpha, beta, v + 1 < vectors ? LANES : last);
    }
}

typedef void narrow_tile_function(const gmm_problem *p, const narrow_block *block, const narrow_panel *panel,
                                  element *c, size_t last);

#define DEFINE_NARROW_TILE(name, vectors, kind)                                                              \
    static void name##_##vectors(const gmm_problem *p, const narrow_block *block, const narrow_panel *panel, \
                                 element *c, size_t last)                                                    \
    {                                                                                                        \
        narrow_tile(vectors, kind, p, block, panel, c, last);                                                \
    }
#define DEFINE_NARROW_TILES(name, kind) \
    DEFINE_NARROW_TILE(name, 1, kind)   \
    DEFINE_NARROW_TILE(name, 2, kind)   \
    DEFINE_NARROW_TILE(name, 3, kind)   \
    DEFINE_NARROW_TILE(name, 4, kind)   \
    static narrow_tile_function *const name##s[] = {name##_1, name##_2, name##_3, name##_4};

/* False, with C untouched, if B or the first rows of A need 32 bits. Without VNNI there are no `byte_tiles`.
 */
GMM_INLINE bool multiply_narrow(const gmm_problem *p, narrow_block *block,
                                narrow_tile_function *const *half_tiles,
                                narrow_tile_function *const *byte_tiles)
{
    for (size_t j = 0; j < p->n; j += PANEL_COLUMNS) {
        narrow_panel *panel = &block->panels[j / PANEL_COLUMNS];
        narrow_b(panel, (const element *)p->b + j * p->b_column, p->k,
                 gmm_divide_up(gmm_min(p->n - j, PANEL_COLUMNS), LANES), byte_tiles);
        if (panel->range == FITS_WORD)
            return false;
    }
    const element *a = p->a;
    block->quarter = gmm_divide_up(p->k, 4);
    for (size_t i = 0; i < p->m; i += TILE_ROWS) {
        block->rows = gmm_min(p->m - i, TILE_ROWS);
        const value_range range = narrow_a(block, a + i * p->a_row, p->a_row, p->k);
        if (range == FITS_WORD) {
            if (i == 0)
                return false;
            multiply_rows_plainly(p, i, block->rows);
            continue;
        }
        const size_t last_ahead = gmm_min(i + 2 * (size_t)TILE_ROWS, p->m) - 1;
        for (size_t j = 0, next = i + TILE_ROWS; j < p->n; j += PANEL_COLUMNS) {
            for (size_t r = 0; r < ROWS_AHEAD; r++)
                block->ahead[r] = a + gmm_min(next++, last_ahead) * p->a_row;
            const narrow_panel *panel = &block->panels[j / PANEL_COLUMNS];
            const bool in_bytes = byte_tiles && range == FITS_BYTE && panel->range == FITS_BYTE;
            const size_t last_column = gmm_min(p->n - j, PANEL_COLUMNS) - 1;
            (in_bytes ? byte_tiles : half_tiles)[last_column / LANES](
                p, block, panel, (element *)p->c + i * p->c_row + j, last_column % LANES + 1);
        }
    }
    return true;
}

#endif
