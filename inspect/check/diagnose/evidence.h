/* What a kernel made of exact inputs on several trials. A theory of its fault must predict all of it. */
#ifndef INSPECT_CHECK_DIAGNOSE_EVIDENCE_H
#define INSPECT_CHECK_DIAGNOSE_EVIDENCE_H

#include "inspect/check/finding.h"
#include "inspect/check/terms/exact.h"

typedef struct {
    stage stage; /* for its layout and trial: its memory has been reused */
    shape size;
    unsigned limit;
    double *got, *due; /* C by rows: what the kernel left, and what it should have */
    uint8_t *cells;    /* a cell_state for each */
    GArray *wrong;     /* of size_t: the places of the wrong ones, ascending */
} observation;

typedef struct {
    subject *subject;
    GPtrArray *seen; /* the observations with wrong elements */
    GError *error;   /* once set, no more calls are made */
} evidence;

void evidence_from_trials(evidence *ev, const trial *failing, size_t count);
/* Observes `base` at another size. Null unless that is allowed, and the kernel returns wrong values. */
const observation *evidence_add(evidence *ev, const trial *base, shape size);
void evidence_clear(evidence *ev);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evidence, evidence_clear)

static inline const observation *evidence_at(const evidence *ev, size_t i) { return ev->seen->pdata[i]; }

/* Sets the size of `t` to the nearest above `size` that the kernel takes. False if the user chose the shapes.
 */
bool trial_resize(const subject *s, trial *t, shape size);
/* Lays out a trial and fills every cell. */
bool evidence_stage(evidence *ev, stage *st, const trial *t, unsigned limit);
/* C by rows; null if the kernel did not return. */
double *evidence_call(evidence *ev, const stage *st);

/* What a cell held before the call. The row and column may lie outside the matrix. */
double observed_cell(const observation *o, factor cell);
double observed(const observation *o, matrix_id matrix, ptrdiff_t row, ptrdiff_t column);
/* The sum of an element's own products for k from `from` up to `to`, unscaled. */
double observed_sum(const observation *o, size_t i, size_t j, size_t from, size_t to);
/* alpha * sum + beta * C0[i][j] */
double observed_update(const observation *o, size_t i, size_t j, double sum);
bool observed_equal(const observation *o, double a, double b);

typedef double predictor(const void *theory, const observation *o, size_t i, size_t j);
/* Whether the theory gives the value of the wrong elements in every observation. */
bool evidence_fits(const evidence *ev, predictor *predict, const void *theory);

#endif
