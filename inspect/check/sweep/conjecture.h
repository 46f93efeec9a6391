/* Finds when a faulty kernel is right, by fitting a rule and trying to refute it. */
#ifndef INSPECT_CHECK_SWEEP_CONJECTURE_H
#define INSPECT_CHECK_SWEEP_CONJECTURE_H

#include "inspect/check/sweep/rule.h"
#include "inspect/check/sweep/survey.h"

/* Empty unless a rule admits no recorded failure, and each alternative held on fresh cases. */
rule conjecture_rule(survey *sv, const GArray *causes);

#endif
