/* Prints what was captured, and how two captures differ. */
#ifndef INSPECT_REPORT_CAPTURE_H
#define INSPECT_REPORT_CAPTURE_H

#include "inspect/capture/account.h"
#include "inspect/capture/compare.h"

#include <stdio.h>

typedef struct {
    bool prefix;      /* each line says where it came from */
    bool labels;      /* follow the printed values that have one */
    bool tile_values; /* a tile shows values, also where it has labels */
} capture_style;

/* The kernel's text is not escaped: it is what the user's printf asked for. `*count` is of records. */
bool capture_write_text(FILE *stream, const capture_run *run, const capture_style *style, size_t *count,
                        GError **error);
bool capture_write_json(FILE *stream, const capture_run *run, const capture_account *account, GError **error);

void comparison_write_text(FILE *stream, const comparison *c);
/* `c` is null if the runs were too incomplete to be compared. */
void comparison_write_json(FILE *stream, const comparison *c, const capture_account *account);

#endif
