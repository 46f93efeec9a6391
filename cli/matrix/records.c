/* Finds a table's delimiter and splits its lines, with libcsv for the quoting. */
#include "cli/matrix/records.h"

#include <string.h>

enum { FIELD_STORAGE_BLOCK = 4096 };

/* A spreadsheet's failed cell also begins with #: #N/A, #DIV/0!, #NAME?, or ### in a narrow column. */
static bool is_comment_or_blank(const char *line)
{
    line += strspn(line, " \t");
    if (*line == '#')
        return !g_regex_match_simple("^#(N/A|[A-Z/0]+[!?]|#+[,;\\t])", line, G_REGEX_RAW, 0);
    return *line == '\0' || *line == '%';
}

static bool is_all_numbers(const char *line)
{
    return strpbrk(line, "0123456789") && line[strspn(line, "0123456789.,;|+-eE\" \t")] == '\0';
}

static char delimiter_of(const char *line, const table_options *options)
{
    for (const char *candidate = ";|\t"; *candidate; candidate++) {
        if (strchr(line, *candidate))
            return *candidate;
    }
    bool commas_are_decimal = options->decimal == ',' && !strchr(line, '"');
    return (strchr(line, ',') && !commas_are_decimal) || strchr(line, '"') ? ',' : ' ';
}

/* Titles hold any punctuation, so the judge is the first line of numbers alone, or else the last line. */
static char find_delimiter(const input *in, const table_options *options)
{
    char delimiter = ',';
    g_auto(lines) reader = lines_begin(in);
    while (lines_next(&reader)) {
        const char *line = g_strstrip(reader.text->str);
        if (reader.number <= options->skip_rows || is_comment_or_blank(line))
            continue;
        delimiter = delimiter_of(line, options);
        if (is_all_numbers(line))
            break;
    }
    return delimiter;
}

void records_begin(records *reader, const input *in, const table_options *options)
{
    *reader = (records){
        .source = lines_begin(in),
        .delimiter = find_delimiter(in, options),
        .fields = g_ptr_array_new(),
        .storage = g_string_chunk_new(FIELD_STORAGE_BLOCK),
    };
    csv_init(&reader->parser, CSV_APPEND_NULL);
    csv_set_delim(&reader->parser, (unsigned char)reader->delimiter);
    csv_set_realloc_func(&reader->parser, g_realloc);
    csv_set_free_func(&reader->parser, g_free);
    while (reader->source.number < options->skip_rows && lines_next(&reader->source))
        continue;
}

static void add_field(void *text, size_t length, void *data)
{
    records *reader = data;
    char *field = g_string_chunk_insert_len(reader->storage, length > 0 ? text : "", (gssize)length);
    g_ptr_array_add(reader->fields, g_strstrip(field));
}

static void end_record(int terminator G_GNUC_UNUSED, void *data) { ((records *)data)->complete = true; }

/* A quoted field may run over several lines. */
static void split_delimited(records *reader)
{
    g_ptr_array_set_size(reader->fields, 0);
    g_string_chunk_clear(reader->storage);
    reader->complete = false;
    do {
        const GString *line = g_string_append_c(reader->source.text, '\n');
        csv_parse(&reader->parser, line->str, line->len, add_field, end_record, reader);
    } while (!reader->complete && lines_next(&reader->source));
    csv_fini(&reader->parser, add_field, end_record, reader);

    GPtrArray *fields = reader->fields;
    while (fields->len > 0 && *(const char *)g_ptr_array_index(fields, fields->len - 1) == '\0')
        g_ptr_array_remove_index(fields, fields->len - 1);
}

bool records_next(records *reader)
{
    while (lines_next(&reader->source)) {
        const char *line = reader->source.text->str;
        bool empty_cells = reader->delimiter == '\t' && *line == '\t' && line[strspn(line, "\t")] == '\0';
        if (is_comment_or_blank(line) && !empty_cells)
            continue;
        if (reader->delimiter == ' ')
            lines_split_words(&reader->source, reader->fields);
        else
            split_delimited(reader);
        return true;
    }
    return false;
}

void records_clear(records *reader)
{
    csv_free(&reader->parser);
    g_string_chunk_free(reader->storage);
    g_ptr_array_unref(reader->fields);
    lines_clear(&reader->source);
}
