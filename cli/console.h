/* What every subcommand shares: its options, its notes on stderr and its JSON on stdout. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "inspect/base/error.h"

#include <jansson.h>

typedef struct {
    const char *operands; /* "A B", or null if the subcommand takes none */
    const char *summary;
    const char *examples;
} command_help;

/* Reads the options of the subcommand argv[0], and answers --help. */
bool console_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *options,
                           GError **error);

/* Of GOptionEntry, with an empty one at the end: `own`, which ends so too, and then `more`. */
GArray *console_join_options(const GOptionEntry *own, const GOptionEntry *more, size_t count);

/* False unless the whole text is a finite number. */
bool console_parse_real(const char *text, double *value);

/* Prints "glassmm: <note>" on stderr. */
void console_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the value on stdout and releases it. */
void console_print_json(json_t *value);

#endif
