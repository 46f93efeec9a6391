/* Keeps steps until the run is over, since only then is it known which of them fed an element of C. */
#ifndef INSPECT_REPORT_TRACE_FEEDERS_H
#define INSPECT_REPORT_TRACE_FEEDERS_H

#include "inspect/label/labeller.h"

/* A copy in one block, for g_free(), with run 0's values and no event->state. The labeller must keep history.
 * Null if the step made nothing that could feed an element. */
labelled_step *step_keep(const labelled_step *step);

/* The last sum of that element's own terms that the step wrote, or null. */
const holding *step_own_sum(const labelled_step *step, size_t row, size_t column);

/* The set of a holding and all that it was made from; empty for null. */
GHashTable *feeders_of(const holding *result);

#endif
