/* Memory for packing. It is kept between calls, because its page faults cost more than a mid-sized product.
 */
#include "platform/platform.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, WORKSPACE_BYTES = 3 * HUGE_PAGE };

/* A cache line each, so that threads do not contend. */
static struct {
    _Alignas(64) _Atomic(void *) memory;
} idle[GMM_MOST_THREADS];

size_t gmm_workspace_bytes(void) { return WORKSPACE_BYTES; }

/* In a huge page a packed block covers L2's sets evenly; in scattered small ones it evicts itself. */
static void *map_workspace(void)
{
    char *start =
        mmap(NULL, WORKSPACE_BYTES + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)start % HUGE_PAGE;
    if (before)
        munmap(start, before);
    munmap(start + before + WORKSPACE_BYTES, HUGE_PAGE - before);
    madvise(start + before, WORKSPACE_BYTES, MADV_HUGEPAGE);
    return start + before;
}

void *gmm_workspace_acquire(size_t part)
{
    for (size_t i = 0; i < GMM_MOST_THREADS; i++) {
        _Atomic(void *) *slot = &idle[(part + i) % GMM_MOST_THREADS].memory;
        void *memory = atomic_load_explicit(slot, memory_order_relaxed) ? atomic_exchange(slot, NULL) : NULL;
        if (memory)
            return memory;
    }
    return map_workspace();
}

void gmm_workspace_release(size_t part, void *workspace)
{
    for (size_t i = 0; i < GMM_MOST_THREADS; i++) {
        void *vacant = NULL;
        if (atomic_compare_exchange_strong(&idle[(part + i) % GMM_MOST_THREADS].memory, &vacant, workspace))
            return;
    }
    munmap(workspace, WORKSPACE_BYTES);
}

__attribute__((destructor)) static void unmap_idle_workspaces(void)
{
    for (size_t i = 0; i < GMM_MOST_THREADS; i++) {
        void *memory = atomic_exchange(&idle[i].memory, NULL);
        if (memory)
            munmap(memory, WORKSPACE_BYTES);
    }
}
