/* Runs the products of tests/library on an OpenCL device. */
#ifndef GLASSMM_TESTS_RIG_H
#define GLASSMM_TESTS_RIG_H

#include "support/harness.h"

#include <glassmm/opencl.h>

typedef struct rig {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} rig;

/* Ends the program if there is no such device: as skipped, unless CI=true. */
rig open_rig(const char *device);
void close_rig(rig *on);

/* Each buffer ends where its matrix does, starts with poison before an offset, and allows only the access
 * that the product needs. */
bool is_right_on(const rig *on, product p);

#endif
