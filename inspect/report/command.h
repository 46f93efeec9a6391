/* The command line that shows a finding again. */
#ifndef INSPECT_REPORT_COMMAND_H
#define INSPECT_REPORT_COMMAND_H

#include "inspect/check/finding.h"

/* Ready for a shell: `why` where an element's terms show the fault, else `check` on the one shape. */
char *finding_command(const subject *s, const finding *f);

#endif
