/* Runs one experiment and says what went wrong in it, but not why. */
#ifndef INSPECT_CHECK_SWEEP_JUDGE_H
#define INSPECT_CHECK_SWEEP_JUDGE_H

#include "inspect/check/finding.h"
#include "inspect/check/sweep/experiment.h"

/* A set of bits: SYMPTOM_OF the fault of an outcome, and those below, which are read from memory. */
typedef unsigned symptoms;

#define SYMPTOM_OF(kind) (1u << (kind))
enum {
    SYMPTOM_VALUES = SYMPTOM_OF(FAULT_UNKNOWN + 1),
    SYMPTOM_STRAY_WRITE = SYMPTOM_OF(FAULT_UNKNOWN + 2), /* a margin or padding changed */
    SYMPTOM_INPUT_CHANGED = SYMPTOM_OF(FAULT_UNKNOWN + 3),
};

/* The cells of one matrix that changed, but should not have. */
typedef struct {
    size_t count;
    matrix_id matrix;
    ptrdiff_t first, last;
} changed_cells;

/* Valid until the next stage is laid. */
typedef struct {
    experiment experiment;
    stage stage;
    outcome outcome;
    symptoms seen;
    changed_cells strays, inputs;
    void *before[MATRIX_SCRATCH]; /* the filled_range of A, B and C, as it was */
} judgement;

/* The call is given at most `most_seconds`. */
bool judge(subject *s, const experiment *e, double most_seconds, judgement *out, GError **error);
void judgement_clear(judgement *j);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(judgement, judgement_clear)

/* A cell_state for each element of C, by rows; null if all are right, or C is too costly to recompute. */
uint8_t *judgement_cells(const judgement *j);
/* Equal for two calls that left the same bits in C. */
uint64_t judgement_digest(const judgement *j);

#endif
