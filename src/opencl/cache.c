#include "opencl/cache.h"

#include "opencl/failure.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A built kernel holds its context, so no other context can get that address while the entry is listed. An
 * entry whose build failed holds nothing, and is built anew by its next user. */
typedef struct entry {
    gmm_cl_kernel kernel; /* first, so that a kernel leads back to its entry */
    gmm_cl_target target;
    pthread_mutex_t in_use; /* held through a build too, which thus delays no other target */
    atomic_size_t holders;  /* the list, and the threads that use or await the kernel */
    struct entry *next;
} entry;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static entry *entries;

static bool is_same(const gmm_cl_target *x, const gmm_cl_target *y)
{
    return x->context == y->context && x->device == y->device && x->type == y->type;
}

/* Null if memory has run out. */
static entry *hold(const gmm_cl_target *target)
{
    pthread_mutex_lock(&list_lock);
    entry *found = entries;
    while (found && !is_same(&found->target, target))
        found = found->next;
    if (!found) {
        found = malloc(sizeof *found);
        if (found) {
            *found = (entry){.target = *target, .holders = 1, .next = entries};
            pthread_mutex_init(&found->in_use, NULL);
            entries = found;
        }
    }
    if (found)
        atomic_fetch_add(&found->holders, 1);
    pthread_mutex_unlock(&list_lock);
    return found;
}

static void let_go(entry *held)
{
    if (atomic_fetch_sub(&held->holders, 1) > 1)
        return;
    if (held->kernel.handle)
        gmm_cl.ReleaseKernel(held->kernel.handle);
    pthread_mutex_destroy(&held->in_use);
    free(held);
}

glass_status gmm_cl_borrow(const gmm_cl_target *target, gmm_cl_kernel **out)
{
    entry *held = hold(target);
    if (!held)
        return gmm_cl_check(CL_OUT_OF_HOST_MEMORY, "caching the program", NULL);
    pthread_mutex_lock(&held->in_use);
    const glass_status status = held->kernel.handle ? GLASS_OK : gmm_cl_build(target, &held->kernel);
    if (status == GLASS_OK)
        *out = &held->kernel;
    else
        gmm_cl_give_back(&held->kernel);
    return status;
}

void gmm_cl_give_back(gmm_cl_kernel *kernel)
{
    entry *held = (entry *)kernel;
    pthread_mutex_unlock(&held->in_use);
    let_go(held);
}

void glass_opencl_release(cl_context context)
{
    entry *dropped = NULL;
    pthread_mutex_lock(&list_lock);
    for (entry **link = &entries; *link;) {
        entry *each = *link;
        if (context && each->target.context != context) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        each->next = dropped;
        dropped = each;
    }
    pthread_mutex_unlock(&list_lock);

    /* Outside the lock: the driver may wait, or run the caller's callbacks. */
    while (dropped) {
        entry *next = dropped->next;
        let_go(dropped);
        dropped = next;
    }
}
