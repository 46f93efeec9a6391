/* The files that the command needs at run time. They lie in BUILD/lib/glassmm/ for BUILD/glassmm, and in
 * PREFIX/lib/glassmm/ for PREFIX/bin/glassmm. The caller frees a path, which is absolute. */
#ifndef INSPECT_SUBJECT_RESOURCES_H
#define INSPECT_SUBJECT_RESOURCES_H

#include "inspect/base/error.h"

char *resources_find(const char *name, GError **error);

/* One that the build for Arm made, in the subfolder aarch64/. */
char *resources_find_arm(const char *name, GError **error);

#endif
