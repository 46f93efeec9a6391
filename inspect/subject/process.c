/* Starts a child, and follows it with two threads: one waits for its end, the other collects its output. */
#include "inspect/subject/process.h"

#include "inspect/base/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/personality.h>
#include <sys/pidfd.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT, ERR, STREAMS };
enum { PIPE_BYTES = 1 << 16, EXIT_NOT_RUN = 126, ASK_PERSONALITY = -1 };

struct process {
    GPid pid;
    cleanup_ticket ticket;
    int ended;  /* becomes readable, and stays so */
    int handle; /* the pidfd of a traced child; else -1 */
    int pipes[STREAMS];
    GString *texts[STREAMS];
    GThread *watcher, *collector;
};

typedef struct {
    cleanup_ticket ticket;
    GStrv argv, environment;
    const process_spec *spec;
} launch;

G_GNUC_NORETURN static void refuse(const char *message)
{
    TEMP_FAILURE_RETRY(write(STDERR_FILENO, message, strlen(message)));
    _exit(EXIT_NOT_RUN);
}

/* Between fork and exec, so only what is safe in a signal handler. */
static void set_up_child(gpointer data)
{
    const launch *program = data;
    setpgid(0, 0);
    if (!cleanup_own_group(program->ticket))
        _exit(EXIT_NOT_RUN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (program->spec->fixed_addresses)
        personality((unsigned)personality((unsigned)ASK_PERSONALITY) | ADDR_NO_RANDOMIZE);
    if (program->spec->traced && ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        refuse(PROCESS_PTRACE_FORBIDDEN "\n");

    /* GLib would hand a file of unknown format to the shell. Other failures it meets again, and reports. */
    execve(program->argv[0], program->argv, program->environment);
    if (errno == ENOEXEC)
        refuse("not a program that this machine can run\n");
}

/* Leaves the child unreaped, so that its number cannot pass to another process while it is in use. */
static gpointer watch(gpointer data)
{
    const process *child = data;
    siginfo_t end;
    /* waitid also returns at every stop of a traced child. */
    if (child->handle >= 0)
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){child->handle, POLLIN, 0}, 1, -1));
    else
        TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOWAIT));
    kill(-child->pid, SIGKILL);
    eventfd_write(child->ended, 1);
    return NULL;
}

/* False once the pipe is closed. */
static bool read_pipe(int descriptor, GString *text)
{
    char block[PIPE_BYTES];
    ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block));
    if (count > 0)
        g_string_append_len(text, block, MIN(count, PROCESS_MOST_OUTPUT - (ssize_t)text->len));
    return count > 0 || (count < 0 && errno == EAGAIN);
}

/* Stops with the child rather than with its pipes, which a daemon that it started may hold open. */
static gpointer collect(gpointer data)
{
    process *child = data;
    struct pollfd watched[] = {
        {child->pipes[OUT], POLLIN, 0}, {child->pipes[ERR], POLLIN, 0}, {child->ended, POLLIN, 0}};
    while (!watched[STREAMS].revents) {
        poll(watched, G_N_ELEMENTS(watched), -1);
        for (size_t i = 0; i < STREAMS; i++) {
            if (!read_pipe(child->pipes[i], child->texts[i]))
                watched[i].fd = -1;
        }
    }
    return NULL;
}

static GStrv environment_with(const char *const *settings)
{
    GStrv environment = g_get_environ();
    for (size_t i = 0; settings && settings[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(settings[i], "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

static bool spawn(process *child, const process_spec *spec, GError **error)
{
    const char *name = spec->argv[0];
    g_autofree char *path = g_find_program_in_path(name);
    if (!path && spec->package)
        return fail(error, "%s is not installed: install %s", name, spec->package);
    if (!path)
        return fail(error, "cannot run %s: there is no such program", name);

    g_auto(GStrv) argv = g_strdupv((GStrv)spec->argv);
    g_auto(GStrv) environment = environment_with(spec->settings);
    g_free(argv[0]);
    argv[0] = g_canonicalize_filename(path, NULL);
    int targets[PROCESS_MOST_DESCRIPTORS];
    g_assert(spec->descriptor_count <= G_N_ELEMENTS(targets));
    for (int i = 0; i < PROCESS_MOST_DESCRIPTORS; i++)
        targets[i] = PROCESS_FIRST_DESCRIPTOR + i;

    launch program = {child->ticket, argv, environment, spec};
    return g_spawn_async_with_pipes_and_fds(
        spec->folder, (const char *const *)argv, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, set_up_child, &program, -1, -1, -1,
        spec->descriptors, targets, spec->descriptor_count, &child->pid, NULL, &child->pipes[OUT],
        &child->pipes[ERR], error);
}

process *process_start(const process_spec *spec, GError **error)
{
    g_autofree process *child = g_new0(process, 1);
    child->ticket = cleanup_new_ticket();
    child->ended = eventfd(0, EFD_CLOEXEC);
    if (child->ended < 0) {
        g_set_error(error, GLASSMM_ERROR, 0, "cannot run %s: %s", spec->argv[0], g_strerror(errno));
        return NULL;
    }
    if (!spawn(child, spec, error)) {
        cleanup_cancel(child->ticket);
        close(child->ended);
        return NULL;
    }
    for (size_t i = 0; i < STREAMS; i++) {
        /* One read then empties the pipe, whatever the page size. */
        fcntl(child->pipes[i], F_SETPIPE_SZ, PIPE_BYTES);
        fcntl(child->pipes[i], F_SETFL, O_NONBLOCK);
        child->texts[i] = g_string_new(NULL);
    }
    child->handle = spec->traced ? pidfd_open(child->pid, 0) : -1;
    int failure = errno;
    child->watcher = g_thread_new("watcher", watch, child);
    child->collector = g_thread_new("collector", collect, child);
    if (spec->traced && child->handle < 0) {
        g_set_error(error, GLASSMM_ERROR, 0, "cannot trace %s, which needs Linux 5.3 or later: %s",
                    spec->argv[0], g_strerror(failure));
        process_kill(g_steal_pointer(&child));
    }
    return g_steal_pointer(&child);
}

GPid process_id(const process *child) { return child->pid; }

bool process_wait(process *child, double seconds)
{
    g_autoptr(GTimer) timer = g_timer_new();
    struct pollfd end = {child->ended, POLLIN, 0};
    do {
        double milliseconds = ceil(1000 * (seconds - g_timer_elapsed(timer, NULL)));
        if (poll(&end, 1, (int)CLAMP(milliseconds, 0, G_MAXINT)) > 0)
            return true;
    } while (g_timer_elapsed(timer, NULL) < seconds);
    return false;
}

process_result process_finish(process *child)
{
    bool was_alive = !process_wait(child, 0);
    kill(child->pid, SIGKILL);
    g_thread_join(child->watcher);
    g_thread_join(child->collector);
    cleanup_cancel(child->ticket);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));

    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process_result result = {
        .exit_code = number ? -1 : WEXITSTATUS(status),
        .signal = number,
        .timed_out = was_alive && number == SIGKILL,
        .out = child->texts[OUT],
        .err = child->texts[ERR],
    };
    close(child->pipes[OUT]);
    close(child->pipes[ERR]);
    close(child->ended);
    if (child->handle >= 0)
        close(child->handle);
    g_free(child);
    return result;
}

void process_kill(process *child)
{
    process_result result = process_finish(child);
    process_result_clear(&result);
}

bool process_run(const process_spec *spec, double seconds, process_result *result, GError **error)
{
    process *child = process_start(spec, error);
    if (!child)
        return false;
    process_wait(child, seconds);
    *result = process_finish(child);
    return true;
}

char *process_describe_failure(const process_result *result)
{
    if (result->timed_out)
        return g_strdup("did not finish in time");
    if (result->signal)
        return g_strdup_printf("was ended by a signal (%s)", g_strsignal(result->signal));
    if (result->exit_code == 0)
        return NULL;
    g_autofree char *line = g_utf8_make_valid(result->err->str, (gssize)strcspn(result->err->str, "\n"));
    return g_strdup_printf("exited with status %d%s%s", result->exit_code, *line ? ": " : "", line);
}

void process_result_clear(process_result *result)
{
    if (result->out) {
        g_string_free(result->out, TRUE);
        g_string_free(result->err, TRUE);
    }
    *result = (process_result){0};
}
