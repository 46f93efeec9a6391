/* Matrix files of any supported format. */
#ifndef CLI_MATRIX_FILE_H
#define CLI_MATRIX_FILE_H

#include "cli/matrix/matrix.h"
#include "cli/progress.h"

#include <stdio.h>

/* The user's answers to what a table leaves open. All zero means none were given. */
typedef struct {
    char decimal; /* '.' or ',' */
    bool skip_rows_given;
    size_t skip_rows, skip_columns;
} table_options;

/* The path "-" is standard input. Adds a sentence to `notes` for anything that was passed over. */
matrix *matrix_read(const char *path, const table_options *options, GPtrArray *notes, GError **error);

/* A failed write is left in the stream's error flag. */
typedef void matrix_writer(FILE *stream, const matrix *m, progress *step);

/* Chosen by the extension; CSV if there is none. */
matrix_writer *matrix_writer_for(const char *path, GError **error);

#endif
