/* Values that serve as fingerprints. */
#ifndef INSPECT_RECORD_FILL_H
#define INSPECT_RECORD_FILL_H

#include "inspect/base/element.h"

#include <stdint.h>

/* Gives the cells numbered `first` to `first + count - 1` their values in one run: finite, of like magnitude,
 * and with a full mantissa. No two cells are alike in both of two successive runs. */
void fill_cells(element_type type, void *cells, size_t count, uint64_t first, unsigned run);

#endif
