/* Reads the cells of one table, which must agree on their decimal mark. */
#ifndef CLI_MATRIX_CELLS_H
#define CLI_MATRIX_CELLS_H

#include "cli/matrix/lines.h"

typedef struct {
    const lines *source;
    char delimiter;
    bool decimal_given;
    char decimal;      /* the user's, else the first one seen, else 0 */
    bool decimal_sure; /* some value's mark cannot be a thousands separator */
    size_t first_marked_line;
    char first_marked[32];
} cells;

/* `column` counts from 1, for messages. */
bool cells_parse(cells *table, const char *text, size_t column, double *value, GError **error);

/* Call after the last cell: fails if 1,234 might have been either a fraction or a thousand. */
bool cells_check_decimal(const cells *table, GError **error);

/* True for a name or title, false for a number, a mistyped number or a sign that one is missing. */
bool cell_is_label(const char *text);

#endif
