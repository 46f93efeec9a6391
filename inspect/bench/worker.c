#include "inspect/bench/worker.h"

#include "inspect/bench/clock.h"
#include "inspect/bench/on_device.h"
#include "inspect/bench/workload.h"

#include <errno.h>
#include <glassmm/glassmm.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch is long beside a clock reading, and short enough to fall between other processes' time slices. */
static const double batch_seconds = 0.002;
static const double warm_up_seconds = 0.008;
static const double timing_seconds = 0.020;
/* A call this long warms the CPU up by itself, so once a turn is enough. */
static const double long_call_seconds = 0.100;
/* A library has hung when it has had this long, and on top of it the time for a call at this speed. */
static const double patience_seconds = 30, slowest_operations_per_second = 5e7;
/* On a device, a first call also compiles kernels. */
static const double compiling_seconds = 270;

typedef struct {
    product call;
    bool is_new;
} request;

typedef struct {
    bool loaded;
    bool has_type[ENTRANT_TYPES];
    char text[1000]; /* the description, or why it is not loaded */
} greeting;

typedef struct {
    turn_result result;
    char failure[200]; /* empty if there is a result */
} answer;

static void set_up_environment(const worker_setup *setup)
{
    static const char *const thread_counts[] = {"OMP_NUM_THREADS",     "OPENBLAS_NUM_THREADS",
                                                "MKL_NUM_THREADS",     "BLIS_NUM_THREADS",
                                                "GLASSMM_NUM_THREADS", "POCL_MAX_PTHREAD_COUNT"};
    static const char *const rival_thread_counts[] = {
        "OMP_THREAD_LIMIT", "MKL_DOMAIN_NUM_THREADS", "BLIS_JC_NT", "BLIS_PC_NT", "BLIS_IC_NT", "BLIS_JR_NT",
        "BLIS_IR_NT"};

    g_autofree char *count = g_strdup_printf("%u", setup->threads);
    for (size_t i = 0; i < G_N_ELEMENTS(thread_counts); i++)
        g_setenv(thread_counts[i], count, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(rival_thread_counts); i++)
        g_unsetenv(rival_thread_counts[i]);
    if (!setup->keep_overrides) {
        g_unsetenv("OPENBLAS_CORETYPE");
        g_unsetenv("OPENBLAS_L2_SIZE");
    }
    glass_set_num_threads(setup->threads);
}

/* After a failure it is infinite, which ends the turn. */
static double time_batch(const entrant *library, const product *call, size_t count, GError **error)
{
    double start = wall_seconds();
    if (!library->device)
        library->repeat[call->type](library->gemm[call->type], call, count);
    else if (*error || !on_device_repeat(library, count, error))
        return INFINITY;
    return wall_seconds() - start;
}

static turn_result time_turn(const entrant *library, const product *call, GError **error)
{
    const double start = wall_seconds(), cpu_start = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    double best = time_batch(library, call, 1, error);

    if (best < long_call_seconds) {
        size_t count = 1;
        double last = best;
        while (last < batch_seconds || wall_seconds() < start + warm_up_seconds) {
            count *= last < batch_seconds ? 2 : 1;
            last = time_batch(library, call, count, error);
        }
        const double end = wall_seconds() + timing_seconds;
        best = INFINITY;
        do {
            best = fmin(best, time_batch(library, call, count, error) / (double)count);
        } while (wall_seconds() < end);
    }
    return (turn_result){best,
                         (clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / (wall_seconds() - start)};
}

static answer answer_request(const entrant *library, const request *next)
{
    g_autoptr(GError) error = NULL;
    answer reply = {0};
    if (!library->device || resident_load(library->device, &next->call, &error)) {
        /* The first call may generate code, start threads and fault pages in. */
        if (next->is_new || library->device)
            time_batch(library, &next->call, 1, &error);
        reply.result = time_turn(library, &next->call, &error);
    }
    if (library->device && !error)
        resident_fetch(library->device, &error);
    if (error)
        g_snprintf(reply.failure, sizeof reply.failure, "failed: %s", error->message);
    return reply;
}

static bool send_message(int channel, const void *message, size_t size)
{
    return TEMP_FAILURE_RETRY(send(channel, message, size, MSG_NOSIGNAL)) == (ssize_t)size;
}

static bool receive_message(int channel, void *message, size_t size)
{
    return TEMP_FAILURE_RETRY(recv(channel, message, size, 0)) == (ssize_t)size;
}

/* The child's whole life. */
static void serve(int channel, const worker_setup *setup)
{
    /* In a group of its own, or the shell's `fg` would resume every stopped worker. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    /* What a library prints must not land among the results. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    set_up_environment(setup);

    g_autoptr(GError) error = NULL;
    entrant library = {0};
    greeting hello = {.loaded = entrant_load(setup->path, setup->where, &library, &error)};
    g_strlcpy(hello.text, hello.loaded ? library.description : error->message, sizeof hello.text);
    for (size_t type = 0; type < ENTRANT_TYPES; type++)
        hello.has_type[type] = library.gemm[type] != NULL;
    send_message(channel, &hello, sizeof hello);

    request next;
    while (receive_message(channel, &next, sizeof next)) {
        const answer reply = answer_request(&library, &next);
        send_message(channel, &reply, sizeof reply);
    }
}

/* Returns the wait status. A process that is already dying keeps its own. */
static int kill_and_reap(worker *self)
{
    int status = 0;
    kill(self->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(self->pid, &status, 0));
    close(self->channel);
    self->pid = 0;
    return status;
}

static bool explain_death(worker *self, GError **error)
{
    int status = kill_and_reap(self);
    if (WIFSIGNALED(status))
        return fail(error, "crashed (%s)", g_strsignal(WTERMSIG(status)));
    return fail(error, "exited with status %d", WEXITSTATUS(status));
}

/* Waits for the reply, and then until every thread of the worker has stopped. */
static bool await_reply(worker *self, void *reply, size_t size, double seconds, GError **error)
{
    struct pollfd watch = {.fd = self->channel, .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&watch, 1, (int)(1000 * seconds))) == 0) {
        worker_end(self);
        return fail(error, "gave no answer in %.0f seconds", seconds);
    }
    if (!receive_message(self->channel, reply, size))
        return explain_death(self, error);

    siginfo_t change;
    kill(self->pid, SIGSTOP);
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)self->pid, &change, WSTOPPED | WEXITED | WNOWAIT));
    return true;
}

static bool spawn(worker *self, const worker_setup *setup, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot be started: %s", g_strerror(errno));

    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    const int cause = errno;
    if (child == 0) {
        /* Only SIGKILL ends a stopped process. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        if (getppid() == parent)
            serve(ends[1], setup);
        _exit(0);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return fail(error, "cannot be started: %s", g_strerror(cause));
    }
    /* What an earlier process told of the library stays, in case this one fails to load it. */
    self->pid = child;
    self->channel = ends[0];
    return true;
}

bool worker_start(worker *self, const worker_setup *setup, GError **error)
{
    greeting hello;
    self->patience = patience_seconds + (setup->where.is_opencl ? compiling_seconds : 0);
    if (!spawn(self, setup, error) || !await_reply(self, &hello, sizeof hello, patience_seconds, error))
        return false;
    if (!hello.loaded) {
        worker_end(self);
        return fail(error, "%s", hello.text);
    }
    memcpy(self->has_type, hello.has_type, sizeof self->has_type);
    g_strlcpy(self->description, hello.text, sizeof self->description);
    return true;
}

bool worker_take_turn(worker *self, const product *call, bool is_new, turn_result *out, GError **error)
{
    const request next = {*call, is_new};
    kill(self->pid, SIGCONT);
    if (!send_message(self->channel, &next, sizeof next))
        return explain_death(self, error);
    double seconds = self->patience + (workload_operations(call->size) / slowest_operations_per_second);
    answer reply;
    if (!await_reply(self, &reply, sizeof reply, seconds, error))
        return false;
    if (reply.failure[0]) {
        worker_end(self);
        return fail(error, "%s", reply.failure);
    }
    *out = reply.result;
    return true;
}

void worker_end(worker *self)
{
    if (self->pid)
        kill_and_reap(self);
}
