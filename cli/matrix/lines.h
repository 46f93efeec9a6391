/* Walks a text file's lines, whether they end in LF, CRLF or CR. */
#ifndef CLI_MATRIX_LINES_H
#define CLI_MATRIX_LINES_H

#include "cli/matrix/formats.h"

typedef struct {
    const input *in;
    size_t offset;
    size_t number; /* of the current line, from 1 */
    GString *text; /* the current line, without its ending */
} lines;

lines lines_begin(const input *in);
bool lines_next(lines *reader);
void lines_clear(lines *reader);

/* Cuts the current line at runs of blanks. The words point into it. */
void lines_split_words(lines *reader, GPtrArray *words);

/* Like fail(), with "file:line: " in front. */
#define fail_at_line(reader, error, format, ...) \
    fail(error, "%s:%zu: " format, (reader)->in->name, (reader)->number, __VA_ARGS__)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lines, lines_clear)

#endif
