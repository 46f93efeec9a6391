/* Learns the order in which a kernel goes through C, by watching it just after it has written C[0][0]. */
#ifndef INSPECT_WHY_PACE_H
#define INSPECT_WHY_PACE_H

#include "inspect/record/record.h"

typedef struct {
    unsigned clearings; /* the writes that an element gets in earlier passes, which only zero or scale C */
    size_t tile[2];     /* the rows and columns that are stored together */
    size_t axis;        /* in which the next tile lies: 0 below, 1 to the right */
    uint64_t steps;     /* from one tile to the next, at most */
} pace;

/* What cannot be seen is taken to be as in a plain loop. Fails only if nothing can be recorded. */
bool pace_measure(subject *s, const trial *t, gint64 deadline, pace *out, GError **error);

/* A line of C: through `cell`, a row and column, along the axis. */
typedef struct {
    size_t cell[2], axis;
    bool found;
} frontier;

/* Runs to the write that `to` names, and moves each line's cell to its last that has been computed by then.
 */
bool pace_find_frontiers(subject *s, const trial *t, const record_options *to, frontier *lines, size_t count,
                         GError **error);

#endif
