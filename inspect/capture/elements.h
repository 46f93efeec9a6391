/* Tells which matrix element a printed value is. A value alone cannot: a counter may equal an element, and
 * elements each other. So the launch is repeated on two sets of random inputs, and the pair of values that a
 * printf's argument has there is looked up. */
#ifndef INSPECT_CAPTURE_ELEMENTS_H
#define INSPECT_CAPTURE_ELEMENTS_H

#include "inspect/subject/stage.h"

/* The calls are numbered: the probes, then the one that the user sees. */
enum { PROBES = 2, SHOWN_CALL = PROBES };

typedef enum { HOLDS_UNKNOWN, HOLDS_A, HOLDS_B, HOLDS_OLD_C, HOLDS_RESULT } element_source;

typedef struct {
    element_source source;
    uint32_t row, column;
} element_label;

typedef struct element_table element_table;

element_table *element_table_new(shape size);
void element_table_free(element_table *table);

/* Notes what a matrix holds in that call: C once before it, and once after as HOLDS_RESULT. */
void element_table_note(element_table *table, size_t nth_call, element_source source, const stage *st);
/* After the last note. */
void element_table_index(element_table *table);

/* The element that has these values in the three calls, if just one has. */
element_label element_table_find(const element_table *table, const double values[PROBES + 1]);

/* "A", "B", "C0" or "C". */
const char *element_source_name(element_source source);

#endif
