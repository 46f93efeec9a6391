/* Fits integers and addresses to the loops' indexes and the matrices' strides. */
#ifndef INSPECT_EXPLAIN_OBSERVE_FIT_H
#define INSPECT_EXPLAIN_OBSERVE_FIT_H

#include "inspect/explain/observe/run.h"

typedef struct {
    content content; /* an index, offset or address; else CONTENT_OTHER or CONTENT_ZERO */
    matrix_id matrix;
    axis along;
    int64_t unit; /* of an offset or address: what it counts for one element */
    bool is_constant;
    series first;   /* with the most lanes that it ever had */
    char text[128]; /* empty if nothing is true of every pass */
} fit;

fit fit_track(const run *r, int entry, unsigned track);

#endif
