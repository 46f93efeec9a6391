/* What is worked out once the hot loop is chosen. */
#ifndef INSPECT_EXPLAIN_SUMMARY_STAGES_H
#define INSPECT_EXPLAIN_SUMMARY_STAGES_H

#include "inspect/explain/summary/pass.h"

typedef struct {
    const pass *hot;
    const pass *main;     /* a loop that does more in a pass, of which the hot one takes the edges; or null */
    bool shape_is_chosen; /* by the user, or by the kernel itself */
    bool has_avx512;      /* the kernel was built for it */
} evidence;

/* Appends strings, the weightiest first. */
void advise(const evidence *known, GPtrArray *advice);
/* Null unless a matrix is read across its layout. */
char *advise_on_order(const pass *p);

estimate estimate_pass(const pass *p, const char *cflags, bool ran_here);
speed measure_speed(subject *s);

#endif
