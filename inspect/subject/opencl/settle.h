/* Works out an OpenCL kernel's launch and convention, with a stand-in where the kernel or its device is no
 * help. */
#ifndef INSPECT_SUBJECT_OPENCL_SETTLE_H
#define INSPECT_SUBJECT_OPENCL_SETTLE_H

#include "inspect/subject/subject.h"

/* Leaves `s` with a runner of the user's own source, on its own device. */
bool opencl_settle(subject *s, GError **error);

#endif
