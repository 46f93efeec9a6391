/* Prints an explanation: whole, one instruction in depth, or as JSON. The parts are in explanation/. */
#ifndef INSPECT_REPORT_EXPLANATION_H
#define INSPECT_REPORT_EXPLANATION_H

#include "inspect/explain/summary.h"
#include "inspect/report/text.h"

typedef struct {
    const explanation *explanation;
    const summary *summary;
    const subject *subject;    /* null unless glassmm called the kernel */
    const char *function;      /* or null */
    const char *static_reason; /* why nothing ran; null if it did */
} explained;

void explanation_print(FILE *stream, const explained *x);
/* `chosen` has entries, as ints. */
void explanation_print_entries(FILE *stream, const explained *x, const GArray *chosen);
/* With every entry if `chosen` is null. */
json_t *explanation_json(const explained *x, const GArray *chosen);

#endif
