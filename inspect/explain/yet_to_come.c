/* Placeholders for the stages that are not written yet. */
#include "inspect/explain/summary.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"


/* a64 */
description describe_a64(const instruction *in, unsigned vector_bytes) { return (description){0}; }

/* summary */
summary *summary_new(const explanation *e, const request *r, subject *s) { return NULL; }
void summary_free(summary *s) {}
