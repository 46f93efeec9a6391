/* Tables in .csv, .tsv and .txt files: optional titles and a header, then a matrix row on each line. */
#include "cli/matrix/cells.h"
#include "cli/matrix/number.h"
#include "cli/matrix/records.h"

#include <string.h>

typedef struct {
    const table_options *options;
    records *reader;
    cells numbers;
    size_t label_columns;
    size_t heading_line, heading_width; /* of the last title or header; 0 if there is none */
    size_t counting_line;               /* the first row, if it is 0, 1, 2... */
    size_t empty_line;                  /* a record of empty cells below the first row */
    size_t rows, columns, capacity;
    double *values;
    bool has_fractions;
} table;

static const char *field(const table *t, size_t index) { return g_ptr_array_index(t->reader->fields, index); }

static size_t field_count(const table *t) { return t->reader->fields->len; }

/* pandas names unnamed columns 0, 1, 2... */
static bool counts_from_zero(const table *t, size_t first)
{
    for (size_t i = first; i < field_count(t); i++) {
        if (!g_str_equal(field(t, i), number_format(ELEMENT_F64, (double)(i - first)).text))
            return false;
    }
    return true;
}

static bool is_heading(const table *t)
{
    /* A sentence that was cut into words may have numbers in it. */
    if (t->reader->delimiter == ' ' && field_count(t) > 1 && cell_is_label(field(t, 0)) &&
        cell_is_label(field(t, 1)))
        return true;
    if (*field(t, 0) == '\0' && field_count(t) > 2 && counts_from_zero(t, 1))
        return true;
    for (size_t i = 0; i < field_count(t); i++) {
        if (*field(t, i) != '\0' && !cell_is_label(field(t, i)))
            return false;
    }
    return true;
}

static void take_heading(table *t)
{
    t->heading_line = t->reader->source.number;
    t->heading_width = field_count(t);
    /* pandas, R and spreadsheets leave the corner above the row labels empty. */
    t->label_columns = MAX(t->options->skip_columns, *field(t, 0) == '\0');
}

static bool check_first_row(table *t, GError **error)
{
    const lines *source = &t->reader->source;
    if (field_count(t) <= t->label_columns)
        return fail_at_line(source, error, "row has no values beyond its first %zu columns",
                            t->label_columns);
    t->columns = field_count(t) - t->label_columns;
    if (t->label_columns > 0 && t->options->skip_columns == 0 && t->heading_width != field_count(t))
        return fail_at_line(source, error,
                            "row has %zu fields, but the header on line %zu has %zu: "
                            "say what to pass over with --skip-rows and --skip-columns",
                            field_count(t), t->heading_line, t->heading_width);
    if (t->label_columns == 0 && t->heading_width > 1 && t->heading_width + 1 == t->columns &&
        t->reader->delimiter != ' ')
        return fail_at_line(source, error,
                            "row has one field more than the header on line %zu: "
                            "use --skip-columns 1 if rows are labelled, or else --skip-rows %zu",
                            t->heading_line, t->heading_line);
    if (t->columns == 2 && t->reader->delimiter == ',' && !t->options->decimal &&
        g_str_has_suffix(source->in->name, ".tsv"))
        return fail_at_line(source, error, "%s",
                            "a comma in a .tsv file could be a decimal mark or a delimiter: "
                            "name the decimal mark with --decimal point or --decimal comma");
    if (!t->options->skip_rows_given && t->heading_width < 2 && t->columns > 2 &&
        counts_from_zero(t, t->label_columns))
        t->counting_line = source->number;
    return true;
}

static bool make_room_for_row(table *t, GError **error)
{
    if (t->rows < t->capacity)
        return true;
    size_t capacity = t->capacity + t->capacity / 2 + 1;
    double *values = g_try_realloc_n(t->values, capacity * t->columns, sizeof *values);
    if (!values)
        return fail_at_line(&t->reader->source, error, "out of memory after %zu rows", t->rows);
    t->values = values;
    t->capacity = capacity;
    return true;
}

static void suggest_skipping(const table *t, const char *text, size_t index, GError **error)
{
    bool may_label_row = index == t->label_columns && (*text == '\0' || cell_is_label(text));
    if (t->rows > 0 || !error || !*error)
        return;
    /* Below a header, a line that starts with numbers is data. */
    if (t->heading_width > 1 && index > t->label_columns)
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autofree char *columns = g_strdup_printf("; if it labels the rows, --skip-columns %zu", index + 1);
    g_set_error(error, GLASSMM_ERROR, 0, "%s. If the line is a heading, use --skip-rows %zu%s",
                cause->message, t->reader->source.number, may_label_row ? columns : "");
}

static bool take_row(table *t, GError **error)
{
    const lines *source = &t->reader->source;
    if (t->empty_line)
        return fail(error, "%s:%zu: every cell of the row is empty: delete it, or write 0 or nan",
                    source->in->name, t->empty_line);
    if (t->rows == 0 && !check_first_row(t, error))
        return false;
    size_t count = field_count(t) - MIN(field_count(t), t->label_columns);
    if (count != t->columns)
        return fail_at_line(source, error, "row has %zu value%s, but the rows above have %zu", count,
                            count == 1 ? "" : "s", t->columns);
    if (!make_room_for_row(t, error))
        return false;
    double *value = t->values + t->rows * t->columns;
    for (size_t i = t->label_columns; i < field_count(t); i++, value++) {
        if (!cells_parse(&t->numbers, field(t, i), i + 1, value, error)) {
            suggest_skipping(t, field(t, i), i, error);
            return false;
        }
        t->has_fractions |= !number_is_whole(*value);
    }
    t->rows++;
    return true;
}

static bool take_records(table *t, GError **error)
{
    const char *name = t->reader->source.in->name;
    while (records_next(t->reader)) {
        if (field_count(t) == 0) {
            if (t->rows > 0 && !t->empty_line)
                t->empty_line = t->reader->source.number;
        } else if (t->rows == 0 && is_heading(t)) {
            take_heading(t);
        } else if (!take_row(t, error)) {
            return false;
        }
    }
    if (t->rows == 0)
        return fail(error, "%s: no line is a row of numbers", name);
    if (t->counting_line && t->has_fractions)
        return fail(error,
                    "%s:%zu: the row 0, 1, 2... could be data or the names of the columns: "
                    "use --skip-rows %zu to keep it, or --skip-rows %zu to drop it",
                    name, t->counting_line, t->counting_line - 1, t->counting_line);
    return cells_check_decimal(&t->numbers, error);
}

static void note_what_was_assumed(const table *t, const input *in)
{
    if (t->heading_line) {
        bool labelled = t->label_columns > t->options->skip_columns;
        g_ptr_array_add(in->notes,
                        g_strdup_printf("%s: skipped the heading, which ends on line %zu%s", in->name,
                                        t->heading_line, labelled ? ", and the row labels" : ""));
    }
    if (t->heading_width > t->label_columns + t->columns && t->reader->delimiter != ' ')
        g_ptr_array_add(in->notes,
                        g_strdup_printf("%s:%zu: the heading has %zu fields, but the rows have %zu", in->name,
                                        t->heading_line, t->heading_width, t->label_columns + t->columns));
    if (t->counting_line)
        g_ptr_array_add(
            in->notes,
            g_strdup_printf("%s:%zu: read 0, 1, 2... as data; if it names the columns, use --skip-rows %zu",
                            in->name, t->counting_line, t->counting_line));
}

matrix *table_read(const input *in, const table_options *options, GError **error)
{
    g_auto(records) reader;
    records_begin(&reader, in, options);
    table t = {
        .options = options,
        .reader = &reader,
        .label_columns = options->skip_columns,
        .numbers = {.source = &reader.source,
                    .delimiter = reader.delimiter,
                    .decimal = options->decimal,
                    .decimal_given = options->decimal != 0},
    };
    if (!take_records(&t, error)) {
        g_free(t.values);
        return NULL;
    }
    note_what_was_assumed(&t, in);
    matrix *m = g_new(matrix, 1);
    *m = (matrix){.rows = t.rows,
                  .columns = t.columns,
                  .axes = 2,
                  .type = ELEMENT_F64,
                  .source = t.has_fractions ? SOURCE_F64 : SOURCE_INTEGERS,
                  .values = t.values};
    return m;
}

static void write_delimited(FILE *stream, const matrix *m, char delimiter, progress *step)
{
    for (size_t row = 0; row < m->rows && !ferror(stream); row++) {
        progress_update(step, row, m->rows);
        for (size_t column = 0; column < m->columns; column++) {
            fputs(number_format(m->type, matrix_get(m, row, column)).text, stream);
            fputc(column + 1 < m->columns ? delimiter : '\n', stream);
        }
    }
}

void csv_table_write(FILE *stream, const matrix *m, progress *step) { write_delimited(stream, m, ',', step); }

void tab_table_write(FILE *stream, const matrix *m, progress *step)
{
    write_delimited(stream, m, '\t', step);
}

void space_table_write(FILE *stream, const matrix *m, progress *step)
{
    write_delimited(stream, m, ' ', step);
}
