/* Runs the user's host program in the foreground. Unlike a tool, it keeps the terminal and the input. */
#include "inspect/capture/run.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_OF_SIGNALS = 128 };

static const int interrupts[] = {SIGINT, SIGQUIT};
static volatile sig_atomic_t foreground;

/* Ctrl-C ends only the program, so that its finished launches are still printed. The terminal has sent it
 * to both. */
static void pass_on(int number, siginfo_t *sender, G_GNUC_UNUSED void *context)
{
    if (sender->si_code == SI_USER)
        kill(foreground, number);
}

static int await(GPid child)
{
    struct sigaction former[G_N_ELEMENTS(interrupts)];
    foreground = child;
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        sigaction(interrupts[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
                  &former[i]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        sigaction(interrupts[i], &former[i], NULL);
    return status;
}

static void end_with_parent(G_GNUC_UNUSED gpointer data) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

static bool start(const capture_run *run, char **argv, int out, GPid *child, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    for (char **setting = run->environment; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN |
                              G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    /* GLib closes the descriptor that it copies, in the child, so it must not be stderr itself. */
    const int copy = dup(out);
    g_autoptr(GError) cause = NULL;
    const bool started = g_spawn_async_with_fds(NULL, argv, environment, flags, end_with_parent, NULL, child,
                                                -1, copy, -1, &cause);
    close(copy);
    if (started)
        return true;
    if (g_str_has_suffix(argv[0], ".cl"))
        return fail(error, "%s is a kernel, not a program: leave out the --", argv[0]);
    if (cause->code == G_SPAWN_ERROR_NOENT)
        return fail(error, "cannot run %s: there is no such program%s", argv[0],
                    g_file_test(argv[0], G_FILE_TEST_EXISTS) ? " on PATH; put ./ before it" : "");
    return fail(error, "cannot run %s: %s", argv[0],
                cause->code == G_SPAWN_ERROR_ACCES ? g_strerror(EACCES) : cause->message);
}

bool capture_program(capture_run *run, char **argv, int out, const char *kernel, GError **error)
{
    GPid child;
    if (!start(run, argv, out, &child, error))
        return false;
    const int status = await(child);
    run->exit_status = WIFSIGNALED(status) ? STATUS_OF_SIGNALS + WTERMSIG(status) : WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        run->failure =
            g_strdup_printf("%s was ended by a signal (%s)", argv[0], g_strsignal(WTERMSIG(status)));
    else if (run->exit_status)
        run->failure = g_strdup_printf("%s exited with status %d", argv[0], run->exit_status);

    run->contents = spool_read(run->folder->path, error);
    for (guint i = 0; run->contents && i < run->contents->launches->len; i++) {
        spool_launch *launch = g_ptr_array_index(run->contents->launches, i);
        if (!kernel || g_str_equal(launch->kernel, kernel))
            g_ptr_array_add(run->launches, launch);
    }
    return run->contents != NULL;
}
