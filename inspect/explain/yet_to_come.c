/* Placeholders for the stages that are not written yet. */
#include "inspect/explain/summary.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"


/* summary */
summary *summary_new(const explanation *e, const request *r, subject *s) { return NULL; }
void summary_free(summary *s) {}
