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
void explanation_print_entry(FILE *stream, const explained *x, int entry);
/* `chosen` has the entries to list, as ints; null for all. */
json_t *explanation_json(const explained *x, const GArray *chosen);

#endif
