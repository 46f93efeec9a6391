/* Placeholders for the stages that are not written yet. */
#include "inspect/explain/summary.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* listing */
listing *listing_of_text(const char *path, const char *function, GError **error) { return (void)fail(error, "no listings yet"), NULL; }
bool listing_is_text(const char *path) { return false; }

/* a64 */
description describe_a64(const instruction *in, unsigned vector_bytes) { return (description){0}; }

/* summary */
summary *summary_new(const explanation *e, const request *r, subject *s) { return NULL; }
void summary_free(summary *s) {}
