/* What is known before any call: the options, the debug information, and whether they agree. */
#ifndef INSPECT_SUBJECT_INFER_GIVEN_H
#define INSPECT_SUBJECT_INFER_GIVEN_H

#include "inspect/subject/infer/readings.h"
#include "inspect/subject/subject.h"

/* The signature from the debug information, or else from --args, or else from `kinds`: a letter for each
 * parameter, i, p or f. `type` is that of the elements, and of alpha and beta where nothing declares theirs.
 */
bool given_convention(const subject *s, const char *kinds, element_type type, signature *sig, convention *c,
                      GError **error);
/* False if neither --type nor the signature tells. */
bool given_type(const subject *s, element_type *type);
/* Copies into `c` what the parameters' types say of the roles that they now have. */
void given_array_types(const signature *sig, convention *c);
/* Refuses a settled convention that contradicts the signature or an option. */
bool given_accepts(const subject *s, const convention *c, GError **error);

#endif
