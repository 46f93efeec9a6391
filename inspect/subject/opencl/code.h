/* The little that must be read from a kernel's text to find its unset variables, and to put Oclgrind's
 * reports into its author's names. Macros are not expanded, so every answer may be "unknown". */
#ifndef INSPECT_SUBJECT_OPENCL_CODE_H
#define INSPECT_SUBJECT_OPENCL_CODE_H

#include "inspect/base/error.h"

/* The file with its comments, strings and directives turned to spaces; empty if it cannot be read. */
char *code_read(const char *path);

/* The array or pointer that the load or store at this place goes through; null if unknown. */
char *code_accessed_name(const char *code, int line, int column);

/* The first barrier between two lines, or 0. `fences` is set to its argument. */
int code_barrier_between(const char *code, int first, int last, char **fences);

typedef struct {
    char *name;
    bool is_local;
    int line;
    size_t end; /* the offset just past its declaration */
} bare_variable;

/* Of bare_variable: those that functions declare without a value, but for pointers. */
GArray *code_bare_variables(const char *code);
/* A loop, on one line, that zeroes it. `pointed_bytes` is 0 unless it is a pointer to that many. */
char *code_zeroing(const bare_variable *v, size_t pointed_bytes);
/* The offset just past the brace that opens a function's body, or 0. */
size_t code_body_start(const char *code, const char *function);
/* The line that reads the variable, in the block that holds offset `from`; 0 unless there is just one. */
int code_only_reading_line(const char *code, size_t from, const char *name);

#endif
