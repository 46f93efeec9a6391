/* Finds where an unset value comes from. Oclgrind says only where it ends up. */
#ifndef INSPECT_CHECK_GRIND_ORIGIN_H
#define INSPECT_CHECK_GRIND_ORIGIN_H

#include "inspect/check/finding.h"

/* Moves a finding about an unset value to the variable that lacks one, if a simulation can show which. */
void trace_unset_origin(const subject *s, finding *f);

#endif
