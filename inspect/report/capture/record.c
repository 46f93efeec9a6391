/* Words for a record's origin, values and labels. */
#include "inspect/report/capture/record.h"

#include "inspect/base/digits.h"
#include "inspect/report/text.h"

#include <float.h>
#include <math.h>

void append_origin(GString *to, const printed *p)
{
    const glass_capture_record *r = &p->record;
    digits_append(g_string_append(to, "launch "), p->launch_number);
    const bool is_of_group = p->show && p->per_group;
    for (size_t d = 0; (launch_has_groups(p->launch) || is_of_group) && d < r->dimensions; d++)
        digits_append(g_string_append(to, d ? "," : " group "), r->group[d]);
    for (size_t d = 0; !is_of_group && d < r->dimensions; d++)
        digits_append(g_string_append(to, d ? "," : " item "), r->global[d]);
    digits_append(g_string_append(to, " line "), r->line);
    if (p->file)
        text_append(g_string_append(to, " of "), INK_PLAIN, p->file);
}

size_t label_run_length(const element_label *labels, size_t count)
{
    const element_label first = labels[0];
    const bool goes_down = count > 1 && labels[1].row != first.row;
    uint32_t length = 1;
    while (first.source && length < count && labels[length].source == first.source &&
           labels[length].row == first.row + (goes_down ? length : 0) &&
           labels[length].column == first.column + (goes_down ? 0 : length))
        length++;
    return length;
}

static void append_index_range(GString *to, uint32_t first, uint32_t last)
{
    digits_append(g_string_append_c(to, '['), first);
    if (last != first)
        digits_append(g_string_append(to, ".."), last);
    g_string_append_c(to, ']');
}

void append_label_block(GString *to, element_label first, element_label last)
{
    g_string_append(to, element_source_name(first.source));
    append_index_range(to, first.row, last.row);
    append_index_range(to, first.column, last.column);
}

void append_labels(GString *to, const element_label *labels, size_t count)
{
    for (size_t i = 0, length; i < count; i += length) {
        length = label_run_length(labels + i, count - i);
        g_string_append(to, i ? ", " : "");
        if (labels[i].source)
            append_label_block(to, labels[i], labels[i + length - 1]);
        else
            g_string_append_c(to, '-');
    }
}

static void append_real(GString *to, double real, bool is_float)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
    for (int digits = is_float ? FLT_DIG + 1 : DBL_DIG; !isnan(real) && digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, real);
        const double back = g_ascii_strtod(text, NULL);
        if ((is_float ? (double)(float)back : back) == real)
            break;
    }
    g_string_append(to, text);
}

void append_lane(GString *to, const glass_capture_value *value, size_t lane)
{
    const uint64_t bits = glass_capture_bits(value, lane);
    const double real = glass_capture_real(value, lane);
    if (value->type == GLASS_CAPTURE_FLOAT || value->type == GLASS_CAPTURE_DOUBLE)
        append_real(to, real, value->type == GLASS_CAPTURE_FLOAT);
    else if (value->type == GLASS_CAPTURE_POINTER)
        digits_append_hex(to, bits);
    else if (real < 0)
        digits_append(g_string_append_c(to, '-'), -bits);
    else
        digits_append(to, bits);
}

void append_labelled_text(GString *to, const printed *p)
{
    const element_label *labels = (const void *)p->labels->data;
    size_t done = 0;
    for (size_t v = 0; v < p->record.value_count; v++) {
        const size_t lanes = value_lanes(&p->record.values[v]), end = p->spans[v].end;
        bool has_label = false;
        for (size_t lane = 0; lane < lanes; lane++)
            has_label |= labels[lane].source != HOLDS_UNKNOWN;
        if (has_label && end > done) {
            digits_append_text(to, p->text->str + done, end - done);
            append_labels(g_string_append(to, " ("), labels, lanes);
            g_string_append_c(to, ')');
            done = end;
        }
        labels += lanes;
    }
    digits_append_text(to, p->text->str + done, p->text->len - done);
}
