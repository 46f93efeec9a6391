/* The command line of glassmm capture. */
#ifndef CLI_CAPTURE_OPTIONS_H
#define CLI_CAPTURE_OPTIONS_H

#include "cli/kernel/origin.h"
#include "inspect/report/capture.h"

typedef struct {
    char **program; /* what follows "--", or null if a kernel is named */
    origin kernel;  /* of a program, only the request's device and function */
    spool_settings settings;
    capture_style style;
    char *path, *other_device;
    bool as_json;
} capture_options;

bool capture_parse_options(int argc, char **argv, capture_options *out, GError **error);
void capture_options_clear(capture_options *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(capture_options, capture_options_clear)

#endif
