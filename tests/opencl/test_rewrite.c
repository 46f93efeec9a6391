/* The printf rewriter: against each device's own printf, and against the compiler's preprocessor. */
#include "glassmm/capture.h"
#include "inspect/capture/rewrite.h"
#include "inspect/opencl/device.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#undef fail
#include <cmocka.h>

enum { BUFFER_BYTES = 1 << 16 };

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    const char *options;
    unsigned probes;
} device;

static device oclgrind, pocl;

#define assert_holds(text, part) \
    if (!strstr(text, part))     \
    fail_msg("no `%s` in:\n%s", part, text)

static char *data_path(const char *name) { return g_build_filename(DATA_FOLDER, "rewrite", name, NULL); }

static char *read_data(const char *name)
{
    g_autofree char *path = data_path(name);
    char *text;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* Null if it does not build; *log then says why. */
static cl_program try_build(const device *on, const char *source, char **log)
{
    cl_program program = clCreateProgramWithSource(on->context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &on->id, on->options, NULL, NULL) == CL_SUCCESS)
        return program;
    *log = g_malloc0(BUFFER_BYTES);
    clGetProgramBuildInfo(program, on->id, CL_PROGRAM_BUILD_LOG, BUFFER_BYTES, *log, NULL);
    clReleaseProgram(program);
    return NULL;
}

static char *probe(const char *source, void *data)
{
    device *on = data;
    on->probes++;
    g_autofree char *log = NULL;
    cl_program program = try_build(on, source, &log);
    if (!program)
        return NULL;
    char *names = g_malloc0(BUFFER_BYTES);
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, BUFFER_BYTES, names, NULL);
    clReleaseProgram(program);
    return names;
}

static rewritten *rewrite(device *on, const char *source, const char *options, const char *show_text)
{
    rewrite_show show = {0};
    assert_true(!show_text || rewrite_show_parse(show_text, &show, NULL));
    on->options = options;
    on->probes = 0;
    rewrite_request request = {source, options, "k.cl", NULL, &show, show_text != NULL, probe, on};
    g_autoptr(GError) error = NULL;
    rewritten *result = rewrite_source(&request, &error);
    g_free(show.name);
    assert_string_equal(error ? error->message : "", "");
    return result;
}

/* Runs the kernel `run`, whose one argument is an int. With `records`, they are its second. */
static void launch(const device *on, const char *source, size_t global, size_t local, void *records)
{
    g_autofree char *log = NULL;
    cl_program program = try_build(on, source, &log);
    assert_string_equal(log ? log : "", "");
    cl_kernel kernel = clCreateKernel(program, "run", NULL);
    cl_mem buffers[] = {clCreateBuffer(on->context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){41}, NULL),
                        NULL};
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]);
    if (records) {
        glass_capture_prepare(records, BUFFER_BYTES, NULL);
        buffers[1] = clCreateBuffer(on->context, CL_MEM_COPY_HOST_PTR, BUFFER_BYTES, records, NULL);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]);
    }
    assert_int_equal(clEnqueueNDRangeKernel(on->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), 0);
    assert_int_equal(clFinish(on->queue), 0);
    if (records) {
        clEnqueueReadBuffer(on->queue, buffers[1], CL_TRUE, 0, BUFFER_BYTES, records, 0, NULL, NULL);
        clReleaseMemObject(buffers[1]);
    }
    clReleaseMemObject(buffers[0]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static char *printed_by_device(const device *on, const char *source)
{
    g_autofree char *path = NULL;
    fflush(stdout);
    int file = g_file_open_tmp(NULL, &path, NULL), saved = dup(STDOUT_FILENO);
    dup2(file, STDOUT_FILENO);
    launch(on, source, 1, 1, NULL);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    char *text;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_unlink(path);
    return text;
}

/* A dump reads "WORK-ITEM: 1 2 3;". */
static char *captured(const device *on, const rewritten *result, size_t global, size_t local)
{
    g_autofree void *records = g_malloc0(BUFFER_BYTES);
    launch(on, result->source, global, local, records);
    g_autofree const char **formats = g_new(const char *, result->sites->len);
    for (unsigned i = 0; i < result->sites->len; i++)
        formats[i] = g_array_index(result->sites, rewrite_site, i).format;
    glass_capture_reader *reader;
    assert_int_equal(glass_capture_open(records, BUFFER_BYTES, formats, result->sites->len, &reader), 0);
    GString *text = g_string_new(NULL);
    glass_capture_record record;
    for (size_t i = 0; glass_capture_read(reader, i, &record); i++) {
        char line[256];
        if (!record.is_array) {
            g_string_append_len(text, line, (gssize)glass_capture_format(&record, line, sizeof line, NULL));
            continue;
        }
        g_string_append_printf(text, "%u:", (unsigned)record.global[0]);
        for (size_t lane = 0; lane < record.values[0].count; lane++)
            g_string_append_printf(text, " %g", glass_capture_real(&record.values[0], lane));
        g_string_append_c(text, ';');
    }
    glass_capture_close(reader);
    return g_string_free(text, false);
}

static const rewrite_site *site_with(const rewritten *result, const char *format)
{
    const rewrite_site *site = (void *)result->sites->data, *last = site + result->sites->len - 1;
    while (site < last && strcmp(site->format, format) != 0)
        site++;
    assert_string_equal(site->format, format);
    return site;
}

static void assert_prints_as_the_device(device *on, const char *source)
{
    g_autofree char *folder = data_path("include");
    g_autofree char *options =
        g_strdup_printf("-I %s -DWIDTH=2 -D FLAG -Dgc_line=3 -DGREETING=STR(hi)", folder);
    g_autoptr(rewritten) result = rewrite(on, source, options, NULL);
    g_autofree char *expected = printed_by_device(on, source);
    g_autofree char *actual = captured(on, result, 1, 1);
    assert_holds(expected, "[500] renumbered\n");
    assert_string_equal(actual, expected);
    assert_int_equal(result->missed->len, 0);
    assert_int_equal(result->kernels->len, 2);
    assert_string_equal(result->kernels->pdata[0], "inner_kernel");
    const rewrite_site *watch = site_with(result, "i + WIDTH = %d\n");
    assert_null(watch->file);
    assert_int_equal(watch->line, 76);
    assert_string_equal(watch->function, "run");
    assert_string_equal(watch->arguments[0], "i + 2");
    assert_holds(site_with(result, "deep\n")->file, "include/deep/beside.h");
}

static void prints_what_pocl_prints(void **state)
{
    (void)state;
    g_autofree char *source = read_data("everything.cl");
    assert_prints_as_the_device(&pocl, source);
}

static void prints_what_oclgrind_prints_from_a_windows_file(void **state)
{
    (void)state;
    g_autofree char *text = read_data("everything.cl");
    g_autoptr(GString) source = g_string_prepend(g_string_new(text), "\xef\xbb\xbf");
    g_string_replace(source, "\n", "\r\n", 0);
    assert_prints_as_the_device(&oclgrind, source->str);
}

static void expands_macros_as_the_compiler_does(void **state)
{
    (void)state;
    g_autofree char *source = read_data("macros.cl");
    g_autoptr(rewritten) result = rewrite(&oclgrind, source, NULL, NULL);
    assert_int_equal(oclgrind.probes, 0);
    g_autofree char *expected = printed_by_device(&oclgrind, source);
    g_autofree char *actual = captured(&oclgrind, result, 1, 1);
    assert_holds(expected, "f(2 * (y+1))");
    assert_string_equal(actual, expected);
}

static void each_device_decides_its_own_conditions(void **state)
{
    (void)state;
    const char *source =
        "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define WHO \"pocl\"\n#else\n#define WHO \"other\"\n#endif\n"
        "kernel void run(global int *out) { printf(WHO); }";
    g_autoptr(rewritten) for_pocl = rewrite(&pocl, source, NULL, NULL);
    g_autoptr(rewritten) for_other = rewrite(&oclgrind, source, NULL, NULL);
    site_with(for_pocl, "pocl");
    site_with(for_other, "other");
    assert_int_equal(oclgrind.probes, 1);
    g_autofree char *log = NULL;
    assert_null(try_build(&oclgrind, for_pocl->source, &log));
    assert_holds(log, "rewrote this source for a device where defined POCL_DEVICE_ADDRESS_BITS is true");
}

static void build_logs_keep_the_users_lines(void **state)
{
    (void)state;
    const char *source = "#define TWO(a, b) b; \\\n a\n/* a\n comment */ kernel void run(global int *out) {\n"
                         "TWO(printf(\"%d\",\n first),\n *out = 1);\n\n\n\n\n\n\n\n\n\n\n  second++; }";
    g_autoptr(rewritten) result = rewrite(&pocl, source, NULL, NULL);
    g_autofree char *log = NULL;
    assert_null(try_build(&pocl, result->source, &log));
    assert_true(g_regex_match_simple("k.cl:6:2.*'first'", log, 0, 0));
    assert_holds(log, "k.cl:18:3: use of undeclared identifier 'second'");
}

static void source_that_cannot_print_is_left_alone(void **state)
{
    (void)state;
    g_autoptr(rewritten) silent =
        rewrite(&oclgrind, "#ifdef X\n#endif\n// printf(\"\")\nkernel void k() {}", "", NULL);
    assert_null(silent->source);
    assert_int_equal(oclgrind.probes, 0);
    g_autoptr(rewritten) off =
        rewrite(&oclgrind, "kernel void k() { printf(\"x\"); }", "-Dprintf(...)=", NULL);
    assert_null(off->source);
}

static void what_is_not_captured_is_said(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"#include \"absent.h\"", "k.cl:1: \"absent.h\" was not found"},
        {"\nkernel void k() { "
         "printf(\"\",1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3); }",
         "k.cl:2: this printf is not captured: it has more than 32 values"},
        {"void (^b)(void) = ^{ printf(\"x\"); };", "in no OpenCL C function"},
        {"#define S(x) #x\n#define T(x) S(x)\nvoid f() { printf(T(FLT_MAX)); }", "device's macro FLT_MAX"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rewritten) result = rewrite(&oclgrind, cases[i][0], NULL, NULL);
        assert_int_equal(result->missed->len, 1);
        assert_holds((char *)result->missed->pdata[0], cases[i][1]);
    }
}

static void broken_source_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"printf\n#if 1", "<source>:2: #if has no #endif"},
        {"printf\n#else", "<source>:2: #else has no #if"},
        {"#define F(a, b)\nF(printf)", "<source>:2: F takes 2 arguments, not 1"},
        {"#define F(a)\nF(printf", "<source>:2: the arguments of F do not end"},
        {"void f() {\nprintf(\"\"; }", "<source>:2: nothing matches this }"},
        {"#include \"self.h\"", "self.h:1: #include is nested too deeply"},
    };
    g_autoptr(GHashTable) headers = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(headers, "self.h", "#include \"self.h\"");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(rewrite_source(&(rewrite_request){.source = cases[i][0], .headers = headers}, &error));
        assert_string_equal(error->message, cases[i][1]);
    }
}

/* It runs in other people's programs, which must get their build log and not a crash. */
static void damaged_source_gives_a_result_or_an_error(void **state)
{
    (void)state;
    static const char *const files[] = {"everything.cl", "shown.cl", "macros.cl"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (unsigned round = 0; round < 900; round++) {
        g_autofree char *text = read_data(files[round % G_N_ELEMENTS(files)]);
        g_autoptr(GString) source = g_string_new(text);
        for (unsigned cuts = 1 + round % 4; cuts; cuts--) {
            int at = g_rand_int_range(random, 0, (int)source->len - 12);
            g_string_erase(source, at, g_rand_int_range(random, 1, 12));
        }
        rewrite_show show = {(unsigned)g_rand_int_range(random, 1, 35), round % 2 ? "acc" : "tile", 2, 2};
        g_autoptr(GError) error = NULL;
        rewrite_request request = {.source = source->str, .shows = &show, .show_count = 1};
        g_autoptr(rewritten) result = rewrite_source(&request, &error);
        assert_true(!result != !error);
    }
}

static void assert_shows(device *on, const char *show, size_t global, const char *expected)
{
    g_autofree char *source = read_data("shown.cl");
    g_autoptr(rewritten) result = rewrite(on, source, "-Werror", show);
    assert_string_equal(result->unshown->pdata[0] ? result->unshown->pdata[0] : "", "");
    g_autofree char *actual = captured(on, result, global, 4);
    assert_string_equal(actual, expected);
}

static void local_arrays_are_shown_once_a_group(void **state)
{
    (void)state;
    const char *tiles = "0: 0 1 2 3;0: 10 11 12 13;4: 100 101 102 103;4: 110 111 112 113;";
    assert_shows(&pocl, "24:tile:2x2", 8, tiles);
    assert_shows(&oclgrind, "19:tile:2x2", 8, tiles);
    assert_shows(&oclgrind, "8:rows:2x2", 4, "0: 10 11 12 13;");
    assert_shows(&oclgrind, "8:padded:2x1", 4, "0: 10 12;");
}

static void private_arrays_are_shown_where_their_line_runs(void **state)
{
    (void)state;
    assert_shows(&oclgrind, "23:acc:5", 4, "0: 1 2 3 4 10;1: 1 2 3 4 11;2: 1 2 3 4 12;3: 1 2 3 4 13;");
    assert_shows(&oclgrind, "30:acc:1", 4, "1: -7;2: -7;3: -7;");
    assert_shows(&oclgrind, "32:bytes:2x2", 4, "0: 1 2 4 5;");
    assert_shows(&oclgrind, "32:cube:3x1", 4, "0: 1 3 5;");
}

static void a_show_that_cannot_be_says_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2:tile:2x2", "line 2 of k.cl is not in a function's body"},
        {"13:acc:2x4", "run has no variable acc at line 13"},
        {"19:rows:2x2", "run has no variable rows at line 19"},
        {"19:tile:3x2", "tile has 2 rows, not 3"},
        {"19:tile:2x4", "a row of tile has 3 elements, not 4"},
        {"32:acc:3x3", "acc has 8 elements, too few for 3x3"},
        {"19:odd:2", "odd is not an array of numbers"},
    };
    g_autofree char *source = read_data("shown.cl");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rewritten) result = rewrite(&oclgrind, source, NULL, cases[i][0]);
        assert_null(result->source);
        assert_string_equal(result->unshown->pdata[0], cases[i][1]);
    }
    g_autoptr(rewritten) too_wide = rewrite(&oclgrind, source, NULL, "19:bytes:1x4");
    g_autofree char *log = NULL;
    assert_null(try_build(&oclgrind, too_wide->source, &log));
    assert_holds(log, "--show: bytes is smaller than 1x4");
    g_autoptr(rewritten) racy = rewrite(&oclgrind, source, NULL, "18:tile:2x2");
    assert_holds((char *)racy->notes->pdata[0],
                 "k.cl:18: tile is shown as the group's first work-item sees it");
    static const char *const malformed[] = {"",         "1:a",       "0:a:1x1",      "1:a:0x1",
                                            "1:a[0]:2", "1:a:2x2x2", "1:a:9999x9999"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_false(rewrite_show_parse(malformed[i], &(rewrite_show){0}, NULL));
}

static bool open_device(const GArray *devices, const char *name, device *on)
{
    const opencl_device *found = devices ? opencl_choose(devices, name, NULL) : NULL;
    if (!found)
        return false;
    on->id = found->id;
    on->context = clCreateContext(NULL, 1, &on->id, NULL, NULL, NULL);
    on->queue = clCreateCommandQueue(on->context, on->id, 0, NULL);
    return true;
}

int main(void)
{
    g_autoptr(GArray) devices = opencl_devices(NULL);
    if (!open_device(devices, "oclgrind", &oclgrind) || !open_device(devices, "pocl", &pocl)) {
        puts("skipped: install pocl-opencl-icd and oclgrind");
        return g_strcmp0(g_getenv("CI"), "true") == 0 ? 1 : 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_what_pocl_prints),
        cmocka_unit_test(prints_what_oclgrind_prints_from_a_windows_file),
        cmocka_unit_test(expands_macros_as_the_compiler_does),
        cmocka_unit_test(each_device_decides_its_own_conditions),
        cmocka_unit_test(build_logs_keep_the_users_lines),
        cmocka_unit_test(source_that_cannot_print_is_left_alone),
        cmocka_unit_test(what_is_not_captured_is_said),
        cmocka_unit_test(broken_source_is_refused_with_its_line),
        cmocka_unit_test(damaged_source_gives_a_result_or_an_error),
        cmocka_unit_test(local_arrays_are_shown_once_a_group),
        cmocka_unit_test(private_arrays_are_shown_where_their_line_runs),
        cmocka_unit_test(a_show_that_cannot_be_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
