/* What Oclgrind adds to the check of an OpenCL kernel: the faults that a device may hide, and their lines.
 * Each function takes null, which stands for a kernel that was not simulated. */
#ifndef INSPECT_CHECK_GRIND_H
#define INSPECT_CHECK_GRIND_H

#include "inspect/check/grind/search.h"
#include "inspect/check/sweep/survey.h"

/* Null for a CPU's kernel, and without Oclgrind. */
search *grind_begin(const subject *s);
/* Whether the kernel could hang a device or spoil its driver's memory. */
bool grind_forbids_sweep(const search *h);
/* Whether the sweep's failures need no other cause than the hazard. */
bool grind_explains_failures(search *h, const survey *sv);
/* Puts the hazard before the device's findings, drops those that follow from it, and notes what was done. */
void grind_conclude(search *h, const survey *sv, verdict *v);

#endif
