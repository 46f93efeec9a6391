/* The settings that the process was started with, and the way to its log. */
#include "platform/cgroup.h"
#include "platform/platform.h"

#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *gmm_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* 0 if unset or senseless. OpenMP allows a list, with the outermost level first. */
static size_t count_in(const char *name)
{
    const char *text = gmm_environment(name);
    if (!text)
        return 0;
    char *end;
    long count = strtol(text, &end, 10);
    return count > 0 && (*end == '\0' || *end == ',' || *end == ' ') ? (size_t)count : 0;
}

static size_t allowed_cpus(void)
{
    cpu_set_t set;
    long cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = cpus > 0 ? (size_t)cpus : 1, quota = gmm_cgroup_cpus("");
    return quota && quota < count ? quota : count;
}

size_t gmm_default_threads(void)
{
    int callers_errno = errno;
    size_t count = count_in("GLASSMM_NUM_THREADS");
    if (!count)
        count = count_in("OMP_NUM_THREADS");
    if (!count)
        count = allowed_cpus();
    errno = callers_errno;
    return count;
}

/* One write, which keeps the lines of different threads apart. Printing to an unbuffered stream would also
 * take 8 KB of the caller's stack. */
void gmm_log(const char *format, ...)
{
    char line[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs(line, stderr);
}
