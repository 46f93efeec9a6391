/* Cuts a file or pipe into lines, in a buffer of fixed size. */
#ifndef INSPECT_TARMAC_LINES_H
#define INSPECT_TARMAC_LINES_H

#include "inspect/base/error.h"

#include <stdint.h>

/* Six times the longest record, which is a vector of 2048 bits. */
enum { TARMAC_MAX_LINE = 4096 };

typedef enum {
    LINE_WHOLE,
    LINE_UNENDED,  /* the last one, if no newline follows it */
    LINE_OVERLONG, /* only its start */
    LINE_SKIPPING, /* no text: more of an overlong line was passed over */
    LINE_NONE
} line_kind;

/* Without its line ending. Valid until the next call of either function below. */
typedef struct {
    line_kind kind;
    const char *text, *end;
    uint64_t number;
} tarmac_line;

typedef struct tarmac_lines tarmac_lines;

/* "-" is standard input. Refuses what is plainly not text. */
tarmac_lines *tarmac_lines_open(const char *path, GError **error);
void tarmac_lines_free(tarmac_lines *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tarmac_lines, tarmac_lines_free)

tarmac_line tarmac_lines_next(tarmac_lines *l);
/* Looks at the lines that follow, as far as the buffer reaches, until `visit` returns true. */
bool tarmac_lines_peek(tarmac_lines *l, bool (*visit)(const char *text, const char *end, void *context),
                       void *context);

uint64_t tarmac_lines_bytes_passed(const tarmac_lines *l);
/* The errno that ended the reading early, or 0. */
int tarmac_lines_failure(const tarmac_lines *l);

#endif
