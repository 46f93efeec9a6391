/* The environment, affinity and the setters. The parent never calls the library, so each child is new to it.
 */
#include "platform/cgroup.h"
#include "support/harness.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The linker routes the library's question through here, so that a test needs no cgroup of its own. */
static size_t quota;
WRAPPED(size_t, gmm_cgroup_cpus, (const char *root)) { return *root ? __real_gmm_cgroup_cpus(root) : quota; }

static int clear_environment(void **state)
{
    (void)state;
    return unsetenv("GLASSMM_NUM_THREADS") | unsetenv("OMP_NUM_THREADS") | unsetenv("GLASSMM_BACKEND") |
           unsetenv("GLASSMM_VERBOSE");
}

static void pin_to_this_cpu(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
}

static const char *fastest_backend(void)
{
    const char *fastest = "";
    for (size_t i = 0; glass_backend_name(i); i++)
        if (glass_backend_status(glass_backend_name(i)) == GLASS_OK)
            fastest = glass_backend_name(i);
    return fastest;
}

/* What a small product writes to stderr. */
static const char *log_of_one_product(void)
{
    static char text[1024];
    FILE *log = tmpfile();
    int original = dup(STDERR_FILENO);
    REQUIRE(log && original >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0);
    bool right = check_once(plain_product(F64, 0, (extent){5, 6, 7}));
    dup2(original, STDERR_FILENO);
    close(original);
    REQUIRE(right && pread(fileno(log), text, sizeof text - 1, 0) >= 0);
    fclose(log);
    return text;
}

static void default_threads_are_the_cpus_allowed(void)
{
    cpu_set_t allowed;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    size_t expected = CPU_COUNT(&allowed) < 256 ? CPU_COUNT(&allowed) : 256;
    REQUIRE(glass_get_num_threads() == expected);
}

static void a_quota_of_one_cpu_starts_no_thread(void)
{
    quota = 1;
    REQUIRE(glass_get_num_threads() == 1);
    REQUIRE(check_once(shared_product()));
    REQUIRE(count_threads() == 1);
}

static void a_generous_quota_does_not_widen_affinity(void)
{
    quota = 8;
    pin_to_this_cpu();
    REQUIRE(glass_get_num_threads() == 1);
}

static void a_process_pinned_to_one_cpu_starts_no_thread(void)
{
    pin_to_this_cpu();
    REQUIRE(glass_get_num_threads() == 1);
    REQUIRE(check_once(shared_product()));
    REQUIRE(count_threads() == 1);
}

static void glassmm_num_threads_comes_before_omp_num_threads(void)
{
    setenv("GLASSMM_NUM_THREADS", "3", 1);
    setenv("OMP_NUM_THREADS", "5", 1);
    REQUIRE(glass_get_num_threads() == 3);
    REQUIRE(check_once(shared_product()));
    REQUIRE(count_threads() == 3);
}

static void omp_num_threads_gives_its_outermost_level(void)
{
    setenv("OMP_NUM_THREADS", "5,2", 1);
    REQUIRE(glass_get_num_threads() == 5);
}

static void a_thread_count_that_makes_no_sense_is_ignored(void)
{
    pin_to_this_cpu();
    setenv("GLASSMM_NUM_THREADS", "many", 1);
    setenv("OMP_NUM_THREADS", "-4", 1);
    REQUIRE(glass_get_num_threads() == 1);
}

static void the_thread_setter_is_capped_and_zero_restores_the_default(void)
{
    setenv("GLASSMM_NUM_THREADS", "3", 1);
    glass_set_num_threads(7);
    REQUIRE(glass_get_num_threads() == 7);
    glass_set_num_threads(SIZE_MAX);
    REQUIRE(glass_get_num_threads() == 256);
    glass_set_num_threads(0);
    REQUIRE(glass_get_num_threads() == 3);
}

static void the_default_backend_is_the_fastest(void)
{
    REQUIRE(strcmp(glass_get_backend(), fastest_backend()) == 0);
}

static void glassmm_backend_sets_the_default(void)
{
    setenv("GLASSMM_BACKEND", "portable", 1);
    REQUIRE(strcmp(glass_get_backend(), "portable") == 0);
    REQUIRE(glass_set_backend(fastest_backend()) == GLASS_OK);
    REQUIRE(strcmp(glass_get_backend(), fastest_backend()) == 0);
    REQUIRE(glass_set_backend(NULL) == GLASS_OK);
    REQUIRE(strcmp(glass_get_backend(), "portable") == 0);
}

static void an_unknown_backend_changes_nothing(void)
{
    setenv("GLASSMM_BACKEND", "abacus", 1);
    REQUIRE(glass_backend_status("abacus") == GLASS_UNKNOWN_BACKEND);
    REQUIRE(glass_set_backend("abacus") == GLASS_UNKNOWN_BACKEND);
    REQUIRE(strcmp(glass_get_backend(), fastest_backend()) == 0);
    REQUIRE(check_once(plain_product(F32, 0, (extent){5, 6, 7})));
}

static void the_library_is_silent_by_default(void) { REQUIRE(strcmp(log_of_one_product(), "") == 0); }

static void verbose_names_the_kernel_in_one_line(void)
{
    setenv("GLASSMM_VERBOSE", "1", 1);
    setenv("GLASSMM_BACKEND", "portable", 1);
    const char *log = log_of_one_product();
    REQUIRE(strstr(log, "glassmm:") == log && strstr(log, "portable"));
    REQUIRE(strchr(log, '\n') == log + strlen(log) - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        child_test(default_threads_are_the_cpus_allowed),
        child_test(a_quota_of_one_cpu_starts_no_thread),
        child_test(a_generous_quota_does_not_widen_affinity),
        child_test(a_process_pinned_to_one_cpu_starts_no_thread),
        child_test(glassmm_num_threads_comes_before_omp_num_threads),
        child_test(omp_num_threads_gives_its_outermost_level),
        child_test(a_thread_count_that_makes_no_sense_is_ignored),
        child_test(the_thread_setter_is_capped_and_zero_restores_the_default),
        child_test(the_default_backend_is_the_fastest),
        child_test(glassmm_backend_sets_the_default),
        child_test(an_unknown_backend_changes_nothing),
        child_test(the_library_is_silent_by_default),
        child_test(verbose_names_the_kernel_in_one_line),
    };
    return cmocka_run_group_tests(tests, clear_environment, NULL);
}
