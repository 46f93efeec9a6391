/* The parts from which every report of a record is made. */
#ifndef INSPECT_REPORT_CAPTURE_RECORD_H
#define INSPECT_REPORT_CAPTURE_RECORD_H

#include "inspect/capture/walk.h"

#include <jansson.h>

/* "launch 1 group 1,0 item 33,2 line 26" */
void append_origin(GString *to, const printed *p);
/* "A[33][0..29], -, -": neighbours fold, and a dash has no label. */
void append_labels(GString *to, const element_label *labels, size_t count);
/* How many of the labels, from the first, are neighbours in a row or in a column. At least 1. */
size_t label_run_length(const element_label *labels, size_t count);
/* "A[32..63][0..31]", or "A[33][2]" if the corners are the same. */
void append_label_block(GString *to, element_label first, element_label last);
/* With the fewest digits that give the value back. */
void append_lane(GString *to, const glass_capture_value *value, size_t lane);
/* The record's text, with labels in brackets. */
void append_labelled_text(GString *to, const printed *p);
void append_tile(GString *to, const printed *p, bool with_values);

#endif
