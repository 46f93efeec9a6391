/* Calls a kernel under a supposed convention, and measures how well it behaves as supposed. */
#ifndef INSPECT_SUBJECT_INFER_EVIDENCE_H
#define INSPECT_SUBJECT_INFER_EVIDENCE_H

#include "inspect/subject/stage.h"

typedef struct {
    call_ending ending;
    double values;      /* the share of C's elements that hold the product */
    double footprint;   /* how well the cells written coincide with C's elements, from 0 to 1 */
    double dependence;  /* how well A's rows move C's rows, and B's columns C's columns, from 0 to 1 */
    bool is_exact;      /* the whole product, under one update rule, and no other cell written */
    update_rule update; /* if exact */
} evidence;

/* The nearest shape to `wish` that the convention allows, with distinct strides if `padded`. */
trial evidence_trial(subject *s, const convention *c, shape wish, bool padded);

/* Whether the sizes are fixed, and so large that every call counts. */
bool evidence_is_slow(const convention *c);

/* One call; five if `with_dependence`, or at most two if the kernel is slow. */
bool evidence_gather(subject *s, const convention *c, const trial *t, bool with_dependence, evidence *out,
                     GError **error);
/* Whether the kernel sets C or adds to it, whatever it computes; unknown if it wrote nothing. */
bool evidence_update(subject *s, const convention *c, const trial *t, update_rule *out, GError **error);

#endif
