/* Sorts a survey's failures into independent causes. */
#ifndef INSPECT_CHECK_SWEEP_CAUSE_H
#define INSPECT_CHECK_SWEEP_CAUSE_H

#include "inspect/check/sweep/survey.h"

typedef enum {
    STEADY,
    UNSTEADY,          /* identical calls give different results */
    UNSTEADY_ON_ZEROS, /* and a product of zeros is not zero, so they come from elsewhere */
} steadiness;

typedef struct {
    symptoms symptom; /* one */
    experiment smallest;
    steadiness steadiness;
    size_t cured_by_align;    /* the alignment that cures it, or 0 */
    unsigned failing_lengths; /* the vector lengths, ORed, if there are some that never fail so; else 0 */
} cause;

/* Of cause, the root first. */
GArray *causes_find(survey *sv);

/* Of experiment: the recorded calls that show the symptom, the plainest and smallest first. */
GArray *failures_showing(const survey *sv, symptoms symptom);
/* A size of 1 makes rows and columns, and a term and its sum, look alike. */
size_t smallest_telling_size(symptoms symptom);

#endif
