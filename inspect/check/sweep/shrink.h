/* Makes a failing experiment as small and plain as it can be while it still fails. */
#ifndef INSPECT_CHECK_SWEEP_SHRINK_H
#define INSPECT_CHECK_SWEEP_SHRINK_H

#include "inspect/check/sweep/survey.h"

typedef bool failure_test(survey *sv, const experiment *e, const void *context);

/* No size is taken below `floor`. */
experiment shrink(survey *sv, const experiment *failing, size_t floor, failure_test *fails,
                  const void *context);

#endif
