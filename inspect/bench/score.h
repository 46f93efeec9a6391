/* Turns speeds into ratios, and ratios into their means. A ratio is glassmm's speed over the other's, so
 * above 1 glassmm is faster. It is 0 where either speed is missing. */
#ifndef INSPECT_BENCH_SCORE_H
#define INSPECT_BENCH_SCORE_H

#include "inspect/bench/contest.h"
#include "inspect/bench/workload.h"

typedef struct {
    workload work;
    contest_result result;
} bench_row;

/* The rows of one type and thread count. */
typedef struct {
    element_type type;
    unsigned threads;
    GArray *rows; /* of bench_row */
} bench_series;

/* In place of a peer's index: whichever is the fastest on each row. */
enum { BEST_PEER = MAX_LIBRARIES };

/* The index of the fastest peer; 0 if none has a speed. */
size_t score_best_peer(const contest_result *result);

double score_ratio(const contest_result *result, size_t peer);
double score_peak_share(const contest_result *result);

/* Over the rows that have a ratio. */
double score_geometric_mean(const bench_series *series, size_t peer);

/* The row with the lowest ratio to the best peer, or null. */
const bench_row *score_worst_row(const bench_series *series);

#endif
