/* Settles how an OpenCL kernel is launched: by the options, its attribute, its source, and what it writes. */
#ifndef INSPECT_SUBJECT_OPENCL_PLAN_H
#define INSPECT_SUBJECT_OPENCL_PLAN_H

#include "inspect/subject/subject.h"

/* Sets s->launch, and may add to the program's notes. Fails, naming the option, where it cannot tell. */
bool plan_launch(subject *s, GError **error);
/* The sizes whose multiples suit both the launch and --multiple-of; for either layout if it is unknown. */
shape plan_multiples(const subject *s, matrix_layout layout);

#endif
