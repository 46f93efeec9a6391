/* What one pass of the hot loop costs, and what the evidence suggests doing about it. */
#ifndef INSPECT_EXPLAIN_SUMMARY_H
#define INSPECT_EXPLAIN_SUMMARY_H

#include "inspect/explain/explanation.h"

/* Instructions in one pass. One that multiplies straight from memory is both a load and a multiply. */
typedef struct {
    unsigned instructions, multiply_adds, loads, stores, gathers, shuffles, spills;
    unsigned terms;               /* the products that they form; 0 if not known */
    unsigned lanes, useful_lanes; /* of a multiply; 0 if not known */
    unsigned accumulators;
    unsigned tiles_used, tiles; /* of ZA */
} pass_counts;

typedef struct {
    double cycles; /* for a pass, by llvm-mca; 0 if there is no estimate to be trusted */
    char *cpu;     /* whose model it is */
    char *caveat;  /* why there is none, or what it leaves out */
} estimate;

typedef struct {
    shape size;
    double kernel_gops, library_gops; /* on one thread; 0 if not measured */
    const char *library_backend;
    char *caveat; /* why it was not measured, or not at the user's shape; or null */
} speed;

typedef struct {
    int loop; /* or NONE */
    pass_counts counts;
    estimate estimate;
    speed speed;
    GPtrArray *advice; /* of strings, the weightiest first */
} summary;

/* After the groups are found. `s` is null for a static explanation; `r` gives --cflags, whose -march names
 * the CPU to estimate for. */
summary *summary_new(const explanation *e, const request *r, subject *s);
void summary_free(summary *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_free)

#endif
