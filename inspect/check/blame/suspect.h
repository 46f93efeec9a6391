/* Picks, from what became of an element's terms, the step at which it went wrong. */
#ifndef INSPECT_CHECK_BLAME_SUSPECT_H
#define INSPECT_CHECK_BLAME_SUSPECT_H

#include "inspect/check/blame/course.h"
#include "inspect/why/fate.h"

typedef struct {
    uint64_t step; /* 0 for none */
    const char *deed;
    const hop *copy; /* that put a wrong factor where the multiply found it; else null */
} suspect;

static inline const fate *fate_at(const GArray *fates, guint i) { return &g_array_index(fates, fate, i); }
/* The earliest of that kind; null if there is none. */
const fate *first_of(const GArray *fates, fate_kind kind);

static inline void *cell_key(factor cell)
{
    return GSIZE_TO_POINTER((size_t)cell.index * MATRIX_COUNT + cell.matrix);
}

/* `loaded` has the key of each cell that the call read. There is no suspect if work was merely left undone.
 */
suspect suspect_among(const course *c, const GArray *fates, GHashTable *loaded);

#endif
