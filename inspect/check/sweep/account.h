/* Turns a cause into a finding. */
#ifndef INSPECT_CHECK_SWEEP_ACCOUNT_H
#define INSPECT_CHECK_SWEEP_ACCOUNT_H

#include "inspect/check/sweep/cause.h"

/* `others` is of experiment: further calls with the cause's symptom, the smallest first. Null after an error.
 */
finding *account_for(survey *sv, const cause *c, const GArray *others);

#endif
