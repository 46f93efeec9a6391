/* The reader and writer of each format. Only file.c chooses among them. */
#ifndef CLI_MATRIX_FORMATS_H
#define CLI_MATRIX_FORMATS_H

#include "cli/matrix/file.h"

#define NPY_MAGIC "\x93NUMPY"
#define MARKET_BANNER "%%MatrixMarket"

/* A whole file. A zero byte follows its contents. */
typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
    progress *step;
    GPtrArray *notes;
} input;

matrix *npy_read(const input *in, GError **error);
matrix *market_read(const input *in, GError **error);
matrix *table_read(const input *in, const table_options *options, GError **error);

matrix_writer npy_write, market_write, csv_table_write, tab_table_write, space_table_write;

#endif
