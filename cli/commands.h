/* The subcommands. Each gets its own name as argv[0], and sets *error when it returns EXIT_CANNOT. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "inspect/base/error.h"

typedef enum { EXIT_DONE = 0, EXIT_FAULT_FOUND = 1, EXIT_CANNOT = 2 } exit_status;

typedef struct {
    const char *name;
    exit_status (*run)(int argc, char **argv, GError **error);
    const char *summary;
} subcommand;

/* The last has no name. */
extern const subcommand subcommands[];

/* Null if there is none. */
const subcommand *subcommand_find(const char *name);

exit_status command_mul(int argc, char **argv, GError **error);
exit_status command_bench(int argc, char **argv, GError **error);
exit_status command_check(int argc, char **argv, GError **error);
exit_status command_why(int argc, char **argv, GError **error);
exit_status command_trace(int argc, char **argv, GError **error);
exit_status command_explain(int argc, char **argv, GError **error);
exit_status command_capture(int argc, char **argv, GError **error);
exit_status command_info(int argc, char **argv, GError **error);

#endif
