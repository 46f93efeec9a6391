/* The folder through which the command and the loader layer talk: settings go in, and programs, launches and
 * their raw records come out. Any number of processes and threads may write at once, and die at any moment.
 *
 * The command calls spool_prepare, runs the host with spool_environment, and calls spool_read when it has
 * ended. */
#ifndef INSPECT_CAPTURE_SPOOL_H
#define INSPECT_CAPTURE_SPOOL_H

#include "glassmm/capture.h"
#include "inspect/capture/rewrite.h"

#define SPOOL_VARIABLE "GLASSMM_CAPTURE_SPOOL"
/* The layer, for resources_find. */
#define SPOOL_LAYER_FILE "capture-layer.so"

typedef struct {
    char *device; /* the host sees only the first device that this names, as for opencl_choose; or null */
    char *source_name; /* see rewrite_request.name; may be null */
    glass_capture_filter filter;
    rewrite_show *shows;
    size_t show_count;
    size_t first_bytes; /* of a launch's buffer; 0 leaves it to the layer */
    size_t most_bytes;  /* that it may grow to; 0 is as much as the device allows */
} spool_settings;

typedef enum {
    SPOOL_REWRITTEN,
    SPOOL_SILENT,       /* it has nothing to capture */
    SPOOL_BINARY,       /* this and the next two run unchanged, so their printf is the device's own */
    SPOOL_IL,           /* such as SPIR-V */
    SPOOL_UNREWRITABLE, /* see `reason` */
} spool_origin;

/* One successful build or link. The arrays are as in `rewritten`; they may be empty, but are never null. */
typedef struct {
    spool_origin origin;
    char *reason;       /* or null */
    char *kernel_names; /* separated by semicolons; may be empty */
    GArray *sites;
    GPtrArray *missed, *notes, *unshown;
} spool_program;

typedef enum {
    SPOOL_UNFINISHED, /* the host ended first; there are no records */
    SPOOL_FINISHED,
    SPOOL_FAILED, /* see `reason`; there are no records */
} spool_outcome;

/* One launch of a kernel that can write records. */
typedef struct {
    const spool_program *program;
    char *kernel, *device, *platform;
    unsigned dimensions;
    size_t offset[3], global[3], local[3]; /* local is 0 where the driver chose */
    spool_outcome outcome;
    bool rerun;      /* the records are those of a second run, on copies of the inputs */
    guint64 dropped; /* records that did not fit */
    char *reason;    /* why it failed, or why it could not be run again with room for all; or null */
    char *records;   /* the path of a file that holds the used part of the buffer, header first; or null */
} spool_launch;

typedef struct {
    unsigned
        processes; /* that loaded the layer: with none, the host never reached a loader that takes layers */
    GPtrArray *programs; /* of spool_program, in the order built */
    GPtrArray *launches; /* of spool_launch, in the order enqueued */
    GPtrArray *problems; /* lines to tell and fail on, such as that no device has the name in the settings */
} spool_contents;

/* `folder` is absolute, and empty. */
bool spool_prepare(const char *folder, const spool_settings *settings, GError **error);
/* The "NAME=value" settings that load `layer`, with any layers that the user has. Free with g_strfreev. */
char **spool_environment(const char *folder, const char *layer);
spool_contents *spool_read(const char *folder, GError **error);
void spool_contents_free(spool_contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spool_contents, spool_contents_free)

#endif
