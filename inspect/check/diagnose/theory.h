/* The families of theories about wrong values. Each is false unless one of its theories fits all the
 * evidence. */
#ifndef INSPECT_CHECK_DIAGNOSE_THEORY_H
#define INSPECT_CHECK_DIAGNOSE_THEORY_H

#include "inspect/check/diagnose/span.h"

typedef struct {
    fault_kind kind;
    char *pattern; /* a clause: "the last K % 16 terms are missing" */
    char *advice;
    shape least; /* below which the pattern does not show */
} explanation;

bool explain_unwritten(const evidence *ev, explanation *out);
bool explain_scalars(const evidence *ev, explanation *out);
bool explain_counts(const evidence *ev, explanation *out);
bool explain_strides(const evidence *ev, explanation *out);
bool explain_indexes(const evidence *ev, explanation *out);
bool explain_carry(const evidence *ev, explanation *out);

/* Where the wrong elements lie: "the last N % 8 columns". Null if that is everywhere, or follows no rule. */
char *region_phrase(const evidence *ev, shape *least);
/* Adds that, where there is one, to the pattern. */
void explanation_locate(const evidence *ev, explanation *e);

/* The findings that terms cannot show; null if there is none. A result that depends on more than the inputs:
 */
finding *find_unset(evidence *ev, const trial *t);
/* A value that should not matter, and is multiplied by zero: */
finding *find_nan_leak(evidence *ev, const trial *t);
finding *find_lost_bits(evidence *ev, const trial *t);

/* Takes `cells`, and points at the first that is not right. Null, and frees them, if all are. */
finding *finding_of_cells(fault_kind kind, const trial *t, uint8_t *cells);

/* One sentence on the terms of an element, and the kind of fault that they alone show: FAULT_NONE if they are
 * right. */
char *element_facts(const element_terms *e, fault_kind *kind);

#endif
