/* The record of the experiments made on a kernel. None is made twice, and none once time is up. */
#ifndef INSPECT_CHECK_SWEEP_SURVEY_H
#define INSPECT_CHECK_SWEEP_SURVEY_H

#include "inspect/check/sweep/judge.h"

typedef enum { CASE_ONE_CALL = 1, CASE_TWO_CALLS = 2, CASE_ALL_CALLS = 4 } thoroughness;

typedef struct {
    experiment experiment;
    symptoms seen;
    thoroughness calls; /* of a case */
} observation;

typedef struct {
    subject *subject;
    GArray *calls; /* of observation: one for each experiment */
    GArray *cases; /* of observation: one for each survey_case, with the symptoms of all its calls */
    GHashTable *seen_in;
    size_t call_count, hangs, hangs_allowed;
    gint64 deadline;
    GError *error; /* the first; no call is made after it */
} survey;

void survey_init(survey *sv, subject *s);
void survey_clear(survey *sv);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(survey, survey_clear)

/* Starts a step of the check. Its work is bounded anyway: the allowance is for slow or hanging kernels. */
void survey_allow(survey *sv, double native_seconds, size_t hangs);
bool survey_is_spent(const survey *sv);

/* Makes the call afresh, whatever the allowance. False after an error. */
bool survey_judge(survey *sv, const experiment *e, judgement *out);
/* What the experiment showed; 0 if it was not made. */
symptoms survey_recall(const survey *sv, const experiment *e);
/* What it shows, from the record if it is there. */
symptoms survey_observe(survey *sv, const experiment *e);

/* Tries the sizes, strides, scalars and length of `e` with several placements and values. */
symptoms survey_case(survey *sv, const experiment *e, thoroughness calls, bool stop_at_failure);

#endif
