/* What the parts of glassmm why share. */
#ifndef CLI_KERNEL_WHY_H
#define CLI_KERNEL_WHY_H

#include "cli/kernel/scalars.h"
#include "inspect/check/terms.h"

/* The element that the user asks about, and what they said of the call. */
typedef struct {
    size_t row, column;
    call_scalars scalars;
    gint64 probing_time; /* the most for one shape, in microseconds */
} question;

/* The element's terms at --shape, or else at a small shape that shows its fault if it has one. Where the
 * kernel is wrong in some other way, *other_fault is a command that shows that. */
element_terms *why_probe(subject *s, const question *q, char **other_fault, GError **error);

#endif
