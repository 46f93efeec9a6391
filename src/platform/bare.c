/* The platform with no operating system: one thread, no environment, and the caller's memory. */
#include "platform/platform.h"

#include <glassmm/baremetal.h>
#include <stdatomic.h>

enum { CACHE_LINE = 64 };

static _Atomic(void *) idle_workspace;
static size_t workspace_bytes;

const char *gmm_environment(__attribute__((unused)) const char *name) { return NULL; }

size_t gmm_default_threads(void) { return 1; }

/* Only the environment turns the log on. */
void gmm_log(__attribute__((unused)) const char *format, ...) {}

void glass_set_workspace(void *memory, size_t bytes)
{
    const size_t misalignment = -(uintptr_t)memory % CACHE_LINE;
    workspace_bytes = memory && bytes > misalignment ? (bytes - misalignment) / CACHE_LINE * CACHE_LINE : 0;
    idle_workspace = workspace_bytes ? (char *)memory + misalignment : NULL;
}

size_t gmm_workspace_bytes(void) { return workspace_bytes; }

void *gmm_workspace_acquire(__attribute__((unused)) size_t part)
{
    return atomic_exchange(&idle_workspace, NULL);
}

void gmm_workspace_release(__attribute__((unused)) size_t part, void *workspace)
{
    idle_workspace = workspace;
}

void gmm_parallel(void (*work)(const void *context, size_t part), const void *context, size_t parts)
{
    for (size_t part = 0; part < parts; part++)
        work(context, part);
}
