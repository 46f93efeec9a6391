/* Says why there is no kernel to call, and what would make one. Each function is false. */
#ifndef INSPECT_SUBJECT_COMPILE_REFUSAL_H
#define INSPECT_SUBJECT_COMPILE_REFUSAL_H

#include "inspect/subject/compile/choice.h"

bool refuse_function(const char *file, const function *f, GError **error);
/* `own` holds the user's functions, as candidates. Speaks of the one that was most likely meant. */
bool explain_absence(const GPtrArray *units, const GArray *own, GError **error);
/* For a --function that is none of `names`. */
bool explain_unknown(const GPtrArray *units, const char *names, const char *wanted, GError **error);

#endif
