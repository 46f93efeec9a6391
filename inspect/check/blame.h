/* Gives findings their source line, by tracing the trial that shows them. */
#ifndef INSPECT_CHECK_BLAME_H
#define INSPECT_CHECK_BLAME_H

#include "inspect/check/finding.h"

/* Never fails: a finding whose trace cannot be made, is too long or shows no one place stays as it was. */
void blame_findings(subject *s, verdict *v);

#endif
