/* Tells the user of whatever in a convention was chosen rather than seen. */
#ifndef INSPECT_SUBJECT_INFER_REMARKS_H
#define INSPECT_SUBJECT_INFER_REMARKS_H

#include "inspect/subject/infer/rank.h"

/* Where another of the ranked readings runs as well as the best: a note if names decide, and else a failure.
 */
bool remark_on_ties(subject *s, const GArray *readings, rank_goal goal, GError **error);
void remark_on_choices(subject *s, const signature *sig, const reading *best);

#endif
