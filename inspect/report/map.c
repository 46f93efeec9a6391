/* Draws C with a character for each element, or for each block of them when C is large:
 *
 *     C  0       8
 *     0  ........XX      . right   X wrong
 *     1  ........XX
 */
#include "inspect/report/map.h"

#include "inspect/report/text.h"

enum { MOST_ROWS = 16, MOST_COLUMNS = 64, COLUMNS_PER_LABEL = 8 };

typedef enum { MARK_RIGHT, MARK_WRONG, MARK_UNWRITTEN, MARK_PARTLY, MARK_COUNT } mark;

static const struct {
    char sign;
    ink colour;
    const char *meaning;
} marks[MARK_COUNT] = {
    [MARK_RIGHT] = {'.', INK_FAINT, "right"},
    [MARK_WRONG] = {'X', INK_BAD, "wrong"},
    [MARK_UNWRITTEN] = {'o', INK_WARNING, "unwritten"},
    [MARK_PARTLY] = {'x', INK_BAD, "partly wrong"},
};

typedef struct {
    const uint8_t *cells;
    size_t rows, columns;
    size_t block_rows, block_columns;
} grid;

/* A power of two, so that blocks line up with a kernel's tiles. */
static size_t block_size(size_t size, size_t most)
{
    size_t block = 1;
    while (block * most < size)
        block *= 2;
    return block;
}

static mark block_mark(const grid *g, size_t top, size_t left)
{
    bool seen[CELL_UNWRITTEN + 1] = {false};
    for (size_t i = top; i < MIN(top + g->block_rows, g->rows); i++) {
        for (size_t j = left; j < MIN(left + g->block_columns, g->columns); j++)
            seen[g->cells[i * g->columns + j]] = true;
    }
    if (seen[CELL_RIGHT])
        return seen[CELL_WRONG] || seen[CELL_UNWRITTEN] ? MARK_PARTLY : MARK_RIGHT;
    return seen[CELL_WRONG] ? MARK_WRONG : MARK_UNWRITTEN;
}

static void print_legend(FILE *stream, const grid *g, const bool *used)
{
    const char *gap = "";
    for (size_t m = 0; m < MARK_COUNT; m++) {
        if (used[m]) {
            text_print(stream, INK_FAINT, "%s%c %s", gap, marks[m].sign, marks[m].meaning);
            gap = "   ";
        }
    }
    if (g->block_rows * g->block_columns > 1)
        text_print(stream, INK_FAINT, "   (each is %zux%zu elements)", g->block_rows, g->block_columns);
    fputc('\n', stream);
}

void map_print(FILE *stream, const finding *f)
{
    const shape size = f->trial.size;
    const grid g = {f->cells, size.m, size.n, block_size(size.m, MOST_ROWS),
                    block_size(size.n, MOST_COLUMNS)};
    const int margin = 6 + snprintf(NULL, 0, "%zu", g.rows - 1);

    const size_t label_step = COLUMNS_PER_LABEL * g.block_columns;
    text_print(stream, INK_FAINT, "%*s  ", margin, "C");
    for (size_t j = 0; j < g.columns; j += label_step)
        text_print(stream, INK_FAINT, "%-*zu", j + label_step < g.columns ? COLUMNS_PER_LABEL : 0, j);
    fputc('\n', stream);

    bool used[MARK_COUNT] = {false};
    for (size_t i = 0; i < g.rows; i += g.block_rows) {
        text_print(stream, INK_FAINT, "%*zu  ", margin, i);
        for (size_t j = 0; j < g.columns; j += g.block_columns) {
            mark m = block_mark(&g, i, j);
            used[m] = true;
            text_print(stream, marks[m].colour, "%c", marks[m].sign);
        }
        fputc('\n', stream);
    }
    fprintf(stream, "%*s  ", margin, "");
    print_legend(stream, &g, used);
}
