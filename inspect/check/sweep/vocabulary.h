/* The clauses that a rule about a kernel may use. */
#ifndef INSPECT_CHECK_SWEEP_VOCABULARY_H
#define INSPECT_CHECK_SWEEP_VOCABULARY_H

#include "inspect/check/sweep/rule.h"

/* Of clause. Where two fit the evidence equally, the earlier is the likelier, or the easier to refute.
 * `causes` lend their sizes as thresholds, and their alignments. */
GArray *vocabulary_of(const subject *s, const GArray *causes);

/* From 0 to 1: how much of its worth a rule keeps for having this clause. */
double clause_plainness(const clause *c);

#endif
