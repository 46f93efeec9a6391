/* What every subcommand shares: its options, its notes on stderr and its JSON on stdout. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "cli/commands.h"

#include <jansson.h>

#define KERNEL_ENDINGS "c|h|inc|cc|cpp|cxx|hpp|hh|hxx|s|S|sx|o|so|so.*"
#define MATRIX_ENDINGS "npy|csv|tsv|txt|mtx"

typedef struct {
    const char *operands; /* "A B", or null if the subcommand takes none */
    const char *summary;
    const char *examples; /* "Examples:", the commands indented, then any notes */
    const char *endings;  /* of the files that it takes, for completion: "c|cpp" */
    bool takes_programs;  /* whose names may end in anything */
} command_help;

typedef struct {
    const command_help *help;
    GArray *options; /* of GOptionEntry, with an empty one at the end; for reading, not for parsing */
} command_syntax;

/* Runs the subcommand only until it hands its options to console_parse_options. The caller frees the array.
 */
command_syntax console_syntax_of(const subcommand *command);

/* The option that a word such as "--output" or "-o" names, or null. */
const GOptionEntry *console_find_option(const GOptionEntry *options, const char *word);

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
