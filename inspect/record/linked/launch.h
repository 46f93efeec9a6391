/* Starts a linked program, and holds it at the entry or the return of one call. */
#ifndef INSPECT_RECORD_LINKED_LAUNCH_H
#define INSPECT_RECORD_LINKED_LAUNCH_H

#include "inspect/event/entry.h"
#include "inspect/record/tracee.h"

typedef struct {
    const request *request;
    uint64_t address;       /* of --function, in the file */
    unsigned calls_to_pass; /* before the one that is wanted */
    double seconds;         /* for each stretch at full speed */
} launch;

/* Each is a fresh run of the program. */
tracee *launch_to_entry(const launch *l, GError **error);
/* From the entry; false if the function does not return. Memory can be read again afterwards. */
bool launch_finish_call(tracee *t);

entry_state launch_state(tracee *t);
/* Gives A, B and C the random values of that run. */
bool launch_overwrite(tracee *t, const scene *where, unsigned run, GError **error);
/* The error for a matrix that is not all mapped. */
bool launch_fail_matrix(const scene *where, matrix_id id, GError **error);

#endif
