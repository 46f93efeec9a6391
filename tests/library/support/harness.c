/* Runs tests in children, and watches this process's threads through /proc. */
#include "support/harness.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANG_SECONDS = 240 };

void requirement_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

bool passes_in_child(void (*body)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* cmocka would catch these, and carry on with the remaining tests in the child. */
        static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            signal(faults[i], SIG_DFL);
        alarm(HANG_SECONDS);
        body();
        _exit(0);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status))
        fprintf(stderr, "the child died: %s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

void run_child_test(void **state) { assert_true(passes_in_child((void (*)(void))*state)); }

static bool is_busy(const char *thread)
{
    char path[320], text[512] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool busy = fgets(text, sizeof text, file) && strstr(text, ") R ");
    fclose(file);
    return busy;
}

static size_t count_tasks(bool only_busy_workers)
{
    DIR *tasks = opendir("/proc/self/task");
    REQUIRE(tasks);
    size_t count = 0;
    for (const struct dirent *entry = readdir(tasks); entry; entry = readdir(tasks)) {
        long id = strtol(entry->d_name, NULL, 10);
        count += id > 0 && (!only_busy_workers || (id != getpid() && is_busy(entry->d_name)));
    }
    closedir(tasks);
    return count;
}

size_t count_threads(void) { return count_tasks(false); }

size_t count_busy_workers(void) { return count_tasks(true); }

bool eventually(bool (*condition)(void))
{
    for (int attempt = 0; attempt < 30000; attempt++) {
        if (condition())
            return true;
        usleep(1000);
    }
    return false;
}

product shared_product(void) { return plain_product(F32, TRANSPOSE_B, (extent){151, 290, 270}); }

bool check_once(product p)
{
    workbench w = open_workbench(USUAL_CAPACITY);
    bool right = check_product(&p, &w);
    close_workbench(&w);
    return right;
}
