/* The destination of -o. A regular file changes all at once or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "inspect/base/cleanup.h"
#include "inspect/base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream; /* is stdout itself for "-", /dev/stdout and the like */
    char *name;
    char *target, *draft; /* null when the stream goes straight to its destination */
    cleanup_ticket ticket;
} output;

output *output_open(const char *path, GError **error);
/* Puts what was written in place. */
bool output_commit(output *out, GError **error);
/* Discards whatever was not committed. */
void output_free(output *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(output, output_free)

#endif
