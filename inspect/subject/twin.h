/* An OpenCL kernel's twin: the same source compiled for this CPU, with runtime/twin/ in place of a device.
 * A device cannot be stepped, but the twin can. */
#ifndef INSPECT_SUBJECT_TWIN_H
#define INSPECT_SUBJECT_TWIN_H

#include "inspect/subject/subject.h"

/* Built on first use, and owned by `s`. It has the same convention, and needs a twin_order before a call. */
subject *subject_twin(subject *s, GError **error);
/* The name of the __local array at an address of the twin; null if there is none, or `s` has no twin. */
char *twin_local_array(const subject *s, uint64_t address);

#endif
