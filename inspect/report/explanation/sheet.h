/* What the parts of the text report share: lines that wrap, and the wording of loops and runs. */
#ifndef INSPECT_REPORT_EXPLANATION_SHEET_H
#define INSPECT_REPORT_EXPLANATION_SHEET_H

#include "inspect/report/explanation.h"

typedef struct {
    FILE *stream;
    bool is_coloured;
    size_t width, column;
    size_t owed; /* spaces that are written only if something follows them */

    /* A line that wraps goes on after the margin, at the column `hang`. Both last until sheet_end(). */
    const char *margin;
    size_t hang;
} sheet;

/* As wide as the terminal, within reason; 120 columns when piped. */
sheet sheet_open(FILE *stream);
/* Never wraps. */
void sheet_put(sheet *p, ink colour, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Wraps at spaces. */
void sheet_flow(sheet *p, ink colour, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Goes to that column, on the next line if this one is past it. */
void sheet_move(sheet *p, size_t column);
void sheet_end(sheet *p);
/* Each line of the text as it is, from that column. */
void sheet_block(sheet *p, ink colour, size_t column, const char *text);

static inline const char *plural(uint64_t count, const char *ending) { return count == 1 ? "" : ending; }
static inline const instruction_group *group_at(const explanation *e, int index)
{
    return &g_array_index(e->groups, instruction_group, index);
}

/* "loop 3, over k, 64 a pass, 15 passes" */
char *loop_words(const explanation *e, int loop);
/* "lines 110-115, 120", of ascending entries. */
char *lines_words(const listing *l, const int *entries, size_t count);
/* "never ran", or "not reached" where the run stopped early. */
const char *unrun_words(const explanation *e);
/* Whether the entry has a source line other than itself. */
bool has_source(const listing *l, int entry);
ink sighting_ink(const sighting *s);

void print_heading(sheet *p, const explained *x);
void print_listing(sheet *p, const explanation *e);

#endif
