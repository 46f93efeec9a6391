/* Arguments, output and the exit status, by semihosting: the debugger or the emulator does the work. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_RIGHT, EXIT_WRONG, EXIT_REFUSED, EXIT_TRAPPED };

/* The program's name, then its arguments, with spaces between. False if they do not fit. */
bool host_command_line(char *line, size_t capacity);

/* Knows %s, %lu, %lx, and %.0f below 2^64. */
__attribute__((format(printf, 1, 2))) void print(const char *format, ...);

/* Prints to the host's stderr, and exits. */
__attribute__((format(printf, 2, 3))) _Noreturn void fail(int status, const char *format, ...);

_Noreturn void host_exit(int status);

#endif
