/* Calls a kernel in a child, natively or under QEMU. It knows registers and buffers, but no matrices. */
#ifndef INSPECT_SUBJECT_RUNNER_H
#define INSPECT_SUBJECT_RUNNER_H

#include "inspect/event/registers.h"
#include "inspect/subject/launch.h"
#include "inspect/subject/program.h"
#include "inspect/subject/symbols.h"

/* The smallest page. A window is made of this machine's pages, which may be larger. */
enum { WINDOW_COUNT = 8, WINDOW_PAGE = 4096 };
/* An address nearer than this to a window's start lies in that window or its guards. */
#define WINDOW_REACH (INT64_C(1) << 36)

/* Memory shared with the child, between two wide guards. Its address depends only on its slot. */
typedef struct {
    uint8_t *data;
    uint64_t address; /* as the kernel sees it */
    size_t bytes;     /* whole pages */
} window;

typedef struct {
    parameter_kind kind;
    int64_t integer;
    double real;
    struct {
        unsigned slot;
        size_t offset, bytes; /* the buffer's place in that window */
    } pointer;
} argument;

typedef struct {
    argument arguments[MAX_PARAMETERS];
    size_t count;
    shape size;    /* for a launch that depends on it */
    ndrange range; /* for OpenCL */
    unsigned vl;   /* in bits, for SVE and SME */
    double seconds;
    /* Seeds what unset registers, ZA and the stack hold, so that a kernel that uses them shows it. */
    uint64_t junk;
} call;

typedef enum { CALL_RETURNED, CALL_FAULTED, CALL_HUNG, CALL_EXITED } call_ending;

/* What a kernel that returned did not leave as the ABI demands. */
typedef struct {
    char *registers; /* "d8-d15", "rbx, r12"; null if none */
    bool streaming_mode, za_state, control_flags;
} abi_breach;

typedef struct {
    call_ending ending;
    abi_breach abi;
    double seconds; /* that a call which returned took, by the child's own clock */
    int exit_status;
    char *last_words; /* the last line on stderr before abort() or exit(); else null */

    /* After a fault, and for a hang where the kernel was: */
    int signal, signal_code;
    uint64_t address;
    bool stack_overflow;
    registers *state;   /* null if the child died or hung without a report */
    uint8_t code[16];   /* the bytes at state->pc */
    source_place place; /* of the pc, or of the user's call into the library where it lies; also of exit() */
} outcome;

void outcome_clear(outcome *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, outcome_clear)

typedef struct runner runner;

runner *runner_open(const program *p, GError **error);

typedef struct {
    const char *device;          /* as --device takes it; null for the program's own */
    const char *const *settings; /* "NAME=value" for the child; ends in null */
    bool keeps_printf;           /* else its arguments are evaluated and nothing is printed */
    bool has_tight_buffers; /* each is just its matrix, for a device that checks bounds; else the window */
    bool starts_unawaited;  /* on the program's device only: the first call waits for the build */
} device_options;

/* Another runner for an OpenCL program, with windows of its own. A copy of the subject that holds it can be
 * staged. The options are copied. */
runner *runner_open_device(const program *p, const device_options *options, GError **error);
/* What an OpenCL runner's driver wrote to stderr during the last call. Valid until the next. */
const char *runner_driver_output(const runner *r);

void runner_close(runner *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runner, runner_close)

/* Sizes a window for the next calls, to at least `bytes`; its contents are the caller's to set. */
bool runner_window(runner *r, unsigned slot, size_t bytes, window *out, GError **error);
/* False only if the call could not be made: whatever the kernel does is an outcome. */
bool runner_call(runner *r, const call *c, outcome *out, GError **error);

/* The vector lengths that the kernel can be given, ascending, in bits; one 0 if it has none. */
const unsigned *runner_lengths(const runner *r, size_t *count);
bool runner_is_emulated(const runner *r);
symbols *runner_symbols(runner *r);

#endif
