/* Draws a tile of ZA cell by cell, as it is after the step. */
#ifndef INSPECT_REPORT_TRACE_GRID_H
#define INSPECT_REPORT_TRACE_GRID_H

#include "inspect/report/trace/lanes.h"
#include "inspect/report/trace/page.h"

typedef struct {
    unsigned number, bytes; /* 1 and 4 for za1.s */
    bool is_float;
    /* The vectors whose outer product the step has just added, to head the rows and columns; else null. */
    const labelled_operand *down, *across;
} grid_tile;

typedef enum { GRID_LABELS, GRID_VALUES } grid_content;

void grid_put(page *p, const registers *state, const grid_tile *tile, grid_content content);

#endif
