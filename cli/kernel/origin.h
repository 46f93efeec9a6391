/* Where events come from: a kernel that is called here, a linked program, or a Tarmac file. */
#ifndef CLI_KERNEL_ORIGIN_H
#define CLI_KERNEL_ORIGIN_H

#include "cli/console.h"
#include "cli/kernel/scalars.h"
#include "inspect/record/record.h"

typedef enum { ORIGIN_KERNEL, ORIGIN_PROGRAM, ORIGIN_TARMAC } origin_kind;

/* Starts zeroed, and must outlive the sources that it opens. */
typedef struct {
    origin_kind kind;
    request request; /* a linked program's arguments follow it in `files` */
    call_scalars scalars;
    uint64_t max_steps; /* 0 for no limit */
    bool has_max_steps;
    shape least; /* that a shape which is not given must reach */

    unsigned call;                /* of a linked program: from 1, or 0 if not given */
    char *fill, *matrix_files[3]; /* the values that a kernel is given */
    char *at, *program, *cpu;     /* of a Tarmac file */

    subject *subject; /* of a kernel, once it is prepared */
    double *shown[3];
} origin;

/* Reads the options that say what to run or read, and the subcommand's `own` with them. */
bool origin_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                          origin *out, GError **error);
/* Fails for an OpenCL kernel, whose instructions `command` cannot show. */
bool origin_has_instructions(const origin *o, const char *command, GError **error);
/* Likewise, for a subcommand that only calls a kernel. */
bool origin_parse_call_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                               origin *out, GError **error);
/* Refuses an -o that is one of the origin's files, or of `others`. Either may be null. */
bool origin_spares_inputs(const origin *o, const char *path, char **others, GError **error);
/* Whether the user chose the values, and so wants to see them. */
static inline bool origin_has_values(const origin *o) { return o->fill || o->matrix_files[0]; }

/* Builds a kernel, and reads its matrix files, whose sizes then stand as --shape. Does nothing for the other
 * kinds, or a second time. */
bool origin_prepare(origin *o, GError **error);
/* Only its first step, for a kernel: the subject has just its program. */
bool origin_build(origin *o, GError **error);
/* Refuses a shape that the prepared kernel cannot take, and sets `shown` as --fill says. */
bool origin_choose_values(origin *o, shape size, GError **error);
/* Prepares too. A kernel is called as `t` says; if that is null, at --shape or else at a readable shape. Of
 * `options`, which may be null, only the skip counts. */
event_source *origin_open(origin *o, const trial *t, const record_options *options, GError **error);
/* Prints the source's notes on stderr, and forgets them. */
void origin_print_notes(event_source *source);

void origin_clear(origin *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(origin, origin_clear)

#endif
