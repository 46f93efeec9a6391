/* Children, temporary folders, and what is left of them when their parent dies. */
#include "inspect/subject/process.h"
#include "inspect/subject/workdir.h"

#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#undef fail /* cmocka has its own */
#include <cmocka.h>

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TEST(name) static void name(void **state G_GNUC_UNUSED)

enum { PATIENCE = 60 };

static process_result run(process_spec spec)
{
    process_result result;
    assert_true(process_run(&spec, PATIENCE, &result, NULL));
    return result;
}

/* The pipe closes only when every process that inherited it has ended. */
static void assert_no_writer_left(int reader)
{
    char byte;
    assert_int_equal(poll(&(struct pollfd){reader, POLLIN, 0}, 1, 1000 * PATIENCE), 1);
    assert_int_equal(read(reader, &byte, 1), 0);
    close(reader);
}

TEST(arguments_reach_the_child_as_they_are)
{
    g_auto(process_result) result =
        run((process_spec){.argv = ARGV("printf", "<%s>", "a b", "$HOME;'*", "")});
    assert_string_equal(result.out->str, "<a b><$HOME;'*><>");
    assert_null(process_describe_failure(&result));
}

TEST(settings_folder_streams_and_status_are_kept_apart)
{
    const char *script = "echo $WORD $PWD; echo first >/dev/stderr; echo second >&2; exit 7";
    g_auto(process_result) result =
        run((process_spec){.argv = ARGV("sh", "-c", script), .settings = ARGV("WORD=a=b"), .folder = "/"});
    g_autofree char *failure = process_describe_failure(&result);
    assert_string_equal(result.out->str, "a=b /\n");
    assert_string_equal(failure, "exited with status 7: first");
}

TEST(a_signal_is_not_a_time_out)
{
    g_auto(process_result) result = run((process_spec){.argv = ARGV("sh", "-c", "kill -KILL $$")});
    assert_int_equal(result.signal, SIGKILL);
    assert_false(result.timed_out);
}

TEST(a_flood_of_output_is_cut_short)
{
    g_auto(process_result) result = run((process_spec){.argv = ARGV("head", "-c", "65M", "/dev/zero")});
    assert_int_equal(result.exit_code, 0);
    assert_int_equal(result.out->len, PROCESS_MOST_OUTPUT);
}

TEST(a_missing_tool_names_its_package)
{
    g_autoptr(GError) error = NULL;
    assert_null(process_start(&(process_spec){.argv = ARGV("no-such-tool"), .package = "tools"}, &error));
    assert_string_equal(error->message, "no-such-tool is not installed: install tools");
}

TEST(a_file_that_is_no_program_never_reaches_a_shell)
{
    g_autoptr(workdir) folder = workdir_new(NULL);
    g_autofree char *path = workdir_file(folder, "text");
    assert_true(g_file_set_contents_full(path, "echo ran\n", -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    g_auto(process_result) result = run((process_spec){.argv = ARGV(path)});
    assert_string_equal(result.out->str, "");
    assert_non_null(strstr(result.err->str, "not a program"));
}

TEST(only_chosen_descriptors_are_inherited)
{
    int chosen = open("/dev/zero", O_RDONLY), other = fcntl(chosen, F_DUPFD, 20);
    assert_int_equal(other, 20);
    g_auto(process_result) result = run((process_spec){
        .argv = ARGV("readlink", "/proc/self/fd/0", "/proc/self/fd/3", "/proc/self/fd/4", "/proc/self/fd/20"),
        .descriptors = &chosen,
        .descriptor_count = 1});
    assert_string_equal(result.out->str, "/dev/null\n/dev/zero\n");
    close(chosen);
    close(other);
}

/* Returns once the child has written a line to descriptor 3. */
static process *start_with_pipe(const char *const *argv, int *reader)
{
    int ends[2];
    char byte;
    assert_int_equal(pipe(ends), 0);
    process *child =
        process_start(&(process_spec){.argv = argv, .descriptors = &ends[1], .descriptor_count = 1}, NULL);
    assert_non_null(child);
    close(ends[1]);
    assert_int_equal(read(ends[0], &byte, 1), 1);
    *reader = ends[0];
    return child;
}

#define WITH_GRANDCHILD ARGV("sh", "-c", "sleep 600 & echo >&3; wait")

TEST(a_time_out_ends_grandchildren_too)
{
    int reader;
    process *child = start_with_pipe(WITH_GRANDCHILD, &reader);
    assert_false(process_wait(child, 0.02));
    g_auto(process_result) result = process_finish(child);
    assert_true(result.timed_out);
    assert_no_writer_left(reader);
}

static gpointer start_echo(gpointer word)
{
    return process_start(&(process_spec){.argv = ARGV("sh", "-c", "sleep 0.1; printf $0", word)}, NULL);
}

TEST(children_outlive_the_threads_that_started_them)
{
    char *words[] = {"one", "two", "three", "four"};
    GThread *threads[G_N_ELEMENTS(words)];
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        threads[i] = g_thread_new(NULL, start_echo, words[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        process *child = g_thread_join(threads[i]);
        assert_true(process_wait(child, PATIENCE));
        g_auto(process_result) result = process_finish(child);
        assert_string_equal(result.out->str, words[i]);
    }
}

TEST(a_workdir_is_private_and_goes_without_following_links)
{
    g_autoptr(workdir) kept = workdir_new(NULL);
    workdir *folder = workdir_new(NULL);
    g_autofree char *path = g_strdup(folder->path), *link = workdir_file(folder, "link");
    g_autofree char *nested = workdir_file(folder, "a/b"), *precious = workdir_file(kept, "precious");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0700);
    assert_int_equal(g_mkdir_with_parents(nested, 0700) | mkdir(precious, 0700) | symlink(kept->path, link),
                     0);
    workdir_free(folder);
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_true(g_file_test(precious, G_FILE_TEST_EXISTS));
}

/* This program's other role. It frees nothing, and ends by the signal, or with 0 by exit. */
static int leave_things_behind(int number)
{
    static workdir *volatile folder;
    static process *volatile child;
    char byte;
    int ready[2];
    if (pipe(ready) != 0)
        return 1;
    signal(number, SIG_DFL);
    folder = workdir_new(NULL);
    const int descriptors[] = {ready[1], PROCESS_FIRST_DESCRIPTOR};
    child = process_start(
        &(process_spec){.argv = WITH_GRANDCHILD, .descriptors = descriptors, .descriptor_count = 2}, NULL);
    if (!folder || !child || read(ready[0], &byte, 1) != 1 || write(PROCESS_FIRST_DESCRIPTOR, "\n", 1) != 1)
        return 1;
    return number ? raise(number) : 0;
}

static bool becomes_empty(const char *path, double seconds)
{
    g_autoptr(GTimer) timer = g_timer_new();
    while (rmdir(path) != 0) {
        if (g_timer_elapsed(timer, NULL) > seconds)
            return false;
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    }
    return true;
}

TEST(nothing_is_left_however_the_parent_ends)
{
    const int endings[] = {0, SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGKILL};
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autoptr(workdir) scratch = workdir_new(NULL);
        g_autofree char *setting = g_strconcat("TMPDIR=", scratch->path, NULL);
        g_autofree char *number = g_strdup_printf("%d", endings[i]);
        int reader;
        process *parent = start_with_pipe(ARGV("env", setting, self, number), &reader);
        assert_true(process_wait(parent, PATIENCE));
        g_auto(process_result) result = process_finish(parent);
        assert_int_equal(result.signal, endings[i]);
        assert_true(becomes_empty(scratch->path, endings[i] == SIGKILL ? PATIENCE : 0));
        assert_no_writer_left(reader);
    }
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return leave_things_behind((int)g_ascii_strtoll(argv[1], NULL, 10));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_reach_the_child_as_they_are),
        cmocka_unit_test(settings_folder_streams_and_status_are_kept_apart),
        cmocka_unit_test(a_signal_is_not_a_time_out),
        cmocka_unit_test(a_flood_of_output_is_cut_short),
        cmocka_unit_test(a_missing_tool_names_its_package),
        cmocka_unit_test(a_file_that_is_no_program_never_reaches_a_shell),
        cmocka_unit_test(only_chosen_descriptors_are_inherited),
        cmocka_unit_test(a_time_out_ends_grandchildren_too),
        cmocka_unit_test(children_outlive_the_threads_that_started_them),
        cmocka_unit_test(a_workdir_is_private_and_goes_without_following_links),
        cmocka_unit_test(nothing_is_left_however_the_parent_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
