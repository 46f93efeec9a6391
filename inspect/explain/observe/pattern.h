/* The elements, products or sums in a result's lanes, with each index counted from where the loops stand. */
#ifndef INSPECT_EXPLAIN_OBSERVE_PATTERN_H
#define INSPECT_EXPLAIN_OBSERVE_PATTERN_H

#include "inspect/explain/observe/run.h"

typedef enum { ROW, COLUMN, FIRST_K, LAST_K, COORDINATES } coordinate;

typedef struct {
    int64_t offsets[COORDINATES][ORIGINS];
    bool is_seen[COORDINATES];
} lane_pattern;

typedef struct {
    lane_pattern *lanes;
    size_t count;
    bool misfits[COORDINATES][ORIGINS];
    bool is_presumed[AXES];
    matrix_id matrix;
    scaling cell, terms;
    size_t k_step; /* 0 while no lane has had more than one term */
    bool is_seen, is_piece;
    bool is_mixed;   /* the lanes are not all elements of one matrix, or all sums for C */
    bool is_uneven;  /* the sums' terms have no common form */
    bool lacks_cell; /* some sum did not hold C's old value */
} pattern;

pattern pattern_new(size_t lanes);
void pattern_clear(pattern *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pattern, pattern_clear)

void pattern_take(pattern *p, size_t lane, const meaning *m, const position *where);
/* A pass on which the result held nothing. An index that seems fixed may have moved out of the matrix. */
void pattern_skip(pattern *p, const position *where);
/* Whether it is a sum up to the loop's k, which has no terms at first. */
bool pattern_is_running(const pattern *p);
/* Null if the lanes have no short form that is true of all that was taken. */
char *pattern_text(const pattern *p);
axis pattern_along(const pattern *p);
/* Whether the text counts from an outer loop's pass, and then which. */
axis pattern_outer_axis(const pattern *p);

#endif
