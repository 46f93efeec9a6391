/* Stands in front of pthread_create, to give each thread a stack on which its own overflow can be reported.
 * For a trace, which follows one thread, it instead calls the thread's function there and then. */
#include "runtime/harness/harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <threads.h>

typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
typedef int join_function(pthread_t, void **);
typedef int detach_function(pthread_t);
typedef void exit_function(void *);

/* glibc's own, in a static program. A weak reference draws nothing from an archive, but C11's names do. */
extern create_function __pthread_create __attribute__((weak));
extern join_function __pthread_join __attribute__((weak));
extern detach_function __pthread_detach __attribute__((weak));
extern exit_function __pthread_exit __attribute__((weak));
__attribute__((used)) static void *const draws_in[] = {thrd_create, thrd_join, thrd_detach, thrd_exit};

#define GLIBC(name) (__##name ? __##name : (__typeof__(&__##name))dlsym(RTLD_NEXT, #name))

/* Its pthread_t is its address plus 1, which no real thread has. */
typedef struct thread_in_turn {
    struct thread_in_turn *starter;
    void *result;
    jmp_buf end;
} thread_in_turn;

/* Not in STATE, which is not yet mapped when a constructor starts a thread. */
static _Thread_local bool takes_turns;
static _Thread_local thread_in_turn *running;

void glassmm_run_threads_in_turn(void) { takes_turns = true; }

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

static int run_in_turn(pthread_t *thread, void *(*routine)(void *), void *argument)
{
    thread_in_turn *volatile turn = malloc(sizeof *turn);
    if (!turn)
        return EAGAIN;
    *thread = (pthread_t)turn + 1;
    BLOCK->threads_in_turn++;
    turn->starter = running;
    running = turn;
    if (!_setjmp(turn->end))
        turn->result = routine(argument);
    running = turn->starter;
    return 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
int pthread_join(pthread_t thread, void **result)
{
    if (!(thread & 1))
        return GLIBC(pthread_join)(thread, result);
    thread_in_turn *turn = (thread_in_turn *)(thread - 1);
    if (result)
        *result = turn->result;
    free(turn);
    return 0;
}

int pthread_detach(pthread_t thread) { return thread & 1 ? 0 : GLIBC(pthread_detach)(thread); }

void pthread_exit(void *result)
{
    if (!running)
        GLIBC(pthread_exit)(result);
    running->result = result;
    _longjmp(running->end, 1);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument)
{
    if (takes_turns)
        return run_in_turn(thread, routine, argument);
    thread_start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (thread_start){routine, argument};
    int failure = GLIBC(pthread_create)(thread, attributes, run_thread, start);
    if (failure)
        free(start);
    return failure;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
