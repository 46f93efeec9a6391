/* libglassmm_bare.a: all of glassmm.h for AArch64 with no libc, heap or threads. */
#ifndef GLASSMM_BAREMETAL_H
#define GLASSMM_BAREMETAL_H

#include <glassmm/glassmm.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With this much workspace a product takes the same route as on one thread under Linux. */
#define GLASS_WORKSPACE_BYTES ((size_t)6 << 20)

/* Lends the library memory to pack into, of any size and alignment; null takes it back. Not to be called
 * while a product runs.
 *
 * Products are right with less, or with none: they then pack smaller blocks, down to 16 KB on the stack.
 * So does one that starts while another core or an interrupted product has the workspace. */
GLASS_API void glass_set_workspace(void *memory, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
