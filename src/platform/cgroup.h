/* The CPU quota that a container or a service manager puts on this process. */
#ifndef GLASSMM_PLATFORM_CGROUP_H
#define GLASSMM_PLATFORM_CGROUP_H

#include <stddef.h>

/* The tightest quota on this process's cgroup and its ancestors, rounded up to whole CPUs; 0 if there is
 * none. /proc and /sys are looked for under `root`. */
size_t gmm_cgroup_cpus(const char *root);

#endif
