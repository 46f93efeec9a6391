/* A user's kernel, built and linked with the harness, and what its debug information says of it. */
#ifndef INSPECT_SUBJECT_PROGRAM_H
#define INSPECT_SUBJECT_PROGRAM_H

#include "inspect/subject/request.h"
#include "inspect/subject/workdir.h"

enum { MAX_PARAMETERS = 20 };

typedef enum { PARAMETER_INTEGER, PARAMETER_F32, PARAMETER_F64, PARAMETER_POINTER } parameter_kind;

typedef struct {
    parameter_kind kind;
    char *name;   /* null if it has none */
    size_t bytes; /* of an integer */

    /* Of a pointer: */
    bool has_element; /* false for void and char, which suggest scratch */
    element_type element;
    bool is_const;
    bool is_local;     /* OpenCL's __local */
    size_t lanes;      /* 4 for OpenCL's float4 *; 0 on a CPU */
    bool is_row_table; /* float **: points to a pointer for each row */
    size_t row_length; /* 24 for float A[][24]; else 0 */
} parameter;

/* What a program of TARGET_OPENCL has in place of an object. */
typedef struct {
    char *source;   /* the user's files, each after a #line that names it */
    GArray *tokens; /* of that, preprocessed where the host has gcc */
    char *options;  /* for clBuildProgram: -I, -D and --cflags */
    char *device;   /* the name of the one that it runs on */
    bool is_simulated;
    size_t required_size[3];              /* reqd_work_group_size, or zeros */
    size_t most_items, spare_local_bytes; /* of a group, on that device */
} opencl_program;

typedef struct {
    char *name;     /* the first file as the user wrote it, or "built-in BACKEND" */
    char *function; /* as in the source */
    char *symbol;
    target target;
    char *executable; /* the harness, with the kernel's address in its pointer `glassmm_kernel` */

    bool has_signature; /* false for assembly, or code without debug information */
    parameter parameters[MAX_PARAMETERS];
    size_t parameter_count;
    bool expects_streaming, shares_za; /* __arm_streaming; __arm_in, _out or _inout("za") */

    GPtrArray *notes; /* strings to tell the user, such as what was mended in an old listing */

    char *object;       /* the ELF file that holds the kernel: compiled here, or the user's own .o or .so */
    GStrv compile_step; /* the command that makes it from the user's file, less -o; null if it came built */
    opencl_program *opencl; /* null for a CPU's kernel */
    workdir *folder;        /* holds what was built */
} program;

/* Builds so that a fault of the source survives: vector loads stay whole, and unset variables hold junk.
 * If the request is `unguarded`, the code is that of program_compile(). */
program *program_build(const request *r, GError **error);
/* For reading the code: compiles it as a user would, also for an ISA that this CPU lacks. No `executable`. */
program *program_compile(const request *r, GError **error);
void program_free(program *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(program, program_free)

#endif
