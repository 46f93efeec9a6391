/* The outer-product kernel of SME and SME2, for any streaming vector length. */
#include "kernels/sme/digits.h"
#include "kernels/sme/loop.h"
#include "kernels/sme/mode.h"
#include "kernels/sme/panels.h"
#include "platform/platform.h"

/* Columns of C whose operands are ready. */
typedef struct strip {
    const gmm_problem *problem;
    const scalar *a, *b;
    scalar *c;
    size_t width, pass_size; /* the elements from one pass's copy of A to the next */
    bool packed;
} strip;

GMM_INLINE pair read_sums(size_t row) STREAMING { return svcreate2(read_row(row), read_row(row + 1)); }

/* Stores the first `rows` x `width` sums of a tile and the next, side by side. */
GMM_INLINE void store_tiles(const gmm_problem *p, size_t tile, scalar *c, size_t rows, size_t width) STREAMING
{
    const scalar alpha = p->alpha.MEMBER, beta = p->beta.MEMBER;
    const size_t c_row = p->c_row, end = tile + rows * sizeof(scalar);
    const svbool_t all = svptrue_b8();
    if (alpha == 1 && beta == 0) {
        for (size_t row = tile; row < end; row += sizeof(scalar), c += c_row)
            store_pair(c, read_sums(row), width);
        return;
    }
    for (size_t row = tile; row < end; row += sizeof(scalar), c += c_row) {
        const pair sums = read_sums(row);
        vector left = svmul_x(all, svget2(sums, 0), alpha), right = svmul_x(all, svget2(sums, 1), alpha);
        if (beta != 0) {
            const pair old = load_pair(c, width);
            left = svmla_x(all, left, svget2(old, 0), beta);
            right = svmla_x(all, right, svget2(old, 1), beta);
        }
        store_pair(c, svcreate2(left, right), width);
    }
}

/* Computes `rows` x `columns` tiles, from the tile in row `i` and column `j` of the strip on. */
GMM_INLINE void run_grid(const strip *s, size_t i, size_t j, size_t rows, size_t columns) STREAMING
{
    const gmm_problem *p = s->problem;
    const size_t size = panel_size(p->k), width = smaller(s->width - j * LANES, columns * LANES);
    operands x = {s->a + i * size, s->b + j * (s->packed ? size : LANES), p->k, size, p->b_row, width};
    svzero_za();
    for (size_t pass = 0; pass < PASSES; pass++, x.a += s->pass_size) {
        if (pass)
            shift_sums();
        loops[rows - 1][columns - 1][s->packed](&x);
    }
    for (size_t down = 0; down < rows; down++) {
        const size_t top = (i + down) * LANES;
        for (size_t across = 0; across < columns; across += 2)
            store_tiles(p, down * columns + across, s->c + top * p->c_row + (j + across) * LANES,
                        smaller(p->m - top, LANES), width - across * LANES);
    }
}

/* An odd last column or row of tiles is taken four at a time, so that ZA stays as busy:
 *
 *     a a b b e
 *     a a b b e
 *     c c d d e
 *     c c d d e
 *     f f f f g */
GMM_INLINE void run_strip(const strip *s) STREAMING
{
    const size_t rows = vectors_for(s->problem->m), columns = vectors_for(s->width);
    const size_t even_rows = rows - rows % 2;
    for (size_t i = 0; i < even_rows; i += 2)
        for (size_t j = 0; j + 1 < columns; j += 2)
            run_grid(s, i, j, 2, 2);
    for (size_t i = 0; columns % 2 && i < even_rows; i += 4)
        run_grid(s, i, columns - 1, smaller(even_rows - i, 4), 1);
    for (size_t j = 0; rows % 2 && j < columns; j += 4)
        run_grid(s, even_rows, j, 1, smaller(columns - j, 4));
}

static void multiply_streaming(const gmm_outer_block *block) STREAMING
{
    const gmm_problem *p = block->problem;
    const size_t pass_size = vectors_for(p->m) * panel_size(p->k);
    pack(block->a_panels, p->a, p->m, p->k, p->a_row, p->a_column);
    spread_digits(block->a_panels, pass_size);
    for (size_t j = 0; j < p->n; j += block->strip_width) {
        const size_t width = smaller(p->n - j, block->strip_width);
        const scalar *b = (const scalar *)p->b + j * p->b_column;
        if (block->b_panels) {
            pack(block->b_panels, b, width, p->k, p->b_column, p->b_row);
            b = block->b_panels;
        }
        const strip s = {p,         block->a_panels,        b, (scalar *)p->c + j, width,
                         pass_size, block->b_panels != NULL};
        run_strip(&s);
    }
}

static void multiply(const gmm_outer_block *block) { call_streaming(multiply_streaming, block); }

const gmm_outer_kernel GMM_KERNEL = {
    .needs = sizeof(scalar) == sizeof(double) ? GMM_CPU_SME_F64 : 0, .passes = PASSES, .multiply = multiply};
