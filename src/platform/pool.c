/* The worker threads. One caller at a time has them; any other works alone, as the CPUs are busy anyway. */
#include "platform/platform.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Waking a thread takes tens of microseconds, so one spins for this long before it sleeps. */
enum { SPIN_NANOSECONDS = 500 * 1000, SPINS_PER_YIELD = 256 };

typedef struct sleepers {
    atomic_size_t count;
    pthread_cond_t wakeup;
} sleepers;

/* A worker reads the job only while it holds one of its parts, and the caller waits for all of them. */
static struct {
    _Alignas(64) atomic_size_t unclaimed;
    void (*work)(const void *context, size_t part);
    const void *context;
    uint64_t float_mode;
    atomic_bool stopping;
    _Alignas(64) atomic_size_t unfinished;
} job;

static struct {
    _Alignas(64) atomic_bool taken;
    bool follows_forks;
    size_t started;
    pthread_t threads[GMM_MOST_THREADS];
} pool;

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static sleepers idle_workers = {0, PTHREAD_COND_INITIALIZER}, waiting_caller = {0, PTHREAD_COND_INITIALIZER};

/* Workers take over the caller's rounding and flush-to-zero mode, or the thread count would show in results.
 */
#if defined(__x86_64__)
static uint64_t get_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
static void relax(void) { __builtin_ia32_pause(); }
#elif defined(__aarch64__)
static uint64_t get_float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
static void relax(void) { __asm__ volatile("yield"); }
#else
static uint64_t get_float_mode(void) { return 0; }
static void set_float_mode(uint64_t mode) { (void)mode; }
static void relax(void) {}
#endif

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void wait_until(bool (*ready)(void), sleepers *among)
{
    for (int64_t deadline = 0; !deadline || nanoseconds() < deadline;) {
        for (int spin = 0; spin < SPINS_PER_YIELD; spin++) {
            if (ready())
                return;
            relax();
        }
        if (!deadline)
            deadline = nanoseconds() + SPIN_NANOSECONDS;
        /* The thread being waited for may be queued on this very CPU. */
        sched_yield();
    }
    pthread_mutex_lock(&sleep_lock);
    among->count++;
    /* Once only: a worker that wakes too late for this job should be spinning when the next comes. */
    if (!ready())
        pthread_cond_wait(&among->wakeup, &sleep_lock);
    among->count--;
    pthread_mutex_unlock(&sleep_lock);
}

static void wake(sleepers *among, size_t most)
{
    if (!among->count)
        return;
    pthread_mutex_lock(&sleep_lock);
    size_t count = among->count;
    pthread_mutex_unlock(&sleep_lock);
    for (size_t i = 0; i < count && i < most; i++)
        pthread_cond_signal(&among->wakeup);
}

static bool worker_is_needed(void) { return job.unclaimed || job.stopping; }

static bool job_is_finished(void) { return !job.unfinished; }

/* Part 0 is the caller's own, so 0 means that none is left. */
static size_t claim_part(void)
{
    size_t part = job.unclaimed;
    while (part && !atomic_compare_exchange_weak(&job.unclaimed, &part, part - 1)) {
    }
    return part;
}

static void *serve(void *unused)
{
    while (!job.stopping) {
        for (size_t part; (part = claim_part());) {
            set_float_mode(job.float_mode);
            job.work(job.context, part);
            if (--job.unfinished == 0)
                wake(&waiting_caller, 1);
        }
        wait_until(worker_is_needed, &idle_workers);
    }
    return unused;
}

/* A child has none of the workers, and may have been forked while one of them held the lock. */
static void forget_workers(void)
{
    sleep_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    idle_workers.wakeup = waiting_caller.wakeup = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    idle_workers.count = waiting_caller.count = job.unclaimed = job.unfinished = 0;
    pool.started = 0;
    pool.taken = false;
}

static void start_workers(size_t count)
{
    if (!pool.follows_forks && pthread_atfork(NULL, NULL, forget_workers) != 0)
        return;
    pool.follows_forks = true;
    /* The program's signals belong to its own threads. A fault must still reach its handler. */
    sigset_t blocked, callers;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV), sigdelset(&blocked, SIGBUS), sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    while (pool.started < count && pthread_create(&pool.threads[pool.started], NULL, serve, NULL) == 0)
        pool.started++;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

void gmm_parallel(void (*work)(const void *context, size_t part), const void *context, size_t parts)
{
    if (atomic_exchange(&pool.taken, true)) {
        for (size_t part = 0; part < parts; part++)
            work(context, part);
        return;
    }
    if (pool.started < parts - 1)
        start_workers(parts - 1);
    job.work = work;
    job.context = context;
    job.float_mode = get_float_mode();
    atomic_store_explicit(&job.unfinished, parts - 1, memory_order_relaxed);
    job.unclaimed = parts - 1;
    wake(&idle_workers, parts - 1);

    work(context, 0);
    for (size_t part; (part = claim_part()); job.unfinished--)
        work(context, part);
    if (!job_is_finished()) {
        /* Workers are reading this stack, so the wait must not become a point of cancellation. */
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        while (!job_is_finished())
            wait_until(job_is_finished, &waiting_caller);
        pthread_setcancelstate(cancel_state, NULL);
    }
    atomic_store_explicit(&pool.taken, false, memory_order_release);
}

/* After dlclose a worker would run in unmapped code. If the pool is in use, the process is exiting. It stays
 * taken, so that later destructors multiply alone. */
__attribute__((destructor)) static void stop_workers(void)
{
    if (atomic_exchange(&pool.taken, true))
        return;
    job.stopping = true;
    wake(&idle_workers, pool.started);
    for (size_t i = 0; i < pool.started; i++)
        pthread_join(pool.threads[i], NULL);
}
