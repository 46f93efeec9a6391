/* Counts the lines that could not be used, and words that for the user. */
#ifndef INSPECT_TARMAC_PROBLEMS_H
#define INSPECT_TARMAC_PROBLEMS_H

#include "inspect/tarmac/lines.h"

typedef enum {
    PROBLEM_BAD,
    PROBLEM_UNKNOWN,
    PROBLEM_AARCH32,
    PROBLEM_OTHER_CPU,
    PROBLEM_UNDECODED,
    PROBLEM_UNRECORDED,
    PROBLEM_UNPLACED,
    PROBLEM_COUNT
} problem;

enum { LISTED_LINES = 8, SHOWN_LINES = 3 };

/* Starts as zeros, but for the name. */
typedef struct {
    const char *name; /* of the file */
    struct {
        uint64_t count, lines[LISTED_LINES];
        char *shown[SHOWN_LINES];
    } kinds[PROBLEM_COUNT];
    uint64_t cut_line; /* 0 if the last line is whole */
} tarmac_problems;

void problems_count(tarmac_problems *p, problem kind, uint64_t line);
/* Also keeps the first few, each with a caret under `at`. */
void problems_show(tarmac_problems *p, problem kind, const tarmac_line *line, const char *at,
                   const char *fault);

/* Appends strings. */
void problems_report(const tarmac_problems *p, GPtrArray *notes);
void problems_clear(tarmac_problems *p);

#endif
