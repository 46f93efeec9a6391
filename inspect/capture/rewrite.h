/* Turns unedited OpenCL C into source whose printf calls write records (glassmm/capture.cl.h).
 * Needs GLib alone and keeps no state, since it also runs inside other people's programs. */
#ifndef INSPECT_CAPTURE_REWRITE_H
#define INSPECT_CAPTURE_REWRITE_H

#include "inspect/base/error.h"

/* An array to dump each time that the statement which starts on `line` has run; for a loop, the whole loop.
 * Rows and columns count numbers, not vectors, and may be fewer than the array has. */
typedef struct {
    unsigned line;
    char *name;
    unsigned rows, columns;
} rewrite_show;

/* Reads LINE:NAME:RxC, or LINE:NAME:C for one row. The caller frees show->name. */
bool rewrite_show_parse(const char *text, rewrite_show *show, GError **error);

/* Builds `source` on the device with the user's options, and returns its CL_PROGRAM_KERNEL_NAMES, to be freed
 * with g_free; null if it does not build. That is how the device's own macros come to decide #if. */
typedef char *rewrite_probe(const char *source, void *data);

typedef struct {
    const char *source;  /* the program's strings, joined with nothing between them */
    const char *options; /* for -D, -U and -I; may be null. Build the result with the same options. */
    const char *name;    /* of the source, for sites, logs and #include "..."; may be null */
    GHashTable *headers; /* name -> text, as given to clCompileProgram; may be null */
    const rewrite_show *shows;
    size_t show_count;
    rewrite_probe *probe; /* called only if an #if tests a name that source and options leave open */
    void *probe_data;
} rewrite_request;

/* One printf call after macro expansion, or one dump. A record names its site by the index. */
typedef struct {
    char *file;    /* null in the source itself, else the included file */
    unsigned line; /* for a printf in a macro, where the macro is used */
    char *function;
    char *format;     /* as bytes; empty for a dump, and if it is no literal: the record then carries it */
    char **arguments; /* the text of each recorded argument, null-terminated */
    int show;         /* index into the request's shows, or -1. A dump is an array record, row by row. */
    bool per_group;   /* a dump of local memory, which the group's first work-item makes */
} rewrite_site;

typedef struct {
    char *source;       /* null if there is nothing to capture: build the original */
    GArray *sites;      /* of rewrite_site */
    GPtrArray *kernels; /* names of the kernels that now take the buffer, last; the others are as they were */
    GPtrArray *missed;  /* "FILE:LINE: why", for each printf that is left to the device: tell, and fail */
    GPtrArray *notes;   /* "FILE:LINE: remark", to be told; nothing is lost */
    GPtrArray *unshown; /* for each of the request's shows: null, or why this source has no place for it */
} rewritten;

/* Fails on source that cannot be preprocessed. Build the original then: the device's log is the better
 * message, and if it does build, say that its output is not captured. */
rewritten *rewrite_source(const rewrite_request *request, GError **error);
void rewritten_free(rewritten *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rewritten, rewritten_free)

#endif
