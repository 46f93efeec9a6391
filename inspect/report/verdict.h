/* The report of `check`. */
#ifndef INSPECT_REPORT_VERDICT_H
#define INSPECT_REPORT_VERDICT_H

#include "inspect/check/finding.h"
#include "inspect/report/text.h"

void verdict_print(FILE *stream, const subject *s, const verdict *v);
json_t *verdict_json(const subject *s, const verdict *v);

#endif
