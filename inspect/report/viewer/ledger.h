/* Remembers every write of a run, so that a holding can be named by its step, write and lane. */
#ifndef INSPECT_REPORT_VIEWER_LEDGER_H
#define INSPECT_REPORT_VIEWER_LEDGER_H

#include "inspect/report/trace/lanes.h"

typedef struct {
    GArray *writes;
    GArray *firsts; /* of size_t: each step's first write */
    GString *values;
} ledger;

typedef struct {
    uint64_t step;
    unsigned write, lane;
} lane_place;

ledger ledger_new(void);
void ledger_clear(ledger *l);
void ledger_begin_step(ledger *l);
/* Returns whether the page can work the write's values out from their sources, so that they need no room. */
bool ledger_add(ledger *l, const labelled_operand *o, bool is_float);
/* False for what was there on entry. */
bool ledger_find(const ledger *l, const holding *h, lane_place *out);

#endif
