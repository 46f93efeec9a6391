/* Says why a kernel that returned left wrong values in C. */
#ifndef INSPECT_CHECK_DIAGNOSE_H
#define INSPECT_CHECK_DIAGNOSE_H

#include "inspect/check/finding.h"

/* `failing` holds roomy trials with wrong values, the smallest first; a pattern is stated only if it holds on
 * those that it was tried on. */
finding *diagnose_values(subject *s, const trial *failing, size_t count, GError **error);

#endif
