/* What the user said about a kernel. Whatever is left unsaid is worked out from the file, or by running. */
#ifndef INSPECT_SUBJECT_REQUEST_H
#define INSPECT_SUBJECT_REQUEST_H

#include "inspect/base/element.h"
#include "inspect/base/shape.h"
#include "inspect/subject/target.h"

typedef enum { LAYOUT_UNKNOWN, LAYOUT_ROW, LAYOUT_COLUMN } matrix_layout;
typedef enum { UPDATE_UNKNOWN, UPDATE_SET, UPDATE_ADD, UPDATE_BLAS } update_rule;

/* Null and 0 stand for "not given". */
typedef struct {
    char **files;
    char *builtin, *function, *args;

    bool has_type, has_target;
    element_type type;
    target target;
    unsigned vl; /* in bits */

    matrix_layout layout;
    update_rule update;
    bool transpose_a, transpose_b;

    shape *shapes;
    size_t shape_count;
    shape multiple_of;
    size_t align;
    char *scratch_bytes; /* a size expression */
    double seconds;      /* after which a call counts as hung */

    char *device;                       /* part of an OpenCL device's name */
    char *global, *local, *local_bytes; /* size expressions; the first two, one for each dimension */

    char *cc, *cflags;
    char **includes, **defines;
    bool unguarded; /* the code is to be read, so nothing may be added to keep its faults visible */
} request;

/* As --layout and --update take them; null for the unknown ones. */
const char *layout_name(matrix_layout layout);
const char *update_name(update_rule update);

void request_clear(request *r);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

#endif
