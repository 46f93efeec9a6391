/* One of the user's files, on its way from source to the functions that it holds. */
#ifndef INSPECT_SUBJECT_COMPILE_UNIT_H
#define INSPECT_SUBJECT_COMPILE_UNIT_H

#include "inspect/subject/compile/evidence.h"
#include "inspect/subject/compile/object.h"
#include "inspect/subject/compile/outline.h"
#include "inspect/subject/compile/toolchain.h"

typedef enum { UNIT_C, UNIT_CXX, UNIT_ASSEMBLY, UNIT_MACRO_ASSEMBLY, UNIT_BUILT } unit_kind;

typedef struct {
    char *path;   /* as the user wrote it */
    char *prefix; /* of the files made from it */
    unit_kind kind;
    char *text; /* of assembly; of C and C++, once preprocessed */
    outline *outline;
    GStrv compile_step;
    object *object;
} unit;

/* `number` tells its files from the other units'. A .o or .so is read at once. */
unit *unit_open(const char *path, const workdir *folder, unsigned number, GError **error);
void unit_free(unit *u);

static inline bool unit_is_source(const unit *u) { return u->kind == UNIT_C || u->kind == UNIT_CXX; }

/* Adds to `e` what the branches that remain use. */
bool unit_preprocess(unit *u, const toolchain *tools, evidence *e, GError **error);
/* Sets u->object. C and C++ must have been preprocessed for the same target. */
bool unit_compile(unit *u, const toolchain *tools, GPtrArray *notes, GError **error);

/* Whether it is a regular file that may be read. */
bool unit_is_readable(const char *path, GError **error);

#endif
