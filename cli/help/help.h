/* The man page and completion. Both read the tables that the subcommands parse with, so neither can drift. */
#ifndef CLI_HELP_HELP_H
#define CLI_HELP_HELP_H

/* Prints the part of glassmm.1.in that describes the subcommands and their options, in roff. */
void help_print_manual(void);

/* Prints, for glassmm.bash, what may stand for the last of the words, which start at the subcommand. */
void help_complete(int count, char **words);

#endif
