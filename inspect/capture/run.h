/* One run under the loader layer, of a kernel or of a whole program, and what it left in the spool. */
#ifndef INSPECT_CAPTURE_RUN_H
#define INSPECT_CAPTURE_RUN_H

#include "inspect/capture/elements.h"
#include "inspect/capture/spool.h"

typedef struct {
    spool_settings settings; /* its strings and shows are the caller's */
    workdir *folder;
    GStrv environment; /* what loads the layer */
    runner *layered;   /* of a kernel, until it has been called */

    spool_contents *contents;
    GPtrArray *launches; /* those of `contents` that the user asked for */
    char *failure;       /* how the kernel or program ended, unless that was well */
    int exit_status;     /* of a program, as a shell gives it */

    /* For labels, or null: the one launch again, on inputs whose elements all differ. */
    element_table *elements;
    const spool_launch *probes[PROBES];
} capture_run;

capture_run *capture_run_new(const spool_settings *settings, GError **error);
void capture_run_free(capture_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(capture_run, capture_run_free)

typedef struct {
    trial trial;
    const double *values[3]; /* A, B and C by rows; null for small random whole numbers */
    bool wants_labels;
} capture_call;

/* Optional, and only on the program's own device: lets the child build while the convention is learnt. */
bool capture_kernel_ahead(capture_run *run, const program *p, GError **error);

/* Both are false only if nothing could be started: a crash is a `failure`. */
bool capture_kernel(capture_run *run, const subject *s, const capture_call *c, GError **error);
/* The program keeps this terminal, and its stdout is the descriptor `out`. `kernel` may name the only one
 * whose launches count. */
bool capture_program(capture_run *run, char **argv, int out, const char *kernel, GError **error);

/* Two work-groups each way and two tiles deep, where the kernel allows it. */
shape capture_default_shape(subject *s);

#endif
