/* Times glassmm and its peers on one product, in interleaved rounds, and checks their results. */
#ifndef INSPECT_BENCH_CONTEST_H
#define INSPECT_BENCH_CONTEST_H

#include "inspect/bench/worker.h"

/* glassmm is library 0; the peers follow. */
enum { MAX_LIBRARIES = 17 };

typedef struct {
    char *name;
    worker_setup setup;
    worker process;
} library;

typedef struct {
    library libraries[MAX_LIBRARIES];
    size_t count;
    venue where;
} contest;

typedef struct {
    double gops; /* of the best round; 0 if the library lacks the type or failed */
    double busy_cpus;
    char failure[200]; /* such as "crashed (Aborted)"; else empty */
} standing;

typedef struct {
    double peak_gops; /* 0 if unknown */
    standing standings[MAX_LIBRARIES];
} contest_result;

/* Starts a process for glassmm and one for each peer, which fails if one is of no use. Close it either way.
 */
bool contest_open(contest *self, venue where, char *const *peer_paths, bool keep_overrides, GError **error);
void contest_close(contest *self);

/* A library that fails is left out of the remaining rounds, and gets a new process for the next product.
 * The operands are then filled again, within `range`. */
void contest_run(contest *self, const product *call, unsigned range, unsigned threads, unsigned rounds,
                 contest_result *out);

/* A float product cannot beat the peak, so a peak below glassmm's speed was disturbed: it is measured again,
 * and given up as unknown if it stays below. An int32 product can beat it. */
void contest_confirm_peak(contest_result *result, element_type type, unsigned threads);

#endif
