/* Orders readings by how well the kernel bears them out. */
#ifndef INSPECT_SUBJECT_INFER_RANK_H
#define INSPECT_SUBJECT_INFER_RANK_H

#include "inspect/subject/infer/readings.h"
#include "inspect/subject/subject.h"

typedef enum {
    RANK_POINTERS, /* on square shapes, where the order of the sizes and strides is of no account */
    RANK_SCALARS
} rank_goal;

/* Leaves the best first, and drops those that were not worth running in full. In `haste`, only an exact one
 * is sought. */
bool rank_readings(subject *s, GArray *readings, rank_goal goal, bool haste, GError **error);
/* Exact beats inexact; then fit counts, less doubt. Higher is better. */
double reading_merit(const reading *r);

/* The update rule that the kernel follows under this reading. */
bool rank_update(subject *s, const reading *r, update_rule *out, GError **error);

#endif
