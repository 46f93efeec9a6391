/* Arithmetic on a lane's value and its meaning at once. */
#ifndef INSPECT_LABEL_FOLLOW_QUANTITY_H
#define INSPECT_LABEL_FOLLOW_QUANTITY_H

#include "inspect/label/follow/tracker.h"

typedef struct {
    const meaning *meaning;
    fingerprint value;
    bool is_unseen; /* an excerpt does not have its value */
} quantity;

/* One result lane being worked out. */
typedef struct {
    tracker *tracker;
    element_type type;
    bool has_data;    /* some input depends on the matrices */
    bool values_only; /* a trial, which makes no meanings */
    unsigned count;
    const holding *inputs[MAX_LANES / NARROW + 1];
} working;

/* Zero if the lane is switched off or does not exist. */
quantity quantity_read(working *w, const port *source, unsigned position);
quantity quantity_negated(working *w, quantity x, bool negates);
quantity quantity_sum(working *w, quantity x, quantity y);
/* x * y + z, rounded once. */
quantity quantity_multiply_add(working *w, quantity x, quantity y, quantity z);

#endif
