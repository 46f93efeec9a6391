/* Finds the plainest, widest rule that admits no failure. Pure. */
#ifndef INSPECT_CHECK_SWEEP_FIT_H
#define INSPECT_CHECK_SWEEP_FIT_H

#include "inspect/check/sweep/rule.h"

/* `vocabulary` is of clause, the others are of quantities. The rule is empty if none fits. */
rule rule_fit(const GArray *vocabulary, const GArray *passing, const GArray *failing);

#endif
