/* Puts masks and predicates into words: what one holds, and which lanes it switches off. */
#ifndef INSPECT_REPORT_TRACE_MASKS_H
#define INSPECT_REPORT_TRACE_MASKS_H

#include "inspect/report/trace/lanes.h"
#include "inspect/report/trace/page.h"

/* Appends "0..2,5" for the lanes that are in that state, and returns how many they are. */
unsigned lane_set_print(GString *to, const lane_set *set, bool state);

/* "p0.s    11100000 00000000   lanes 0..2 of 16 are on" */
void mask_put(page *p, const labelled_operand *o, const lane_set *mask);

/* Appends "lanes 3..7 are off (k1)" for a written operand; nothing if all are on. */
void mask_describe_lanes(GString *to, const labelled_step *step, const labelled_operand *written);
/* Appends "columns 2..15 are off (p1)" for the slices of a whole tile; nothing if all are on. */
void mask_describe_tile(GString *to, const labelled_step *step, const labelled_operand *slices, size_t count);

#endif
