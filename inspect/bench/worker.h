/* A child process that holds one library and times its calls. Between turns it is stopped, so that its idle
 * threads cannot spin while another library is timed. It dies with its parent. */
#ifndef INSPECT_BENCH_WORKER_H
#define INSPECT_BENCH_WORKER_H

#include "inspect/bench/entrant.h"

typedef struct {
    const char *path; /* null for glassmm */
    venue where;
    unsigned threads;
    bool keep_overrides; /* of OpenBLAS's CPU detection */
} worker_setup;

typedef struct {
    pid_t pid; /* 0 when there is no process */
    int channel;
    double patience; /* seconds */
    bool has_type[ENTRANT_TYPES];
    char description[sizeof((entrant *)0)->description];
} worker;

typedef struct {
    double seconds;   /* of one call, in the fastest batch */
    double busy_cpus; /* CPU time over wall time: shows whether the library used its threads */
} turn_result;

/* An error is a predicate, such as "crashed", for the caller to name its subject. It ends the process. */
bool worker_start(worker *self, const worker_setup *setup, GError **error);
/* The call's matrices must lie in memory that was shared before the worker started. A new call is first
 * made once without being timed. */
bool worker_take_turn(worker *self, const product *call, bool is_new, turn_result *out, GError **error);
void worker_end(worker *self);

#endif
