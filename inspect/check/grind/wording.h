/* Puts a hazard into the names and lines of the kernel's source. */
#ifndef INSPECT_CHECK_GRIND_WORDING_H
#define INSPECT_CHECK_GRIND_WORDING_H

#include "inspect/check/finding.h"
#include "inspect/check/grind/hazard.h"

/* The finding has no trial yet. */
finding *hazard_finding(const hazard *h);

#endif
