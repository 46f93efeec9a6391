/* Draws a dumped array:
 *
 *     As, launch 1 group 1,0 line 17, pass 1: A[0..1][2..3]
 *       [0]  A[0][2]  A[0][3]
 *       [1]  A[1][2]  A[1][3]
 */
#include "inspect/report/capture/record.h"

#include <string.h>

enum { PAGE_WIDTH = 110, GAP = 2 };

/* Whether the tile is one block of a matrix, either as it lies there or transposed. */
static bool is_block(const element_label *labels, const rewrite_show *show, bool transposed)
{
    for (uint32_t i = 0; i < show->rows * show->columns; i++) {
        const uint32_t row = i / show->columns, column = i % show->columns;
        if (!labels[i].source || labels[i].source != labels[0].source ||
            labels[i].row != labels[0].row + (transposed ? column : row) ||
            labels[i].column != labels[0].column + (transposed ? row : column))
            return false;
    }
    return true;
}

static void append_heading(GString *to, const printed *p)
{
    const element_label *labels = (const void *)p->labels->data;
    g_string_append_printf(to, "%s, ", p->show->name);
    append_origin(to, p);
    g_string_append_printf(to, ", pass %zu", p->pass + 1);
    const bool is_upright = is_block(labels, p->show, false);
    if (is_upright || is_block(labels, p->show, true)) {
        append_label_block(g_string_append(to, ": "), labels[0], labels[p->labels->len - 1]);
        g_string_append(to, is_upright || p->show->rows == 1 ? "" : ", transposed");
    }
    g_string_append_c(to, '\n');
}

/* An element's label if it has one and they are wanted, else its value. */
static void append_cell(GString *to, const printed *p, size_t index, bool as_label)
{
    const element_label label = g_array_index(p->labels, element_label, index);
    if (as_label && label.source)
        append_label_block(to, label, label);
    else
        append_lane(to, p->record.values, index);
}

static bool is_same_value(const printed *p, size_t one, size_t other)
{
    return !g_array_index(p->labels, element_label, other).source &&
           glass_capture_bits(p->record.values, one) == glass_capture_bits(p->record.values, other);
}

/* "A[33][0..19]  0 x12" */
static void append_folded_row(GString *to, const printed *p, size_t row)
{
    const element_label *labels = (const void *)p->labels->data;
    const size_t start = row * p->show->columns, end = start + p->show->columns;
    for (size_t i = start, length; i < end; i += length) {
        g_string_append(to, i > start ? "  " : "");
        length = label_run_length(labels + i, end - i);
        if (labels[i].source) {
            append_label_block(to, labels[i], labels[i + length - 1]);
            continue;
        }
        while (i + length < end && is_same_value(p, i, i + length))
            length++;
        append_lane(to, p->record.values, i);
        if (length > 1)
            g_string_append_printf(to, " x%zu", length);
    }
}

/* The texts of all cells, or of all folded rows. `*width` is the widest's. */
static GStrv texts_of(const printed *p, bool folded, bool as_labels, int *width)
{
    const size_t count = folded ? p->show->rows : p->labels->len;
    GStrv texts = g_new0(char *, count + 1);
    *width = 0;
    for (size_t i = 0; i < count; i++) {
        GString *text = g_string_new(NULL);
        if (folded)
            append_folded_row(text, p, i);
        else
            append_cell(text, p, i, as_labels);
        *width = MAX(*width, (int)text->len);
        texts[i] = g_string_free(text, FALSE);
    }
    return texts;
}

void append_tile(GString *to, const printed *p, bool with_values)
{
    bool has_labels = false;
    for (guint i = 0; i < p->labels->len; i++)
        has_labels |= g_array_index(p->labels, element_label, i).source != HOLDS_UNKNOWN;
    const size_t rows = p->show->rows, columns = p->show->columns;
    int cell_width, fold_width;
    g_auto(GStrv) cells = texts_of(p, false, !with_values, &cell_width);
    const bool folds = has_labels && (with_values || columns * (size_t)(cell_width + GAP) > PAGE_WIDTH);
    g_auto(GStrv) folded = folds ? texts_of(p, true, true, &fold_width) : NULL;
    const int index_width = snprintf(NULL, 0, "%zu", rows - 1);

    append_heading(to, p);
    for (size_t row = 0; row < rows; row++) {
        g_string_append_printf(to, "  [%*zu]", index_width, row);
        if (folds)
            g_string_append_printf(to, "  %-*s", with_values ? fold_width : 0, folded[row]);
        g_string_append(to, folds && with_values ? "  =" : "");
        for (size_t column = 0; (!folds || with_values) && column < columns; column++)
            g_string_append_printf(to, "%*s", cell_width + GAP, cells[row * columns + column]);
        g_string_append_c(to, '\n');
    }
}
