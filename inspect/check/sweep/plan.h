/* The cases that every check tries. Pure: the same convention always gives the same plan. */
#ifndef INSPECT_CHECK_SWEEP_PLAN_H
#define INSPECT_CHECK_SWEEP_PLAN_H

#include "inspect/check/sweep/survey.h"

typedef struct {
    trial trial;
    thoroughness calls;
    bool is_required; /* the first of a shape that the user gave, or of a length: tried however slow it is */
} planned_case;

/* Of planned_case, the cheap ones first. */
GArray *plan_cases(const subject *s);

#endif
