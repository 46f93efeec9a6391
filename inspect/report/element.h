/* The report of `why`: the terms that reached an element of C, against those that should have. */
#ifndef INSPECT_REPORT_ELEMENT_H
#define INSPECT_REPORT_ELEMENT_H

#include "inspect/check/terms.h"
#include "inspect/report/text.h"

/* Terms that were read off a trace have no subject, and nothing is said of their kernel. */
void element_print(FILE *stream, const element_terms *e);
json_t *element_json(const element_terms *e);

#endif
