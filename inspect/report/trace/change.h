/* Shows what a step left in one register, ZA slice or stretch of memory. */
#ifndef INSPECT_REPORT_TRACE_CHANGE_H
#define INSPECT_REPORT_TRACE_CHANGE_H

#include "inspect/report/trace/lanes.h"
#include "inspect/report/trace/page.h"

/* Whether it holds no label and only zero bytes. */
bool change_is_blank(const labelled_operand *o);
/* Whether a store touches a matrix, its padding or scratch. */
bool change_hits_matrix(const page *p, const labelled_operand *o);

void change_put(page *p, const labelled_step *step, const labelled_operand *o);
/* Only the lanes that feed the chosen element. */
void change_put_feeders(page *p, const labelled_step *step, const labelled_operand *o);

#endif
