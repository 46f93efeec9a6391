/* Asks the driver, in a child, about the devices and about the kernels of a .cl file. */
#ifndef INSPECT_SUBJECT_OPENCL_BUILD_H
#define INSPECT_SUBJECT_OPENCL_BUILD_H

#include "inspect/subject/program.h"

#include <jansson.h>

/* {"devices": [{"name", "platform", "kind"}]}, the default first. With none, says what to install. */
json_t *opencl_list_devices(GError **error);
/* Fills in a program that has only its notes and its folder. `flags` are those of --cflags. */
bool opencl_build(program *p, const request *r, char *const *flags, GError **error);

#endif
