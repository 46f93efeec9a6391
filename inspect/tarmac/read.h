/* Reads a Tarmac trace, as a stream, into events. */
#ifndef INSPECT_TARMAC_READ_H
#define INSPECT_TARMAC_READ_H

#include "inspect/event/event.h"

/* Null and 0 stand for "not given". Everything must outlive the source. */
typedef struct {
    const request *request; /* its function, args, shape, type, layout, transpositions, update and vl count */
    const char *at;         /* --at: "A=0x8000,B=0x9000,C=0xa000", and perhaps lda, ldb, ldc, alpha, beta */
    const char *program;    /* the ELF file that was run, for the names of functions and for source lines */
    const char *cpu;        /* --cpu: whose records to follow; by default the first to run an instruction */
    uint64_t max_steps;
} tarmac_options;

/* Whether the path is "-", ends in .tarmac, or names a file that starts with Tarmac records. */
bool tarmac_is_trace(const char *path);

/* "-" is standard input. With a function, the source gives its first call alone. */
event_source *tarmac_open(const char *path, const tarmac_options *options, GError **error);

#endif
