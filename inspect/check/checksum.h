/* Finds the parts of a large product that may be wrong, at a small share of the cost of recomputing it. */
#ifndef INSPECT_CHECK_CHECKSUM_H
#define INSPECT_CHECK_CHECKSUM_H

#include "inspect/base/product.h"

/* Gets C[row][first_column .. end_column - 1], whose checksum is off. Returns false to end the search. */
typedef bool doubt_handler(void *context, size_t row, size_t first_column, size_t end_column);

/* False, with nothing looked at, if there is no memory for the checksums. Alpha must not be 0. */
bool checksum_screen(const product *p, const void *c_before, doubt_handler *on_doubt, void *context);

#endif
