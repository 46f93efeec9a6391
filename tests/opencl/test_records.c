/* The device header and the decoder together, on PoCL and on Oclgrind. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* inspect/base/error.h has its own */

#include "glassmm/capture.h"
#include "inspect/opencl/device.h"

enum { ROOM = 1 << 16, FIRST_LINE = 6, SECOND_LINE = 8 };

static const opencl_device *device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static uint32_t buffer[ROOM / 4];

static cl_program build(const char *options)
{
    g_autofree char *source = NULL;
    assert_true(g_file_get_contents(GLASSMM_SOURCE "/tests/opencl/data/records.cl", &source, NULL, NULL));
    g_autofree char *all_options = g_strconcat("-Werror -I " GLASSMM_SOURCE "/include ", options, NULL);
    cl_program built = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    if (clBuildProgram(built, 1, &device->id, all_options, NULL, NULL) != CL_SUCCESS) {
        static char log[ROOM];
        clGetProgramBuildInfo(built, device->id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        assert_string_equal(log, "no errors");
    }
    return built;
}

/* Runs one work-item, or 4x4 from (10, 20) on in groups of 2x2. Nothing past `size` may change. */
static glass_capture_counts run_prepared(cl_program from, const char *name, bool is_grid, size_t size)
{
    memset((char *)buffer + GLASS_CAPTURE_HEADER_BYTES, 0xee, ROOM - GLASS_CAPTURE_HEADER_BYTES);
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ROOM, buffer, NULL);
    cl_kernel kernel = clCreateKernel(from, name, NULL);
    size_t offset[] = {10, 20}, global[] = {is_grid ? 4 : 1, 4}, local[] = {is_grid ? 2 : 1, 2};
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory), CL_SUCCESS);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 1 + is_grid, offset, global, local, 0, NULL, NULL),
                     0);
    assert_int_equal(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, ROOM, buffer, 0, NULL, NULL), CL_SUCCESS);
    clReleaseKernel(kernel);
    clReleaseMemObject(memory);
    for (size_t i = size / 4; i < ROOM / 4; i++)
        assert_int_equal(buffer[i], 0xeeeeeeee);
    glass_capture_counts counts;
    assert_int_equal(glass_capture_count(buffer, &counts), GLASS_CAPTURE_OK);
    return counts;
}

static glass_capture_counts run(const char *name, bool is_grid, size_t size,
                                const glass_capture_filter *filter)
{
    assert_int_equal(glass_capture_prepare(buffer, size, filter), GLASS_CAPTURE_OK);
    return run_prepared(program, name, is_grid, size);
}

static void assert_prints(const char *expected, glass_capture_status status)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_int_equal(glass_capture_print(buffer, ROOM, stream), status);
    fclose(stream);
    assert_string_equal(text, expected);
    free(text);
}

static const char all_types[] =
    "no arguments\nhelper 1\n2 1 x 18446744073709551615 -9223372036854775808\n"
    "-1,2,-3 65535,1 a,a,a,a -1,5\n"
    "0.2,0.2,0.2,0.2,0.2,0.2,0.2,0.2 0x1.99999ap-4 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1\n"
    "[| abc] 0x0\n";

static void every_type_arrives_and_is_evaluated_once(void **state)
{
    (void)state;
    run("types", false, ROOM, NULL);
    assert_prints(all_types, GLASS_CAPTURE_OK);
}

static void lines_are_whole_and_ordered_by_group_then_item(void **state)
{
    (void)state;
    g_autoptr(GString) expected = g_string_new("");
    for (int i = 0; i < 16; i++)
        g_string_append_printf(expected, "%d,%d then %s\n", 10 + i / 4 % 2 * 2 + i % 2,
                               20 + i / 8 * 2 + i / 2 % 2, i % 2 ? "right" : "left");
    run("ids", true, ROOM, NULL);
    assert_prints(expected->str, GLASS_CAPTURE_OK);
}

static void filters_apply_on_the_device(void **state)
{
    (void)state;
    run("ids", true, ROOM, &(glass_capture_filter){.group = {{1, 1}, {0, 1}}, .local = {{0, 0}, {1, 0}}});
    assert_prints("12,21 then left\n13,21 then right\n", GLASS_CAPTURE_OK);
    glass_capture_filter filter = {
        .global = {{11, 2}, {23, 1}}, .lines = {{1, 2}, {SECOND_LINE, 1}}, .line_count = 2};
    run("ids", true, ROOM, &filter);
    assert_prints(" then right\n then left\n", GLASS_CAPTURE_OK);
    filter = (glass_capture_filter){.lines = {{FIRST_LINE + 1, 1}}, .line_count = 1};
    assert_int_equal(run("ids", true, GLASS_CAPTURE_HEADER_BYTES, &filter).dropped, 0);
    assert_prints("", GLASS_CAPTURE_OK);
}

static const char *const formats[] = {NULL, "%g\n"};

static void drops_and_the_room_needed_are_exact(void **state)
{
    (void)state;
    for (int large = 0; large < 2; large++) {
        const char *name = large ? "sites" : "ids";
        size_t needed = run(name, true, ROOM, NULL).used_bytes;
        size_t sizes[] = {GLASS_CAPTURE_HEADER_BYTES, needed / 3, needed / 2 + 1, needed - 1, needed};
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            glass_capture_counts counts = run(name, true, sizes[i], NULL);
            glass_capture_reader *reader;
            assert_int_equal(glass_capture_open(buffer, sizes[i], formats, 2, &reader), GLASS_CAPTURE_OK);
            assert_int_equal(counts.needed_bytes, needed);
            assert_int_equal(counts.dropped + glass_capture_length(reader), 32);
            assert_int_equal(counts.dropped == 0, sizes[i] == needed);
            glass_capture_close(reader);
        }
    }
}

/* As if billions of records had been dropped already. */
static void counters_carry_into_their_high_words(void **state)
{
    (void)state;
    glass_capture_counts once = run("ids", true, GLASS_CAPTURE_HEADER_BYTES, NULL);
    assert_int_equal(buffer[GLASS_CAPTURE_AT_USED], 1);
    buffer[GLASS_CAPTURE_AT_DROPPED] = buffer[GLASS_CAPTURE_AT_DROPPED_WORDS] = UINT32_MAX;
    glass_capture_counts again = run_prepared(program, "ids", true, GLASS_CAPTURE_HEADER_BYTES);
    assert_int_equal(again.dropped, UINT32_MAX + once.dropped);
    assert_int_equal(again.needed_bytes, UINT64_C(4) * UINT32_MAX + once.needed_bytes);
}

static void sites_and_arrays_give_typed_values(void **state)
{
    (void)state;
    run("sites", true, ROOM, &(glass_capture_filter){.global = {{13, 1}, {20, 1}}});
    glass_capture_reader *reader;
    assert_int_equal(glass_capture_open(buffer, ROOM, formats, 1, &reader), GLASS_CAPTURE_UNKNOWN_SITE);
    assert_int_equal(glass_capture_open(buffer, ROOM, formats, 2, &reader), GLASS_CAPTURE_OK);
    glass_capture_record r;
    assert_true(glass_capture_read(reader, 0, &r));
    assert_true(r.line == 70 && r.site == 1 && r.format == formats[1] &&
                glass_capture_real(r.values, 0) == 1.5);
    assert_true(r.dimensions == 2 && r.group[0] == 1 && r.local[0] == 1 && r.global[0] == 13 &&
                r.global[1] == 20);
    assert_true(glass_capture_read(reader, 1, &r));
    assert_true(r.is_array && r.line == 71 && r.site == 9 && r.values[0].count == 400);
    for (int i = 0; i < 400; i++)
        assert_true(glass_capture_real(r.values, i) == i + 0.5);
    assert_false(glass_capture_read(reader, 2, &r));
    glass_capture_close(reader);
}

static void a_single_work_item_needs_no_atomics(void **state)
{
    (void)state;
    cl_program single = build("-D GLASS_CAPTURE_SINGLE");
    size_t needed = run("types", false, ROOM, NULL).used_bytes;
    glass_capture_prepare(buffer, needed - 4, NULL);
    glass_capture_counts counts = run_prepared(single, "types", false, needed - 4);
    assert_true(counts.dropped == 1 && counts.needed_bytes == needed);
    g_autofree char *but_the_last = g_strndup(all_types, strchr(all_types, '[') - all_types);
    assert_prints(but_the_last, GLASS_CAPTURE_DROPPED);
    clReleaseProgram(single);
}

/* PoCL takes 2.0, but without its generic address space. */
static void the_header_builds_as_later_versions(void **state)
{
    (void)state;
    if (device->is_simulator)
        return;
    clReleaseProgram(build("-cl-std=CL2.0"));
    clReleaseProgram(build("-cl-std=CL3.0"));
}

/* Each copy has the exact size, so that a sanitizer sees any stray read. */
static void a_damaged_buffer_is_refused_or_printed(void **state)
{
    (void)state;
    int size = (int)run("types", false, ROOM, NULL).used_bytes, seen[GLASS_CAPTURE_WRITE_FAILED + 1] = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    FILE *nowhere = fopen("/dev/null", "w");
    assert_non_null(nowhere);
    for (int trial = 0; trial < 20000; trial++) {
        g_autofree uint8_t *copy = g_memdup2(buffer, size);
        for (int n = 0; n <= trial % 4; n++)
            copy[g_rand_int_range(random, 0, size)] = (uint8_t)g_rand_int(random);
        seen[glass_capture_print(copy, size, nowhere)]++;
    }
    assert_int_equal(glass_capture_print(buffer, size - 1, nowhere), GLASS_CAPTURE_TOO_SMALL);
    fclose(nowhere);
    assert_true(seen[GLASS_CAPTURE_OK] && seen[GLASS_CAPTURE_CORRUPT] && seen[GLASS_CAPTURE_NOT_PREPARED]);
    assert_int_equal(seen[GLASS_CAPTURE_NO_MEMORY], 0);
}

static int open_device(void **state)
{
    (void)state;
    context = clCreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device->id, 0, NULL);
    program = build("");
    return 0;
}

static int close_device(void **state)
{
    (void)state;
    return clReleaseProgram(program) | clReleaseCommandQueue(queue) | clReleaseContext(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_arrives_and_is_evaluated_once),
        cmocka_unit_test(lines_are_whole_and_ordered_by_group_then_item),
        cmocka_unit_test(filters_apply_on_the_device),
        cmocka_unit_test(drops_and_the_room_needed_are_exact),
        cmocka_unit_test(counters_carry_into_their_high_words),
        cmocka_unit_test(sites_and_arrays_give_typed_values),
        cmocka_unit_test(a_single_work_item_needs_no_atomics),
        cmocka_unit_test(the_header_builds_as_later_versions),
        cmocka_unit_test(a_damaged_buffer_is_refused_or_printed),
    };
    g_autoptr(GArray) devices = opencl_devices(NULL);
    const char *names[] = {"pocl", "oclgrind"};
    int failures = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        device = devices ? opencl_choose(devices, names[i], NULL) : NULL;
        if (!device) {
            print_error("%s is not installed\n", names[i]);
            return failures || g_strcmp0(g_getenv("CI"), "true") == 0 ? 1 : 77;
        }
        failures += cmocka_run_group_tests_name(names[i], tests, open_device, close_device);
    }
    return failures != 0;
}
