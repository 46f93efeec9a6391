/* Runs layer/host.c under the layer, and compares the records in the spool with what the host says they must
 * be. */
#include "inspect/capture/spool.h"
#include "inspect/opencl/device.h"
#include "inspect/subject/process.h"
#include "inspect/subject/workdir.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>

#undef fail
#include <cmocka.h>

enum { ITEMS = 256, ROOM_FOR_FEW = GLASS_CAPTURE_HEADER_BYTES + 1000 };

typedef struct {
    workdir *folder;
    process_result host;
    spool_contents *spool;
    GString *text; /* of all records */
} outcome;

static void outcome_clear(outcome *run)
{
    workdir_free(run->folder);
    process_result_clear(&run->host);
    spool_contents_free(run->spool);
    g_string_free(run->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, outcome_clear)

static void append_records(GString *text, const spool_launch *launch)
{
    g_autofree char *bytes = NULL;
    size_t size;
    assert_true(g_file_get_contents(launch->records, &bytes, &size, NULL));
    const GArray *sites = launch->program->sites;
    g_autofree const char **formats = g_new(const char *, sites->len);
    for (guint i = 0; i < sites->len; i++)
        formats[i] = g_array_index(sites, rewrite_site, i).format;
    glass_capture_reader *reader;
    assert_int_equal(glass_capture_open(bytes, size, formats, sites->len, &reader), GLASS_CAPTURE_OK);
    glass_capture_record record;
    char line[64];
    for (size_t i = 0; glass_capture_read(reader, i, &record); i++)
        g_string_append_len(text, line, (gssize)glass_capture_format(&record, line, sizeof line, NULL));
    glass_capture_close(reader);
}

/* `scenarios` are separated by spaces. */
static outcome run_host(spool_settings settings, const char *scenarios)
{
    outcome run = {.folder = workdir_new(NULL), .text = g_string_new(NULL)};
    assert_true(spool_prepare(run.folder->path, &settings, NULL));
    g_auto(GStrv) environment = spool_environment(run.folder->path, LAYER_PATH);
    g_autofree char *words = g_strconcat("host ", scenarios, NULL);
    g_auto(GStrv) argv = g_strsplit(words, " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(HOST_PATH);
    process_spec spec = {.argv = (const char *const *)argv, .settings = (const char *const *)environment};
    assert_true(process_run(&spec, 200, &run.host, NULL));
    run.spool = spool_read(run.folder->path, NULL);
    assert_non_null(run.spool);
    for (guint i = 0; i < run.spool->launches->len; i++) {
        const spool_launch *launch = run.spool->launches->pdata[i];
        if (launch->records)
            append_records(run.text, launch);
    }
    return run;
}

static void assert_succeeded(const outcome *run)
{
    if (run->host.exit_code != 0)
        fail_msg("the host %s\n%s", process_describe_failure(&run->host), run->host.err->str);
    assert_int_equal(run->spool->problems->len, 0);
}

static void assert_captured(const outcome *run)
{
    assert_succeeded(run);
    for (guint i = 0; i < run->spool->launches->len; i++) {
        const spool_launch *launch = run->spool->launches->pdata[i];
        assert_string_equal(launch->reason ? launch->reason : "", "");
        assert_int_equal(launch->outcome, SPOOL_FINISHED);
    }
    assert_true(run->text->len > 0);
    assert_string_equal(run->text->str, run->host.out->str);
}

static const spool_launch *launch_at(const outcome *run, guint index)
{
    assert_in_range(index + 1, 1, run->spool->launches->len);
    return run->spool->launches->pdata[index];
}

/* The records that were kept are right, and with those dropped they are all. */
static void assert_dropped(const outcome *run, const char *reason)
{
    assert_succeeded(run);
    g_auto(GStrv) kept = g_strsplit(run->text->str, "\n", -1);
    g_auto(GStrv) all = g_strsplit(run->host.out->str, "\n", -1);
    for (char **line = kept; *line; line++)
        assert_true(g_strv_contains((const char *const *)all, *line));
    assert_in_range(launch_at(run, 0)->dropped, 1, ITEMS - 1);
    assert_int_equal(g_strv_length(kept) - 1 + launch_at(run, 0)->dropped, ITEMS);
    assert_non_null(strstr(launch_at(run, 0)->reason, reason));
}

static void host_is_undisturbed_on_oclgrind(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host((spool_settings){.device = "oclgrind"},
                                   "queries twice all-kernels linked broken image user-event out-of-order "
                                   "child task-and-offset no-finish");
    assert_captured(&run);
    assert_int_equal(run.spool->processes, 2);
    assert_string_equal(launch_at(&run, 0)->platform, "Oclgrind");
    assert_false(launch_at(&run, 0)->rerun);
    assert_int_equal(launch_at(&run, run.spool->launches->len - 2)->offset[0], 10);
}

static void host_is_undisturbed_on_pocl(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host(
        (spool_settings){.device = "pocl", .first_bytes = ROOM_FOR_FEW},
        "user-event twice cloned sub-buffers host-pointer out-of-order callback held-lock threads no-finish");
    assert_captured(&run);
    assert_true(launch_at(&run, 0)->rerun);
}

/* Each is first in its process, since the layer remembers how much a program needs. */
static void rerun_sees_the_inputs_as_they_were(void **state G_GNUC_UNUSED)
{
    const char *const scenarios[] = {"twice",        "sub-buffers", "aliased",
                                     "host-pointer", "user-event",  "no-finish"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_auto(outcome) run =
            run_host((spool_settings){.device = "oclgrind", .first_bytes = ROOM_FOR_FEW}, scenarios[i]);
        assert_captured(&run);
        assert_true(launch_at(&run, 0)->rerun);
    }
}

static void drops_are_counted_where_there_is_no_rerun(void **state G_GNUC_UNUSED)
{
    spool_settings settings = {.device = "oclgrind", .first_bytes = ROOM_FOR_FEW};
    g_auto(outcome) image = run_host(settings, "image");
    assert_dropped(&image, "image");
    g_auto(outcome) variables = run_host(settings, "variables");
    assert_dropped(&variables, "global variables");
    settings.most_bytes = 2 * ROOM_FOR_FEW;
    g_auto(outcome) limited = run_host(settings, "aliased");
    assert_dropped(&limited, "limit");
    g_auto(outcome) shared =
        run_host((spool_settings){.device = "pocl", .first_bytes = ROOM_FOR_FEW}, "shared-memory");
    assert_dropped(&shared, "shared virtual memory");
}

static void filter_reaches_the_device(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run =
        run_host((spool_settings){.device = "oclgrind", .filter.global = {{7, 1}}}, "twice");
    assert_succeeded(&run);
    assert_string_equal(run.text->str, "7: 14\n7: 21\n");
}

static void uncaptured_programs_run_and_are_named(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host((spool_settings){.device = "oclgrind"}, "binary linked-unevenly");
    assert_succeeded(&run);
    assert_int_equal(run.spool->launches->len, 0);
    assert_int_equal(run.spool->programs->len, 3);
    const spool_program *binary = run.spool->programs->pdata[1], *linked = run.spool->programs->pdata[2];
    assert_int_equal(binary->origin, SPOOL_BINARY);
    assert_non_null(strstr(binary->kernel_names, "quiet"));
    assert_int_equal(linked->origin, SPOOL_UNREWRITABLE);
    assert_non_null(strstr(linked->reason, "different options"));
}

static void records_outlive_a_killed_host(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host((spool_settings){.device = "oclgrind"}, "killed");
    assert_int_equal(run.host.signal, SIGKILL);
    assert_string_equal(run.text->str, run.host.out->str);
    assert_int_equal(launch_at(&run, 0)->outcome, SPOOL_FINISHED);
    assert_int_equal(launch_at(&run, 1)->outcome, SPOOL_UNFINISHED);
}

static void launch_fails_with_the_event_that_it_waits_for(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host((spool_settings){.device = "oclgrind"}, "failed-event");
    assert_succeeded(&run);
    assert_int_equal(launch_at(&run, 0)->outcome, SPOOL_FAILED);
    assert_non_null(strstr(launch_at(&run, 0)->reason, "status -5"));
}

static void unknown_device_is_a_problem(void **state G_GNUC_UNUSED)
{
    g_auto(outcome) run = run_host((spool_settings){.device = "abacus \"\xff\n"}, "twice");
    assert_int_equal(run.host.exit_code, 1);
    assert_int_equal(run.spool->problems->len, 1);
    assert_non_null(strstr(run.spool->problems->pdata[0], "abacus \"\xff\n"));
}

static void only_the_entry_points_are_exported(void **state G_GNUC_UNUSED)
{
    void *layer = dlopen(LAYER_PATH, RTLD_NOW);
    assert_non_null(layer);
    assert_non_null(dlsym(layer, "clInitLayer"));
    assert_null(dlsym(layer, "clGetPlatformIDs"));
    assert_null(dlsym(layer, "glass_capture_prepare"));
}

int main(void)
{
    if (!opencl_oclgrind_library() || !g_file_test("/etc/OpenCL/vendors/pocl.icd", G_FILE_TEST_EXISTS)) {
        puts("install oclgrind and pocl-opencl-icd");
        return g_strcmp0(g_getenv("CI"), "true") == 0 ? 1 : 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_is_undisturbed_on_oclgrind),
        cmocka_unit_test(host_is_undisturbed_on_pocl),
        cmocka_unit_test(rerun_sees_the_inputs_as_they_were),
        cmocka_unit_test(drops_are_counted_where_there_is_no_rerun),
        cmocka_unit_test(filter_reaches_the_device),
        cmocka_unit_test(uncaptured_programs_run_and_are_named),
        cmocka_unit_test(records_outlive_a_killed_host),
        cmocka_unit_test(launch_fails_with_the_event_that_it_waits_for),
        cmocka_unit_test(unknown_device_is_a_problem),
        cmocka_unit_test(only_the_entry_points_are_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
