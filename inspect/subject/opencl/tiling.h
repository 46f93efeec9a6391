/* How groups of one local size share out C. In terms of its contiguous lines, so the layout is left open. */
#ifndef INSPECT_SUBJECT_OPENCL_TILING_H
#define INSPECT_SUBJECT_OPENCL_TILING_H

#include "inspect/subject/opencl/probe.h"

/* Where the next group of a dimension writes. */
typedef enum {
    STEP_NOWHERE, /* one group covers this dimension */
    STEP_ALONG,   /* further along the same lines */
    STEP_ACROSS,  /* on the next lines */
    STEP_FLAT     /* one index counts all tiles */
} group_step;

typedef struct {
    size_t local[MOST_DIMENSIONS];
    bool returned;
    bool is_solid; /* each group fills a rectangle, and its neighbours' adjoin it; the rest holds only then */
    bool is_whole; /* and every element got all its terms */
    group_step steps[MOST_DIMENSIONS];
    size_t width, height; /* of a group's rectangle: along and across the lines */
    size_t line;          /* the length of C's lines */
} tiling;

static inline size_t tiling_items(const tiling *t) { return t->local[0] * t->local[1] * t->local[2]; }

/* Fills in a tiling that has its local size. With `needs_whole`, gives up as soon as terms are lacking. */
bool tiling_measure(prober *p, tiling *t, bool needs_whole, GError **error);
/* Likewise for a kernel that takes sizes from its launch, and so needs all its groups: one item an element.
 */
bool tiling_measure_grid(prober *p, tiling *t, GError **error);
/* Whether a group writes its whole rectangle even where C is smaller. */
bool tiling_ignores_edges(prober *p, const tiling *t, bool *out, GError **error);

#endif
