/* What `check` concludes. */
#ifndef INSPECT_CHECK_FINDING_H
#define INSPECT_CHECK_FINDING_H

#include "inspect/subject/stage.h"

typedef enum {
    FAULT_NONE,
    FAULT_MISSING_TERMS,
    FAULT_REPEATED_TERMS,
    FAULT_FOREIGN_TERMS,
    FAULT_UNWRITTEN,
    FAULT_READS_OUTPUT,
    FAULT_UNINITIALISED,
    FAULT_OUT_OF_BOUNDS_READ,
    FAULT_OUT_OF_BOUNDS_WRITE,
    FAULT_MODIFIES_INPUT,
    FAULT_MISALIGNED,
    FAULT_PRECISION,
    FAULT_VECTOR_LENGTH,
    FAULT_ABI,
    FAULT_RACE,
    FAULT_CRASH,
    FAULT_HANG,
    FAULT_UNKNOWN /* wrong values with no cause that could be shown: null in JSON */
} fault_kind;

/* "missing-terms"; null for the first and the last. */
const char *fault_name(fault_kind kind);

typedef enum { CELL_RIGHT, CELL_WRONG, CELL_UNWRITTEN } cell_state;

/* The strings are null where there is nothing to say. */
typedef struct {
    fault_kind kind;
    trial trial; /* the smallest that shows it */
    bool has_element;
    size_t row, column;
    source_place place;
    char *instruction;
    const char *deed; /* what a traced instruction does wrong: "loads the wrong factor" */
    char *message;
    char *advice;
    uint8_t *cells; /* a cell_state for each element of C, by rows; null if all are right */
} finding;

void finding_free(finding *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(finding, finding_free)

typedef struct {
    GPtrArray *findings; /* the root cause first; empty if the kernel is correct */
    char *correct_when;
    size_t shapes_tried, shapes_failed, calls;
    GPtrArray *notes; /* strings: what was not tried, and why */
} verdict;

verdict *verdict_new(void);
void verdict_free(verdict *v);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(verdict, verdict_free)

#endif
