/* Cuts a delimited text file into records of fields. */
#ifndef CLI_MATRIX_RECORDS_H
#define CLI_MATRIX_RECORDS_H

#include "cli/matrix/lines.h"

#include <csv.h>

typedef struct {
    lines source;
    char delimiter;    /* ' ' stands for any run of blanks */
    GPtrArray *fields; /* of the current record, less the empty ones at its end */
    GStringChunk *storage;
    struct csv_parser parser;
    bool complete;
} records;

/* Finds the delimiter, and passes over the lines that the options skip. */
void records_begin(records *reader, const input *in, const table_options *options);
/* Passes over blank lines and comments. A record of delimiters alone comes with no fields. */
bool records_next(records *reader);
void records_clear(records *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(records, records_clear)

#endif
