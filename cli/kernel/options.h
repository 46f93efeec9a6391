/* The options that say which kernel to run and how. They mean the same in every subcommand that takes one. */
#ifndef CLI_KERNEL_OPTIONS_H
#define CLI_KERNEL_OPTIONS_H

#include "cli/console.h"
#include "inspect/subject/subject.h"

/* Reads the kernel's files and options into `out`, and the subcommand's `own` options with them. */
bool kernel_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                          request *out, GError **error);

/* Builds and settles the subject, with a progress line, and with the notes on stderr. */
subject *kernel_open(const request *r, GError **error);
/* Its two halves. */
subject *kernel_build(const request *r, GError **error);
bool kernel_settle(subject *s, GError **error);

#endif
