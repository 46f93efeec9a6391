/* Matrix Market: a banner, comments, the sizes, then an entry on each line.
 *
 *     %%MatrixMarket matrix coordinate real general        or "array": every value, column by column
 *     3 4 2
 *     1 1 0.5
 *     3 2 -7 */
#include "cli/matrix/lines.h"
#include "cli/matrix/number.h"

#include <stdint.h>
#include <string.h>

typedef enum { STORAGE_ARRAY, STORAGE_COORDINATE } storage_kind;
typedef enum { FIELD_REAL, FIELD_DOUBLE, FIELD_INTEGER, FIELD_UNSIGNED, FIELD_PATTERN } field_kind;
typedef enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN } symmetry_kind;

typedef struct {
    lines *reader;
    GPtrArray *words;
    storage_kind storage;
    field_kind field;
    symmetry_kind symmetry;
    size_t rows, columns, entries;
    bool seen_below, seen_above;
} market;

static const char *word(const market *file, size_t index) { return g_ptr_array_index(file->words, index); }

static bool next_words(market *file, bool skip_comments)
{
    while (lines_next(file->reader)) {
        lines_split_words(file->reader, file->words);
        if (file->words->len > 0 && !(skip_comments && word(file, 0)[0] == '%'))
            return true;
    }
    return false;
}

/* The word's place among the choices, which are separated by ", ". */
static bool parse_choice(const market *file, size_t index, const char *choices, int *choice, GError **error)
{
    g_auto(GStrv) names = g_strsplit(choices, ", ", -1);
    for (*choice = 0; names[*choice]; ++*choice) {
        if (g_ascii_strcasecmp(word(file, index), names[*choice]) == 0)
            return true;
    }
    g_autofree char *quoted = number_quote(word(file, index));
    return fail_at_line(file->reader, error, "%s is not supported, only %s", quoted, choices);
}

static bool parse_banner(market *file, GError **error)
{
    if (!next_words(file, false) || file->words->len != 5 || !strcasestr(word(file, 0), &MARKET_BANNER[1]))
        return fail_at_line(file->reader, error, "expected a banner such as '%s matrix array real general'",
                            MARKET_BANNER);
    int object, storage, field, symmetry;
    if (!parse_choice(file, 1, "matrix", &object, error) ||
        !parse_choice(file, 2, "array, coordinate", &storage, error) ||
        !parse_choice(file, 3, "real, double, integer, unsigned-integer, pattern", &field, error) ||
        !parse_choice(file, 4, "general, symmetric, skew-symmetric, hermitian", &symmetry, error))
        return false;
    file->storage = (storage_kind)storage;
    file->field = (field_kind)field;
    file->symmetry = (symmetry_kind)symmetry;
    if (file->field == FIELD_PATTERN && file->storage == STORAGE_ARRAY)
        return fail_at_line(file->reader, error, "a pattern must be in coordinate form, not %s",
                            word(file, 2));
    return true;
}

static bool parse_count(const market *file, size_t index, const char *what, size_t least, size_t most,
                        size_t *count, GError **error)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(word(file, index), 10, least, most, &value, NULL)) {
        g_autofree char *quoted = number_quote(word(file, index));
        return fail_at_line(file->reader, error, "%s is %s, but the limit is %zu to %zu", what, quoted, least,
                            most);
    }
    *count = value;
    return true;
}

static bool parse_sizes(market *file, GError **error)
{
    bool sparse = file->storage == STORAGE_COORDINATE;
    if (!next_words(file, true) || file->words->len != (sparse ? 3 : 2))
        return fail_at_line(file->reader, error, "expected the sizes, as '%s'",
                            sparse ? "rows columns entries" : "rows columns");
    if (!parse_count(file, 0, "the number of rows", 0, INT32_MAX, &file->rows, error) ||
        !parse_count(file, 1, "the number of columns", 0, INT32_MAX, &file->columns, error))
        return false;
    if (file->symmetry != GENERAL && file->rows != file->columns)
        return fail_at_line(file->reader, error, "a symmetric matrix must be square, not %zux%zu", file->rows,
                            file->columns);
    if (sparse)
        return parse_count(file, 2, "the number of entries", 0, INT64_MAX, &file->entries, error);

    size_t below_diagonal = file->rows * (file->rows - 1) / 2;
    file->entries = file->symmetry == GENERAL          ? file->rows * file->columns
                    : file->symmetry == SKEW_SYMMETRIC ? below_diagonal
                                                       : below_diagonal + file->rows;
    return true;
}

static bool holds_integers(const market *file)
{
    return file->field != FIELD_REAL && file->field != FIELD_DOUBLE;
}

static bool parse_value(const market *file, double *value, GError **error)
{
    *value = 1;
    if (file->field == FIELD_PATTERN)
        return true;
    const char *text = word(file, file->words->len - 1);
    if (number_parse(text, '.', false, value) && (!holds_integers(file) || number_is_whole(*value)))
        return true;
    g_autofree char *quoted = number_quote(text);
    return fail_at_line(file->reader, error, "%s is not %s", quoted,
                        holds_integers(file) ? "an integer" : "a number");
}

static bool parse_position(market *file, size_t *row, size_t *column, GError **error)
{
    if (!parse_count(file, 0, "the row", 1, file->rows, row, error) ||
        !parse_count(file, 1, "the column", 1, file->columns, column, error))
        return false;
    --*row;
    --*column;
    file->seen_below |= *row > *column;
    file->seen_above |= *row < *column;
    if (file->symmetry != GENERAL && file->seen_below && file->seen_above)
        return fail_at_line(
            file->reader, error, "%s",
            "a symmetric file must list one triangle, but this lists both: mark it 'general'");
    return true;
}

/* Repeated entries add up, as they do in scipy and MATLAB. */
static void add_entry(const market *file, matrix *m, size_t row, size_t column, double value)
{
    double *values = m->values;
    values[matrix_index(m, row, column)] += value;
    if (file->symmetry != GENERAL && row != column)
        values[matrix_index(m, column, row)] += file->symmetry == SKEW_SYMMETRIC ? -value : value;
}

static size_t first_listed_row(const market *file, size_t column)
{
    return file->symmetry == GENERAL ? 0 : column + (file->symmetry == SKEW_SYMMETRIC);
}

static bool parse_entries(market *file, matrix *m, GError **error)
{
    bool sparse = file->storage == STORAGE_COORDINATE;
    guint width = (sparse ? 2 : 0) + (file->field != FIELD_PATTERN);
    size_t row = first_listed_row(file, 0), column = 0;
    for (size_t entry = 0; entry < file->entries; entry++) {
        if (!next_words(file, true))
            return fail_at_line(file->reader, error, "the file ends after %zu of its %zu entries", entry,
                                file->entries);
        if (file->words->len != width)
            return fail_at_line(file->reader, error, "entry has %u fields, but should have %u",
                                file->words->len, width);
        double value;
        if ((sparse && !parse_position(file, &row, &column, error)) || !parse_value(file, &value, error))
            return false;
        add_entry(file, m, row, column, value);
        if (++row == file->rows)
            row = first_listed_row(file, ++column);
    }
    if (next_words(file, true))
        return fail_at_line(file->reader, error, "more than the %zu entries that the sizes call for",
                            file->entries);
    return true;
}

matrix *market_read(const input *in, GError **error)
{
    g_auto(lines) reader = lines_begin(in);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    market file = {.reader = &reader, .words = words};
    if (!parse_banner(&file, error) || !parse_sizes(&file, error))
        return NULL;
    g_autoptr(matrix) m = matrix_new(file.rows, file.columns, ELEMENT_F64, error);
    if (!m) {
        g_prefix_error(error, "%s:%zu: ", in->name, reader.number);
        return NULL;
    }
    m->column_major = true;
    m->source = holds_integers(&file) ? SOURCE_INTEGERS : SOURCE_F64;
    return parse_entries(&file, m, error) ? g_steal_pointer(&m) : NULL;
}

void market_write(FILE *stream, const matrix *m, progress *step)
{
    fprintf(stream, "%s matrix array %s general\n%zu %zu\n", MARKET_BANNER,
            m->type == ELEMENT_I32 ? "integer" : "real", m->rows, m->columns);
    for (size_t column = 0; column < m->columns && !ferror(stream); column++) {
        progress_update(step, column, m->columns);
        for (size_t row = 0; row < m->rows; row++)
            fprintf(stream, "%s\n", number_format(m->type, matrix_get(m, row, column)).text);
    }
}
