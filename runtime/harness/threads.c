/* Stands in front of pthread_create, to give each thread a stack on which its own overflow can be reported.
 */
#include "runtime/harness/harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <threads.h>

typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* glibc's own, in a static program. A weak reference draws nothing from an archive, but thrd_create does. */
extern create_function __pthread_create __attribute__((weak));
__attribute__((used)) static int (*const draws_in)(thrd_t *, thrd_start_t, void *) = thrd_create;

typedef struct {
    void *(*routine)(void *);
    void *argument;
} thread_start;

static void remove_signal_stack(void *memory)
{
    if (memory && sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        munmap(memory, SIGNAL_STACK_BYTES);
}

static void *run_thread(void *data)
{
    thread_start start = *(thread_start *)data;
    free(data);
    void *volatile stack = glassmm_add_signal_stack(), *volatile result = NULL;
    pthread_cleanup_push(remove_signal_stack, stack);
    result = start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument)
{
    create_function *create =
        __pthread_create ? __pthread_create : (create_function *)dlsym(RTLD_NEXT, "pthread_create");
    thread_start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (thread_start){routine, argument};
    int failure = create(thread, attributes, run_thread, start);
    if (failure)
        free(start);
    return failure;
}
