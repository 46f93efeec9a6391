/* Reads the command line of glassmm bench, and applies the defaults. */
#ifndef CLI_BENCH_OPTIONS_H
#define CLI_BENCH_OPTIONS_H

#include "inspect/base/error.h"

typedef struct {
    GArray *workloads;     /* of workload */
    GArray *types;         /* of element_type */
    GArray *thread_counts; /* of unsigned */
    GStrv peers;           /* may be null */
    char *backend;         /* may be null */
    char *device;          /* may be null */
    unsigned rounds;
    gboolean keep_overrides, json;
} bench_options;

/* Clear the options whether or not this succeeds. */
bool bench_options_parse(int argc, char **argv, bench_options *out, GError **error);
void bench_options_clear(bench_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_options, bench_options_clear)

#endif
