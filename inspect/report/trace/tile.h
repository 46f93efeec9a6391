/* Shows what happens in ZA, a tile at a time. */
#ifndef INSPECT_REPORT_TRACE_TILE_H
#define INSPECT_REPORT_TRACE_TILE_H

#include "inspect/report/trace/page.h"

enum { MOST_TILES = 16 };

/* For each tile of the elements' size, the slices written since it was last drawn or read. */
typedef struct {
    unsigned written[MOST_TILES];
} tile_news;

/* Shows the slices that were written with the first: those of one tile, or of ZA as an array. Returns how
 * many operands they are. */
size_t tile_put(page *p, const labelled_step *step, const labelled_operand *first);

/* Is to see every step before it is shown. Draws each tile that the step is the first to read out. */
void tile_put_finished(page *p, const labelled_step *step, tile_news *news);

#endif
