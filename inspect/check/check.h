/* Is the kernel right, and if not, why. */
#ifndef INSPECT_CHECK_CHECK_H
#define INSPECT_CHECK_CHECK_H

#include "inspect/check/finding.h"

verdict *check_subject(subject *s, GError **error);

#endif
