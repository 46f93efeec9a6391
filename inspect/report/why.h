/* The second half of the report of `why`: the way that an element's terms took. */
#ifndef INSPECT_REPORT_WHY_H
#define INSPECT_REPORT_WHY_H

#include "inspect/report/text.h"
#include "inspect/why/way.h"

void way_print(FILE *stream, const element_terms *e, const way *w);
json_t *way_json(const element_terms *e, const way *w);

#endif
