/* Lays out the text of a trace in columns, and colours its labels by matrix. */
#ifndef INSPECT_REPORT_TRACE_PAGE_H
#define INSPECT_REPORT_TRACE_PAGE_H

#include "inspect/label/meaning_build.h"
#include "inspect/report/text.h"
#include "inspect/report/trace/filter.h"

/*    41   133  vpgatherqd  ymm0 {k2}, [zmm14]                ymm0    B[8..15][0] */
enum { COLUMN_MNEMONIC = 12, COLUMN_OPERANDS = 25, COLUMN_NAME = 58, COLUMN_LABELS = 66 };

typedef struct {
    const scene *where;
    const selection *chosen;
    const trace_options *options;
    const labeller *labels;
    const char *entry;    /* the function that the trace begins in; interned */
    meaning_pool *places; /* names the cells that a store goes to */

    GString *out;
    size_t width, column, labels_column;
    bool colour;
} page;

/* A terminal's own width, though never so little that the columns would not fit. */
size_t page_width_for(FILE *stream);

void page_put(page *p, ink colour, const char *text);
void page_printf(page *p, ink colour, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_put_labels(page *p, const char *labels);
/* Moves right to that column, if it is not yet past it. */
void page_pad(page *p, size_t column);
/* Unless nothing is on it. */
void page_end_line(page *p);

/* Names what was written: beside the instruction if there is room, else below. */
void page_begin_change(page *p, const char *name);
/* Labels or numbers with ", " between them, wrapped under the first. */
void page_put_list(page *p, const char *list);
/* The same, on a line of its own under the labels. */
void page_put_values(page *p, const char *list);
/* A remark on the change; nothing for an empty one. */
void page_put_note(page *p, ink colour, const char *note);

#endif
