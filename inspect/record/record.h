/* Records a real execution: by ptrace on x86, and under QEMU for Arm. */
#ifndef INSPECT_RECORD_RECORD_H
#define INSPECT_RECORD_RECORD_H

#include "inspect/event/event.h"

typedef struct {
    uint64_t max_steps; /* 0 for no limit */

    /* A, B and C by rows, to be shown in place of random values; null for none. This adds a run. */
    const double *shown[3];

    /* Runs at full speed, and starts to record once the kernel has first written this element of C. */
    bool skips;
    size_t skip_row, skip_column;
    unsigned skip_further; /* later writes to it that are passed too; those that clear it do not count */

    /* For OpenCL: only the work-items that bear on this element of C are stepped. */
    bool has_element;
    size_t row, column;

    unsigned calls_to_pass; /* in a linked program, before the one that is recorded */
} record_options;

/* One call of the subject's kernel, which must outlive the source. For OpenCL, the steps are its twin's. */
event_source *record_call(subject *s, const trial *t, const record_options *options, GError **error);

/* Whether the request names a linked program, to be traced on its own data. */
bool request_is_linked_program(const request *r);
/* That program, from the entry of --function to its return. */
event_source *record_program(const request *r, const record_options *options, GError **error);

#endif
