/* One run of the harness. Each step is apart, so that a debugger can attach between any two. */
#ifndef INSPECT_SUBJECT_RUN_CHILD_H
#define INSPECT_SUBJECT_RUN_CHILD_H

#include "inspect/subject/process.h"
#include "inspect/subject/run/arena.h"

typedef struct {
    const program *program;
    arena *memory;
    process *process;
    int socket;
} harness_child;

/* What child_await gives when it has no harness_reply. */
enum { CHILD_GONE = 0, CHILD_SILENT = -1 };

/* `prefix` goes before the program in argv, and may be null. Children of one program get the same addresses,
 * unless the system forbids turning their randomisation off. The first reply is HARNESS_READY. */
harness_child *child_start(const program *p, arena *memory, const char *const *prefix, GError **error);
/* Likewise, for a caller that starts the process in its own way. */
typedef process *child_starter(const process_spec *spec, void *context, GError **error);
harness_child *child_start_by(const program *p, arena *memory, child_starter *start, void *context,
                              GError **error);
/* Begins a call, at the vector length that it names: 0 leaves the length alone. */
void child_send(harness_child *child, const call *c);
/* Time that the child spends waiting for a CPU is not held against it. */
int child_await(harness_child *child, double seconds);
/* The last line of what it wrote, or null. */
char *child_last_words(const GString *text);
/* Kills it unless it has ended, and frees it. */
process_result child_finish(harness_child *child);
/* For a caller that has ended the process itself. */
void child_free(harness_child *child);

#endif
