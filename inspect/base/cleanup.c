/* A janitor process holds the list of chores, and does them when its socket to this process closes. So they
 * are done after SIGKILL or a crash too, and a signal handler has only to wait. */
#include "inspect/base/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 5, OPEN_FOLDERS = 16 };

/* With neither a group nor a path, it cancels the earlier one of that ticket. */
typedef struct chore {
    struct chore *next;
    cleanup_ticket ticket;
    pid_t group;
    char path[PATH_MAX];
} chore;

static pid_t owner, janitor;
static int channel = -1;
static atomic_bool interrupted;

static int remove_entry(const char *path, const struct stat *file G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

/* Repeats, since a child that was just killed may still add a file. */
void cleanup_remove(const char *path)
{
    for (int i = 0; i < REMOVAL_ATTEMPTS; i++) {
        if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
            return;
    }
}

static void drop_chore(chore **list, cleanup_ticket ticket)
{
    while (*list && (*list)->ticket != ticket)
        list = &(*list)->next;
    chore *found = *list;
    if (found)
        *list = found->next;
    free(found);
}

/* Without GLib, whose locks another thread may have held at the fork. */
static chore *collect_chores(void)
{
    chore *list = NULL, message;
    while (TEMP_FAILURE_RETRY(recv(STDIN_FILENO, &message, sizeof message, 0)) == sizeof message) {
        drop_chore(&list, message.ticket);
        chore *copy = message.group || *message.path ? malloc(sizeof *copy) : NULL;
        if (copy) {
            *copy = message;
            copy->next = list;
            list = copy;
        }
    }
    return list;
}

G_GNUC_NORETURN static void be_janitor(int end)
{
    /* Out of reach of a signal that is sent to glassmm's group, or to its name. */
    setsid();
    prctl(PR_SET_NAME, "janitor");
    dup2(end, STDIN_FILENO);
    closefrom(STDOUT_FILENO);

    const chore *list = collect_chores();
    for (const chore *each = list; each; each = each->next) {
        if (each->group)
            kill(-each->group, SIGKILL);
    }
    for (const chore *each = list; each; each = each->next) {
        if (*each->path)
            cleanup_remove(each->path);
    }
    _exit(0);
}

/* A forked child inherits the callers of this, but not the chores. */
static void await_janitor(void)
{
    if (getpid() != owner)
        return;
    shutdown(channel, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(janitor, NULL, 0));
}

static void clean_up_and_die(int number)
{
    interrupted = true;
    await_janitor();
    raise(number);
}

static void clean_up_at_exit(void)
{
    /* The signal that another thread is handling decides the exit status. */
    while (interrupted)
        pause();
    await_janitor();
}

static void handle_interruptions(void)
{
    static const int interruptions[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue; /* as under nohup */
        action = (struct sigaction){.sa_handler = clean_up_and_die, .sa_flags = (int)SA_RESETHAND};
        sigaction(interruptions[i], &action, NULL);
    }
}

static void start_janitor(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    /* Whoever started glassmm may have ignored it, which would discard every child's exit status. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    owner = getpid();
    janitor = fork();
    if (janitor == 0)
        be_janitor(ends[1]);
    if (janitor > 0) {
        channel = fcntl(ends[0], F_DUPFD_CLOEXEC, CLEANUP_LOWEST_DESCRIPTOR);
        handle_interruptions();
        atexit(clean_up_at_exit);
    }
    close(ends[0]);
    close(ends[1]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

cleanup_ticket cleanup_new_ticket(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint last;
    pthread_once(&once, start_janitor);
    return ++last;
}

static bool send_chore(const chore *message)
{
    return TEMP_FAILURE_RETRY(send(channel, message, sizeof *message, MSG_NOSIGNAL)) == sizeof *message;
}

void cleanup_path(cleanup_ticket ticket, const char *path)
{
    chore message = {.ticket = ticket};
    if (g_strlcpy(message.path, path, sizeof message.path) < sizeof message.path)
        send_chore(&message);
}

bool cleanup_own_group(cleanup_ticket ticket)
{
    return send_chore(&(chore){.ticket = ticket, .group = getpid()});
}

void cleanup_cancel(cleanup_ticket ticket) { send_chore(&(chore){.ticket = ticket}); }
