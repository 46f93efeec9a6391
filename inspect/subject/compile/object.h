/* What an ELF object or shared library holds: its functions, whom they name, and the instructions they use.
 */
#ifndef INSPECT_SUBJECT_COMPILE_OBJECT_H
#define INSPECT_SUBJECT_COMPILE_OBJECT_H

#include "inspect/subject/program.h"

/* All strings here are interned. */
typedef struct {
    const char *symbol;
    const char *name, *qualified; /* "gemm" and "blas::gemm" */
    const char *title;            /* "gemm<float>" */
    bool is_global, is_weak;
    size_t section;
    uint64_t offset, size; /* the size is 0 if assembly gave none */

    bool has_signature;
    parameter parameters[MAX_PARAMETERS];
    size_t parameter_count; /* may exceed the array, with an obstacle */
    const char *obstacle;   /* why it cannot be called, and the remedy; else null */
} function;

/* A function's use of a symbol or another function. `from` is "" for a use in data. */
typedef struct {
    const char *from, *to;
} mention;

typedef struct {
    char *path;
    bool is_shared, needs_cxx, needs_openmp;
    const char *soname;
    target target; /* the least that runs all its instructions */
    bool uses_za, starts_streaming, starts_za;
    GArray *functions, *mentions;
    GPtrArray *undefined;
} object;

object *object_read(const char *path, GError **error);
/* Only the functions of a linked program. Their offsets are addresses, as in a shared library. */
object *object_read_linked(const char *path, GError **error);
void object_free(object *o);

#endif
