/* Writes a run of like terms as one. */
#ifndef INSPECT_REPORT_FOLD_H
#define INSPECT_REPORT_FOLD_H

#include "inspect/check/terms.h"

/* Orders an array of `term` so that each run lies together. */
void fold_sort(const stage *st, GArray *terms);
/* How many of the `count` terms, from the first, share a coefficient and step evenly through their matrices.
 */
size_t fold_length(const stage *st, const term *terms, size_t count);
/* "A[1][0..3]*B[0..12:4][2]": the ranges step together. */
char *fold_label(const stage *st, const term *run, size_t length);

#endif
