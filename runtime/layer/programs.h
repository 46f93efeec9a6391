/* The host's programs. They are in the registry, where each of their kernels holds a reference too. */
#ifndef RUNTIME_LAYER_PROGRAMS_H
#define RUNTIME_LAYER_PROGRAMS_H

#include "runtime/layer/shadow.h"

bool program_has_shadow(cl_program program);
/* A new reference, or null if the program runs unchanged on that device. */
shadow *program_shadow(cl_program program, cl_device_id device);

#endif
