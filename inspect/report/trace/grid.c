/* Fills a table with a tile's cells and headings, and prints it in bands that fit the page.
 *
 *    k of C[i][j]          0         1
 *                    B[1][32]  B[1][33]
 *     0  A[0][1]         0..1      0..1 */
#include "inspect/report/trace/grid.h"

#include "inspect/base/digits.h"

#include <string.h>

/* Each row and column is headed by its number, a label and a value. */
enum { HEADS = 3, INDENT = COLUMN_MNEMONIC, GAP = 2, STORE_BYTES = 8192 };

typedef struct {
    const page *page;
    const registers *state;
    const grid_tile *tile;
    unsigned size, rows, columns; /* those past `rows` and `columns` are blank */
    GStringChunk *store;          /* of the texts */
    GString *draft;
    char **texts; /* by row, headings first; null for none */
} table;

static char **text_at(const table *t, unsigned row, unsigned column)
{
    return &t->texts[(size_t)row * (HEADS + t->columns) + column];
}

static size_t cell_offset(const table *t, unsigned row, unsigned column)
{
    return (row * t->tile->bytes + t->tile->number) * sizeof t->state->za[0] +
           (size_t)column * t->tile->bytes;
}

static const uint8_t *cell_bytes(const table *t, unsigned row, unsigned column)
{
    return (const uint8_t *)t->state->za + cell_offset(t, row, column);
}

static const meaning *cell_meaning(const table *t, unsigned row, unsigned column)
{
    return meaning_held(
        labeller_holding(t->page->labels, REGISTER_LOCATION(za) + cell_offset(t, row, column)));
}

static void find_extent(table *t)
{
    static const uint8_t zero[16];
    for (unsigned row = 0; row < t->size; row++) {
        for (unsigned column = 0; column < t->size; column++) {
            if (cell_meaning(t, row, column) ||
                memcmp(cell_bytes(t, row, column), zero, t->tile->bytes) != 0) {
                t->rows = row + 1;
                t->columns = MAX(t->columns, column + 1);
            }
        }
    }
}

static char *keep_draft(const table *t)
{
    char *text = g_string_chunk_insert_len(t->store, t->draft->str, (gssize)t->draft->len);
    g_string_truncate(t->draft, 0);
    return text;
}

static char *numbered(const table *t, const char *before, size_t number, const char *after)
{
    digits_append(g_string_append(t->draft, before), number);
    g_string_append(t->draft, after);
    return keep_draft(t);
}

static char *value_text(const table *t, const uint8_t *bytes)
{
    number_print(t->draft, (number_type){t->tile->bytes, t->tile->is_float, false}, bytes);
    return keep_draft(t);
}

static char *label_text(const table *t, const meaning *m)
{
    if (m)
        meaning_print_brief(t->draft, m);
    else
        g_string_append_c(t->draft, '.');
    return keep_draft(t);
}

/* "k=0..3" for C[i][j]{k=0..3} or one product; null for anything more, such as a scaled sum. */
static char *range_text(const table *t, const char *label, const own_sum *sum)
{
    const char *brace = strchr(label, '{');
    if (strpbrk(label, " a-"))
        return NULL;
    if (*label == 'A')
        return numbered(t, "k=", sum->first_k, "");
    return *label == 'C' && brace ? g_string_chunk_insert_len(t->store, brace + 1, (gssize)strlen(brace) - 2)
                                  : NULL;
}

static bool agree(char **heading, char *text)
{
    const bool same = !*heading || g_str_equal(*heading, text);
    *heading = text;
    return same;
}

/* A tile of sums has i down its side and j across its top, which leaves only k for the cells. */
static bool fill_with_ranges(const table *t)
{
    for (unsigned row = 0; row < t->rows; row++) {
        for (unsigned column = 0; column < t->columns; column++) {
            const meaning *m = cell_meaning(t, row, column);
            char **cell = text_at(t, HEADS + row, HEADS + column);
            own_sum sum;
            if (m && !meaning_is_own_sum(m, &sum))
                return false;
            char *label = label_text(t, m);
            *cell = m ? range_text(t, label, &sum) : label;
            if (m && (!*cell || !agree(text_at(t, HEADS + row, 1), numbered(t, "C[", sum.row, "]")) ||
                      !agree(text_at(t, 1, HEADS + column), numbered(t, "[", sum.column, "]"))))
                return false;
        }
    }
    return true;
}

static void clear_texts(const table *t)
{
    for (size_t i = 0; i < (size_t)(HEADS + t->rows) * (HEADS + t->columns); i++)
        t->texts[i] = NULL;
}

static void fill_cells(const table *t, grid_content content)
{
    if (content == GRID_LABELS && fill_with_ranges(t))
        return;
    clear_texts(t);
    for (unsigned row = 0; row < t->rows; row++) {
        for (unsigned column = 0; column < t->columns; column++)
            *text_at(t, HEADS + row, HEADS + column) = content == GRID_VALUES
                                                           ? value_text(t, cell_bytes(t, row, column))
                                                           : label_text(t, cell_meaning(t, row, column));
    }
}

static void head_with_factor(const table *t, const labelled_operand *vector, unsigned lane, char **label,
                             char **value)
{
    if (!vector || vector->lane_bytes != t->tile->bytes || lane >= vector->lanes)
        return;
    if (vector->before && meaning_held(vector->before[lane]))
        *label = label_text(t, vector->before[lane]->meaning);
    if (vector->values->before[0])
        *value = value_text(t, vector->values->before[0] + (size_t)lane * vector->lane_bytes);
}

static void fill_headings(const table *t, grid_content content)
{
    const bool has_factors = content == GRID_VALUES;
    for (unsigned i = 0; i < t->rows; i++) {
        *text_at(t, HEADS + i, 0) = numbered(t, i < 10 ? " " : "", i, "");
        head_with_factor(t, has_factors ? t->tile->down : NULL, i, text_at(t, HEADS + i, 1),
                         text_at(t, HEADS + i, 2));
    }
    for (unsigned i = 0; i < t->columns; i++) {
        *text_at(t, 0, HEADS + i) = numbered(t, "", i, "");
        head_with_factor(t, has_factors ? t->tile->across : NULL, i, text_at(t, 1, HEADS + i),
                         text_at(t, 2, HEADS + i));
    }
}

/* With its gap; 0 for a column with nothing in it. */
static size_t column_width(const table *t, unsigned column)
{
    size_t width = 0;
    for (unsigned row = 0; row < HEADS + t->rows; row++) {
        const char *text = *text_at(t, row, column);
        width = text ? MAX(width, strlen(text) + GAP) : width;
    }
    return width;
}

static void put_row(page *p, const table *t, const size_t *widths, unsigned row, unsigned first, unsigned end)
{
    size_t edge = INDENT;
    for (unsigned column = 0; column < end; column = column + 1 == HEADS ? first : column + 1) {
        if (column == first && row >= HEADS) {
            page_pad(p, edge + 1);
            page_put(p, INK_FAINT, "|");
        }
        edge += widths[column] + (column == first ? GAP : 0);
        const char *text = *text_at(t, row, column);
        if (!text)
            continue;
        page_pad(p, edge - strlen(text));
        if (row == 0 || column == 0)
            page_put(p, INK_FAINT, text);
        else
            page_put_labels(p, text);
    }
    page_end_line(p);
}

static void put_rule(page *p, size_t heads, size_t width)
{
    g_autofree char *rule = g_strnfill(width - heads, '-');
    page_pad(p, heads + 1);
    page_printf(p, INK_FAINT, "+%s", rule);
    page_end_line(p);
}

static void put_bands(page *p, const table *t)
{
    size_t widths[HEADS + MAX_LANES] = {0};
    for (unsigned column = 0; column < HEADS + t->columns; column++)
        widths[column] = column_width(t, column);
    const size_t heads = INDENT + widths[0] + widths[1] + widths[2];
    for (unsigned first = HEADS, end; first < HEADS + t->columns; first = end) {
        size_t width = heads + widths[first];
        for (end = first + 1; end < HEADS + t->columns && width + widths[end] + GAP <= p->width; end++)
            width += widths[end];
        for (unsigned row = 0; row < HEADS + t->rows; row++) {
            if (row == HEADS)
                put_rule(p, heads, width);
            put_row(p, t, widths, row, first, end);
        }
    }
}

static void append_rest(GString *to, const char *noun, unsigned first, unsigned size)
{
    if (first + 1 == size)
        g_string_append_printf(to, "%s%s %u", to->len ? " and " : "", noun, first);
    else if (first < size)
        g_string_append_printf(to, "%s%ss %u..%u", to->len ? " and " : "", noun, first, size - 1);
}

void grid_put(page *p, const registers *state, const grid_tile *tile, grid_content content)
{
    g_autoptr(GStringChunk) store = g_string_chunk_new(STORE_BYTES);
    g_autoptr(GString) draft = g_string_new(NULL);
    table t = {.page = p,
               .store = store,
               .draft = draft,
               .state = state,
               .tile = tile,
               .size = state->streaming_bytes / tile->bytes};
    find_extent(&t);
    page_end_line(p);
    t.texts = g_new0(char *, (size_t)(HEADS + t.rows) * (HEADS + t.columns));
    fill_cells(&t, content);
    fill_headings(&t, content);
    put_bands(p, &t);
    g_free((void *)t.texts);

    g_autoptr(GString) rest = g_string_new(NULL);
    append_rest(rest, "row", t.rows, t.size);
    append_rest(rest, "column", t.columns, t.size);
    if (rest->len) {
        page_pad(p, INDENT + GAP);
        page_printf(p, INK_FAINT, "zero: %s", t.rows ? rest->str : "every cell");
        page_end_line(p);
    }
}
