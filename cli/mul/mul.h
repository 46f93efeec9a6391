/* The steps of glassmm mul: options -> operands -> type -> backend -> report. */
#ifndef CLI_MUL_H
#define CLI_MUL_H

#include "cli/matrix/file.h"
#include "inspect/check/reference.h"
#include "inspect/opencl/resident.h"
#include "inspect/subject/emulator.h"

typedef enum { FILL_RANDOM, FILL_INDEX } fill_kind;

/* Arrays of two are for A, then B. */
typedef struct {
    GStrv paths; /* null when the operands are generated */
    table_options tables[2];
    shape generated_size;
    fill_kind fill;
    gboolean transpose[2];
    bool type_given;
    element_type type;
    char *backend, *device;
    unsigned vl; /* 0 if not given */
    char *output_path;
    gboolean verify, as_json;
} mul_request;

typedef struct {
    const mul_request *request;
    matrix *operands[2]; /* op(A) and op(B) */
    matrix *c;
    product call;
    const char *backend; /* the one that ran */
    resident *device;    /* null unless that is opencl */
    char *runner;        /* the program that runs it; null when this process does */
    launcher launch;     /* how the runner starts */
    unsigned vl;         /* the streaming vector length in bits, where the runner uses SME */
    double seconds;      /* not measured in the runner: emulated time means nothing */
    verification verdict;
    GPtrArray *notes;
} mul_job;

/* options.c */
bool mul_parse_request(int argc, char **argv, mul_request *request, GError **error);
void mul_request_clear(mul_request *request);

/* operands.c: reads or generates them. Afterwards they have one type, and their sizes match. */
bool mul_prepare_operands(mul_job *job, GError **error);

/* type.c: the request's type if it has one. Adds a note where the choice or its effect may surprise. */
element_type mul_choose_type(const mul_request *request, const matrix *a, const matrix *b, GPtrArray *notes);

/* backend.c: decides where a product runs. Running fills C from job->call, and sets
 * job->backend and job->seconds. */
bool mul_select_backend(mul_job *job, GError **error);
bool mul_run_backend(mul_job *job, GError **error);

/* runner.c */
bool mul_run_in_runner(mul_job *job, GError **error);

/* report.c */
void mul_print_abridged(const matrix *c);
void mul_print_summary(const mul_job *job);
void mul_print_json(mul_job *job);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mul_request, mul_request_clear)

#endif
