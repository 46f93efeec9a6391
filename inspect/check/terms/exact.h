/* Values for a staged call whose sums are exact in 24 bits, in any order. */
#ifndef INSPECT_CHECK_TERMS_EXACT_H
#define INSPECT_CHECK_TERMS_EXACT_H

#include "inspect/check/terms.h"

/* A whole number from -limit to limit and never 0, which depends only on the arguments. */
double exact_value(uint64_t seed, factor cell, unsigned limit);
/* The widest limit that suits sums of k products. */
unsigned exact_limit(size_t k);
/* The trial with alpha and beta replaced where they would round. */
trial exact_trial(const trial *t);
/* a - b, which wraps for i32. */
double exact_difference(element_type type, double a, double b);

factor cell_at(const stage *st, matrix_id matrix, size_t row, size_t column);
/* The mapped cells of a matrix are those from the first up to the end. */
ptrdiff_t cells_first(const stage *st, matrix_id matrix);
ptrdiff_t cells_end(const stage *st, matrix_id matrix);
double cell_get(const stage *st, factor cell);
void cell_set(const stage *st, factor cell, double value);
/* The elements, by rows. */
double *cells_copy(const stage *st, matrix_id matrix);
void cells_zero(const stage *st);
void cells_scatter(const stage *st, matrix_id matrix, uint64_t seed, unsigned limit);

#endif
