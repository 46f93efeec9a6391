/* The sets of indexes that a faulty loop tends to single out, at any size: "the last K % 16". */
#ifndef INSPECT_CHECK_DIAGNOSE_SPAN_H
#define INSPECT_CHECK_DIAGNOSE_SPAN_H

#include "inspect/check/diagnose/evidence.h"

typedef enum { AXIS_M, AXIS_N, AXIS_K } axis;

typedef enum {
    SPAN_ALL,
    SPAN_TAIL, /* what whole blocks leave over */
    SPAN_LAST,
    SPAN_FIRST,
    SPAN_BEYOND_FIRST,
    SPAN_BEFORE_LAST_BLOCK,
    SPAN_BODY, /* the whole blocks */
    SPAN_LAST_BLOCK,
    SPAN_BLOCK_STARTS, /* but the first */
    SPAN_TAIL_START,
    SPAN_TAIL_REST,
    SPAN_OVERLAP,    /* what a last block that is moved back shares with the one before */
    SPAN_IDLE_LANES, /* of the body, in the lanes that the tail leaves off */
    SPAN_LANES,      /* index % block from `low` to `high` */
    SPAN_BODY_LANES
} span_form;

typedef struct {
    axis axis;
    span_form form;
    size_t block, low, high;
    bool in_vectors; /* `block` counts vectors */
} span;

size_t axis_size(shape size, axis a);
bool span_has(const span *s, const observation *o, size_t index);
/* Sets *s to the simplest span along s->axis that `accept` takes. `theory` is passed on, and may hold *s. */
bool span_search(const evidence *ev, span *s, bool (*accept)(const evidence *, const void *),
                 const void *theory);

/* "the last K % 16 terms", "the last column" */
char *span_phrase(const span *s);
/* "is" or "are" */
const char *span_verb(const span *s);
/* Raises `least` to where the span can be told from the whole. */
void span_show(const span *s, const observation *o, shape *least);

#endif
