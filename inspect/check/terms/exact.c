/* Values for a staged call whose sums are exact in 24 bits, in any order. */
#include "inspect/check/terms/exact.h"

#include <math.h>
#include <string.h>

double exact_value(uint64_t seed, factor cell, unsigned limit)
{
    uint64_t x = ((seed * MATRIX_COUNT + cell.matrix) << 40) + (uint64_t)cell.index + 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    int64_t magnitude = (int64_t)((x >> 32) * limit >> 32) + 1;
    return (double)(magnitude * ((int64_t)(x >> 30 & 2) - 1));
}

/* With random signs a sum grows as the root of k. Six bits are kept for alpha and for bad luck. */
unsigned exact_limit(size_t k) { return (unsigned)CLAMP(sqrt(0x1p18 / sqrt((double)k)), 2, 127); }

static bool has_few_bits(double x) { return fabs(x) <= 4 && 4 * x == rint(4 * x); }

trial exact_trial(const trial *t)
{
    trial exact = *t;
    if (!has_few_bits(t->alpha))
        exact.alpha = 3;
    if (!has_few_bits(t->beta))
        exact.beta = -2;
    return exact;
}

double exact_difference(element_type type, double a, double b)
{
    return type == ELEMENT_I32 ? remainder(a - b, 0x1p32) : a - b;
}

factor cell_at(const stage *st, matrix_id matrix, size_t row, size_t column)
{
    strides step = st->matrices[matrix].step;
    return (factor){matrix, (ptrdiff_t)(row * step.row + column * step.column)};
}

ptrdiff_t cells_first(const stage *st, matrix_id matrix) { return -(ptrdiff_t)st->matrices[matrix].before; }

ptrdiff_t cells_end(const stage *st, matrix_id matrix)
{
    return (ptrdiff_t)(st->matrices[matrix].extent + st->matrices[matrix].after);
}

static void *cell_address(const stage *st, factor cell)
{
    return (char *)st->matrices[cell.matrix].data +
           cell.index * (ptrdiff_t)element_size(st->subject->convention.type);
}

double cell_get(const stage *st, factor cell)
{
    return element_get(st->subject->convention.type, cell_address(st, cell), 0);
}

void cell_set(const stage *st, factor cell, double value)
{
    element_set(st->subject->convention.type, cell_address(st, cell), 0, value);
}

void cells_zero(const stage *st)
{
    for (matrix_id m = 0; m < MATRIX_COUNT; m++) {
        size_t count = (size_t)(cells_end(st, m) - cells_first(st, m));
        if (count)
            memset(cell_address(st, (factor){m, cells_first(st, m)}), 0,
                   count * element_size(st->subject->convention.type));
    }
}

void cells_scatter(const stage *st, matrix_id matrix, uint64_t seed, unsigned limit)
{
    element_type type = st->subject->convention.type;
    ptrdiff_t first = cells_first(st, matrix), end = cells_end(st, matrix);
    if (first == end)
        return;
    void *cells = cell_address(st, (factor){matrix, first});
    for (ptrdiff_t i = first; i < end; i++)
        element_set(type, cells, (size_t)(i - first), exact_value(seed, (factor){matrix, i}, limit));
}

double *cells_copy(const stage *st, matrix_id matrix)
{
    size_t rows = st->matrices[matrix].rows, columns = st->matrices[matrix].columns;
    double *copy = g_new0(double, rows *columns);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            copy[i * columns + j] = cell_get(st, cell_at(st, matrix, i, j));
    return copy;
}
