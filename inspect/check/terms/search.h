/* The search for the terms of one element. Each call measures the residual: the element less the known terms.
 */
#ifndef INSPECT_CHECK_TERMS_SEARCH_H
#define INSPECT_CHECK_TERMS_SEARCH_H

#include "inspect/check/terms/exact.h"

typedef struct {
    element_terms *found;
    unsigned limit;
    uint64_t seed;
    gint64 deadline;
    bool stopped; /* out of calls or time, or the result is no polynomial: every residual is then 0 */
    bool lost_call;
    GError *error;
} search;

/* Calls the kernel on what is staged. The terms of `guess`, which may be null, count as known. */
double search_residual(search *s, const GArray *guess);

/* Finds the terms anchor * cell, or the bare cells if `anchor` is null, among the cells of near.matrix below
 * `end`. It is most exact around `near`. */
void search_partners(search *s, const factor *anchor, factor near, ptrdiff_t end);

/* Evenly spaced cells of one matrix. */
typedef struct {
    factor start;
    ptrdiff_t step, count;
} cell_line;

/* Finds every product of a cell of the line with a cell of `partner`. `opening`, which may be null, is tried
 * first, and has the line's cells as first factors. If the line is the whole of `partner`, bare cells are
 * found too. */
void search_line(search *s, cell_line line, matrix_id partner, const GArray *opening);

/* An array of term: the products by k, then C's old value if it belongs. */
GArray *terms_expected(const element_terms *e);
/* Orders terms by their factors, and is 0 if they differ at most in the coefficient. */
int term_order(const void *a, const void *b);

#endif
