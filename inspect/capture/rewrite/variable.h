/* Finds the declaration that a name has at some point of a function. */
#ifndef INSPECT_CAPTURE_REWRITE_VARIABLE_H
#define INSPECT_CAPTURE_REWRITE_VARIABLE_H

#include "inspect/capture/rewrite/draft.h"

/* For `__local float4 tile[8][2]`: "__local", "float", 4 lanes, rank 2, 64 numbers, 8 in a row. */
typedef struct {
    const char *space;
    char number[48]; /* empty if the elements are no numbers, or do not lie side by side */
    unsigned lanes, rank;
    bool is_pointer;    /* so its size is unknown */
    guint64 total, row; /* 0 if not known here */
} variable;

/* As seen just after token `at`. */
bool variable_find(const draft *d, const function *f, int at, const char *name, variable *v);

#endif
