/* Splits a triangle into rectangles for gemm, halving until only small diagonal blocks are left:
 *
 *     d . . .
 *     1 d . .      2: one large product, half of all the work
 *     2 2 d .      1: products of half that width
 *     2 2 1 d      d: computed in full in a tile on the stack, of which one triangle is kept */
#include "gemm/syrk.h"

#include <string.h>

enum { TILE = 32 };

typedef struct span {
    size_t first, count;
} span;

static span clipped(size_t first, size_t count, size_t end)
{
    return (span){first, count < end - first ? count : end - first};
}

static char *c_at(const gmm_syrk_problem *p, size_t row, size_t column)
{
    return (char *)p->c + (row + column * p->ldc) * p->type;
}

static glass_status update_block(const gmm_syrk_problem *p, span rows, span columns, void *block, size_t ld)
{
    size_t row_step = p->transpose ? p->lda : 1;
    return gmm_real_gemm(p->type, p->transpose, !p->transpose, rows.count, columns.count, p->k, p->alpha,
                         gmm_real_at(p->type, p->a, rows.first * row_step), p->lda,
                         gmm_real_at(p->type, p->a, columns.first * row_step), p->lda, p->beta, block, ld);
}

static void copy_triangle(const gmm_syrk_problem *p, span block, char *tile, bool into_tile)
{
    for (size_t column = 0; column < block.count; column++) {
        span rows = p->upper ? (span){0, column + 1} : (span){column, block.count - column};
        char *in_tile = tile + (rows.first + column * block.count) * p->type;
        char *in_c = c_at(p, block.first + rows.first, block.first + column);
        memcpy(into_tile ? in_tile : in_c, into_tile ? in_c : in_tile, rows.count * p->type);
    }
}

static glass_status update_diagonal(const gmm_syrk_problem *p, span block)
{
    _Alignas(64) char tile[sizeof(double) * TILE * TILE];
    if (p->beta != 0) {
        /* gemm scales the unused triangle too, where stale bits could raise floating-point exceptions. */
        memset(tile, 0, block.count * block.count * p->type);
        copy_triangle(p, block, tile, true);
    }
    glass_status status = update_block(p, block, block, tile, block.count);
    if (status == GLASS_OK)
        copy_triangle(p, block, tile, false);
    return status;
}

static glass_status update_rectangle(const gmm_syrk_problem *p, span earlier, span later)
{
    span rows = p->upper ? earlier : later;
    span columns = p->upper ? later : earlier;
    return update_block(p, rows, columns, c_at(p, rows.first, columns.first), p->ldc);
}

glass_status gmm_syrk(const gmm_syrk_problem *p)
{
    glass_status status = p->c || p->n == 0 ? GLASS_OK : GLASS_NULL_POINTER;
    for (size_t first = 0; first < p->n && status == GLASS_OK; first += TILE)
        status = update_diagonal(p, clipped(first, TILE, p->n));
    for (size_t width = TILE; width < p->n; width *= 2)
        for (size_t first = 0; first + width < p->n && status == GLASS_OK; first += 2 * width)
            status = update_rectangle(p, (span){first, width}, clipped(first + width, width, p->n));
    return status;
}
