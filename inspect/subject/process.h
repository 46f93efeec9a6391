/* Runs other programs, never through a shell. A child and all that it starts end before glassmm does.
 * Any thread may start children; one child is used by one thread at a time. */
#ifndef INSPECT_SUBJECT_PROCESS_H
#define INSPECT_SUBJECT_PROCESS_H

#include "inspect/base/error.h"

#include <math.h>

#define PROCESS_NO_LIMIT ((double)INFINITY)
/* What a child that cannot be traced writes to stderr. */
#define PROCESS_PTRACE_FORBIDDEN "ptrace is forbidden here"
enum { PROCESS_FIRST_DESCRIPTOR = 3, PROCESS_MOST_DESCRIPTORS = 8, PROCESS_MOST_OUTPUT = 64 << 20 };

/* Only argv is needed. The child reads /dev/null, leads its own process group, and dumps no core. */
typedef struct {
    const char *const *argv;     /* argv[0] is a path, or a name on PATH */
    const char *package;         /* what to install if it is missing */
    const char *const *settings; /* "NAME=value" on top of the environment; ends in null */
    const char *folder;          /* where it runs */
    const int *descriptors;      /* become the child's 3, 4, ...; it inherits no others */
    size_t descriptor_count;
    bool fixed_addresses; /* turns their randomisation off, unless the system forbids that */
    bool traced;          /* by the calling thread, with ptrace: it stops before its first instruction */
} process_spec;

typedef struct {
    int exit_code;      /* -1 if a signal ended it */
    int signal;         /* or 0 */
    bool timed_out;     /* it was killed, being still alive */
    GString *out, *err; /* the first PROCESS_MOST_OUTPUT bytes of each */
} process_result;

typedef struct process process;

/* Runs a tool to its end or its time limit. False only if it could not start. */
bool process_run(const process_spec *spec, double seconds, process_result *result, GError **error);

/* The caller still owns spec->descriptors. Output is collected meanwhile, so the child never blocks on it. */
process *process_start(const process_spec *spec, GError **error);
GPid process_id(const process *child);
/* Whether it has ended within that time. If not, it runs on. */
bool process_wait(process *child, double seconds);
/* Kills it unless it has ended, and frees it. */
process_result process_finish(process *child);
/* Likewise, for a caller with no interest in the result. */
void process_kill(process *child);

/* Null after exit status 0. Otherwise one line, such as "exited with status 1: <first line of stderr>". */
char *process_describe_failure(const process_result *result);
void process_result_clear(process_result *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(process, process_kill)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(process_result, process_result_clear)

#endif
