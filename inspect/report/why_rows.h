/* Folds the ways of many terms into one table, with a row for each thing that a line does to them. */
#ifndef INSPECT_REPORT_WHY_ROWS_H
#define INSPECT_REPORT_WHY_ROWS_H

#include "inspect/why/fate.h"

typedef struct {
    size_t leg;
    size_t copies; /* that the factor has been through before */
    hop first;     /* its moment is none for a copy that was made before the recording */
    uint64_t last_step;
    GArray *ks;          /* of size_t, rising: the products that pass here */
    GPtrArray *holdings; /* where they are put */
} way_row;

/* An array of way_row for an array of pointers to fates, in the order in which a term meets them. */
GArray *way_rows(const GPtrArray *fates);

/* "0..3, 8", "0..896:64", "0..15, 64..79 ... 896..911" */
char *way_fold_numbers(const GArray *rising);
/* "ymm0 lanes 4..7", "za0h.s[3] lane 2", "scratch[0..32:16]", "C[3][2]", "memory at 0x7ffe0" */
char *way_fold_places(const scene *where, const GPtrArray *holdings);
/* Whether two instructions are the same to someone who reads the source: of one kind, and in one line or,
 * without lines, in one function. */
bool way_same_deed(moment a, moment b);

const char *hop_name(hop_kind kind);

#endif
