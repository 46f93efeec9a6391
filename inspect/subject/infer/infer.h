/* Works out how a kernel is called and what it means to compute, whether or not it does so correctly. */
#ifndef INSPECT_SUBJECT_INFER_INFER_H
#define INSPECT_SUBJECT_INFER_INFER_H

#include "inspect/subject/subject.h"

/* Sets s->convention, and may add to the program's notes. */
bool infer_convention(subject *s, GError **error);

#endif
