/* Lays out the matrices of one call in the child's memory. The caller chooses their values. */
#ifndef INSPECT_SUBJECT_STAGE_H
#define INSPECT_SUBJECT_STAGE_H

#include "inspect/base/product.h"
#include "inspect/subject/subject.h"

enum { STAGE_MAX_BYTES = 1 << 30 };

typedef enum {
    PLACE_ROOMY,    /* page-aligned, within margins so wide that a stray access lands in them */
    PLACE_AT_END,   /* the last element touches the guard, as nearly as the alignment lets it */
    PLACE_AT_START, /* the first element touches the guard */
    PLACE_SKEWED    /* roomy, and no more aligned than the convention promises */
} placement;

/* All that distinguishes one call from another, but for the values. */
typedef struct {
    shape size;
    size_t padding[3]; /* elements added to the strides of A, B and C, where the kernel takes them */
    double alpha, beta;
    unsigned vl;
    placement placement;
    unsigned roomy_matrices; /* bits, by matrix_id: those that are roomy whatever the placement */
} trial;

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_SCRATCH, MATRIX_COUNT } matrix_id;

static inline const char *matrix_name(matrix_id id)
{
    static const char *const names[MATRIX_COUNT] = {"A", "B", "C", "scratch"};
    return names[id];
}

/* Element [i][j] is data[i * step.row + j * step.column]. Indexes -before to extent + after - 1 are mapped.
 * Scratch is one row, shared out among the parameters that take it, and empty if there are none. */
typedef struct {
    void *data;
    uint64_t address;
    size_t rows, columns;
    strides step;
    size_t extent, before, after;
} staged_matrix;

/* Valid until the next stage is laid for that subject. */
typedef struct {
    subject *subject;
    trial trial;
    staged_matrix matrices[MATRIX_COUNT];
    call call;
} stage;

bool lies_by_columns(const convention *c, matrix_id id);

/* No padding, alpha 1, the beta that the update rule implies (0 for BLAS), roomy, --vl or else 512. */
trial trial_plain(const subject *s, shape size);

/* The value of lda, ldb or ldc. */
size_t trial_stride(const convention *c, const trial *t, matrix_id id);

/* Refuses a matrix or scratch of more than STAGE_MAX_BYTES. */
bool stage_lay(stage *st, subject *s, const trial *t, GError **error);
bool stage_run(const stage *st, outcome *out, GError **error);

/* False for padding and margins. */
bool staged_element(const staged_matrix *m, ptrdiff_t index, size_t *row, size_t *column);
/* The matrix whose window or guards hold the address, and the distance from its first element. */
bool stage_locate(const stage *st, uint64_t address, matrix_id *matrix, int64_t *byte_offset);

#endif
