/* What the Arm tracee reports, against what the functions of data/arm/ must do. */
#include "inspect/record/tracee.h"
#include "inspect/subject/resources.h"
#include "inspect/subject/symbols.h"
#include "inspect/subject/workdir.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { WORDS = 1024, SHORTEST = 128, LONGEST = 2048, FFR = 16 };

/* Without the Arm tools there is no program, and the tests skip. */
static workdir *folder;
static char *path;
static symbols *names;

static tracee *run;
static uint64_t entry, buffer;
static uint32_t words[WORDS];
static unsigned steps;

static int build_program(void **state G_GNUC_UNUSED)
{
    g_autofree char *harness = resources_find_arm("libglassmm_harness.a", NULL);
    g_auto(launcher) how = {0};
    if (!harness || !launcher_init(&how, ARM_SME2, 0, NULL))
        return 0;
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = 1000 + i;
    folder = workdir_new(NULL);
    path = workdir_file(folder, "deeds");
    names = symbols_new();
    const char *main_file = DATA_FOLDER "/arm/main.c", *deeds = DATA_FOLDER "/arm/deeds.S";
    const char *const argv[] = {
        "clang-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static", main_file, deeds, "-o", path,
        NULL};
    g_auto(process_result) result = {0};
    if (process_run(&(process_spec){.argv = argv}, PROCESS_NO_LIMIT, &result, NULL) && result.exit_code)
        print_error("%s", result.err->str);
    return symbols_add(names, path, 0, NULL) ? 0 : -1;
}

static int clean_up(void **state G_GNUC_UNUSED)
{
    g_clear_pointer(&run, tracee_free);
    g_clear_pointer(&names, symbols_free);
    g_clear_pointer(&folder, workdir_free);
    g_free(path);
    return 0;
}

/* Stands at the function's entry, with `words` in its buffer. */
static void enter_with(const char *function, const char *manner, tracee_spec spec)
{
    if (!path)
        skip();
    assert_true(symbols_find(names, function, &entry, NULL));
    g_autofree char *address = g_strdup_printf("%" G_GUINT64_FORMAT, entry);
    spec.process.argv = (const char *const[]){path, address, manner, NULL};
    g_clear_pointer(&run, tracee_free);
    g_autoptr(GError) error = NULL;
    run = arm_tracee_start(&spec, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_int_equal(run->run_to(run, entry, NULL), TRACEE_GOING);
    assert_int_equal(run->state->pc, entry);
    buffer = run->state->general[0];
    assert_true(run->write(run, buffer, words, sizeof words));
}

static void enter(const char *function, target t, unsigned vl)
{
    enter_with(function, NULL, (tracee_spec){.target = t, .vl = vl, .seconds = 60});
}

static tracee_state step_to_the_end(void)
{
    tracee_step step;
    tracee_state state;
    for (steps = 0; (state = run->step(run, &step, NULL)) == TRACEE_GOING;)
        steps++;
    return state;
}

/* The brackets keep cmocka's macro out. */
static tracee_state skip_to(uint64_t address, size_t bytes) { return (run->skip)(run, address, bytes, NULL); }

static uint32_t lane(const uint8_t *bytes, size_t index)
{
    uint32_t value;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

static void expect_neon_results(void)
{
    assert_int_equal(step_to_the_end(), TRACEE_RETURNED);
    assert_int_equal(steps, 6);
    assert_memory_equal(run->state->vector[3], ((uint32_t[]){1004, 77, 1006, 1007}), 16);
    assert_int_equal(run->state->flags, 0x60000000);
    assert_int_not_equal(run->state->thread_pointer, 0);
    assert_int_equal(run->state->thread_pointer, run->state->general[10]);
}

static void neon_general_registers_and_flags_are_read(void **state G_GNUC_UNUSED)
{
    enter("fill_neon", TARGET_NEON, 0);
    expect_neon_results();
    assert_int_equal(run->state->vector_bytes, 16);
}

static void a_function_is_found_in_a_later_thread(void **state G_GNUC_UNUSED)
{
    enter_with("fill_neon", "thread", (tracee_spec){.target = TARGET_SVE, .seconds = 60});
    expect_neon_results();
}

static void the_stack_lies_apart_from_qemus_memory_and_in_one_place(void **state G_GNUC_UNUSED)
{
    enter("fill_neon", TARGET_NEON, 0);
    uint64_t first = run->state->general[A64_SP];
    assert_true(first < UINT64_C(1) << 46); /* Linux maps QEMU's own above that */
    enter("fill_neon", TARGET_NEON, 0);
    assert_int_equal(run->state->general[A64_SP], first);
}

static void sve_is_read_at_every_length(void **state G_GNUC_UNUSED)
{
    for (unsigned vl = SHORTEST; vl <= LONGEST; vl *= 2) {
        enter("fill_sve", TARGET_SVE, vl);
        assert_int_equal(step_to_the_end(), TRACEE_RETURNED);
        const registers *r = run->state;
        assert_int_equal(r->vector_bytes, vl / 8);
        assert_int_equal(lane(r->mask[1], 0), 0x111);
        assert_int_equal(r->mask[FFR][vl / 64 - 1], 0xff);
        for (unsigned i = 0; i < vl / 32; i++) {
            assert_int_equal(lane(r->vector[1], i), i < 3 ? words[i] : 0);
            assert_int_equal(lane(r->vector[31], i), 5 + 3 * i);
        }
    }
}

static void expect_sme_results(unsigned bytes)
{
    assert_int_equal(step_to_the_end(), TRACEE_RETURNED);
    const registers *r = run->state;
    assert_true(r->streaming && r->za_on);
    assert_int_equal(r->vector_bytes, bytes);
    assert_int_equal(r->streaming_bytes, bytes);
    assert_memory_equal(r->zt0, words, sizeof r->zt0);
    for (unsigned row = 0; row < bytes; row++)
        assert_memory_equal(r->za[row], &words[row], bytes);
    /* A counter of 4-byte elements is the count, then the bits 100. */
    assert_int_equal(lane(r->mask[9], 0), (bytes / 4 + 1) << 3 | 4);
    for (unsigned i = 0; i < bytes / 4; i++) {
        assert_int_equal(lane(r->vector[4], i), words[i]);
        assert_int_equal(lane(r->vector[5], i), i ? 0 : words[bytes / 4]);
        assert_int_equal(lane(r->vector[7], i), words[4 * i + 1 + 2]);
    }
}

static void za_zt0_and_counters_are_read_at_every_length(void **state G_GNUC_UNUSED)
{
    for (unsigned vl = SHORTEST; vl <= LONGEST; vl *= 2) {
        enter("fill_sme", TARGET_SME2, vl);
        assert_false(run->state->streaming || run->state->za_on);
        expect_sme_results(vl / 8);
    }
}

static void za_is_right_in_a_program_that_was_taken_for_sve(void **state G_GNUC_UNUSED)
{
    enter("fill_sme", TARGET_SVE, 1024);
    expect_sme_results(128);
}

static void the_length_outside_streaming_mode_is_set_only_on_request(void **state G_GNUC_UNUSED)
{
    enter("fill_sve", TARGET_SME, 256);
    assert_int_equal(run->state->vector_bytes, 64);
    enter_with("fill_sve", NULL,
               (tracee_spec){.target = TARGET_SME, .vl = 256, .vl_is_sve_too = true, .seconds = 60});
    assert_int_equal(run->state->vector_bytes, 32);
}

static void dc_zva_is_said_to_write_what_it_zeroes(void **state G_GNUC_UNUSED)
{
    enter("zero_block", TARGET_NEON, 0);
    tracee_step step;
    for (int i = 0; i < 2; i++)
        assert_int_equal(run->step(run, &step, NULL), TRACEE_GOING);
    const operand *block = &step.effects.operands[step.effects.count - 1];
    uint32_t after[WORDS];
    assert_true(run->read(run, buffer, after, sizeof after));
    assert_int_equal(after[250], 0);
    for (uint64_t i = 0; i < WORDS; i++) {
        bool is_inside = buffer + 4 * i - block->start < (uint64_t)block->lanes * block->lane_bytes;
        assert_int_equal(after[i], is_inside ? 0 : words[i]);
    }
}

static void a_fault_has_its_signal_and_place_with_or_without_a_handler(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *function;
        int signal;
        unsigned steps;
    } faults[] = {
        {"load_null", SIGSEGV, 1}, {"neon_when_streaming", SIGILL, 1}, {"no_instruction", SIGILL, 0}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(faults); i++) {
        const __auto_type fault = faults[i / 2];
        enter_with(fault.function, i % 2 ? "handler" : NULL,
                   (tracee_spec){.target = TARGET_SME, .seconds = 60});
        assert_int_equal(step_to_the_end(), TRACEE_FAULTED);
        assert_int_equal(run->signal, fault.signal);
        assert_int_equal(steps, fault.steps);
        assert_int_equal(run->state->pc, entry + UINT64_C(4) * steps);
    }
}

static void a_wild_jump_is_a_step_and_its_destination_faults(void **state G_GNUC_UNUSED)
{
    enter_with("jump_wild", "handler", (tracee_spec){.target = TARGET_NEON, .seconds = 60});
    assert_int_equal(step_to_the_end(), TRACEE_FAULTED);
    assert_int_equal(steps, 2);
    assert_int_equal(run->state->pc, 64);
}

static void an_exit_has_its_status(void **state G_GNUC_UNUSED)
{
    enter("leave", TARGET_NEON, 0);
    assert_int_equal(step_to_the_end(), TRACEE_EXITED);
    assert_int_equal(run->exit_status, 7);
}

static void a_new_thread_is_refused(void **state G_GNUC_UNUSED)
{
    enter("start_thread", TARGET_NEON, 0);
    assert_int_equal(step_to_the_end(), TRACEE_THREADED);
    enter("start_thread", TARGET_NEON, 0);
    assert_int_equal(skip_to(buffer, 4), TRACEE_THREADED);
}

static void a_hang_ends_at_the_limit(void **state G_GNUC_UNUSED)
{
    const tracee_spec impatient = {.target = TARGET_NEON, .seconds = 1.5};
    enter_with("sleep_for_ever", NULL, impatient);
    assert_int_equal(step_to_the_end(), TRACEE_HUNG);
    enter_with("spin", NULL, impatient);
    assert_int_equal(skip_to(buffer, 4), TRACEE_HUNG);
}

static void a_skip_ends_just_after_the_store(void **state G_GNUC_UNUSED)
{
    enter("store_late", TARGET_NEON, 0);
    assert_int_equal(skip_to(buffer + 4, 4), TRACEE_GOING);
    assert_int_equal(run->state->general[9], 70000);
    assert_int_equal(run->state->pc, entry + 32);

    enter("store_from_za", TARGET_SME, 0);
    assert_int_equal(skip_to(buffer + 8, 8), TRACEE_GOING);
    assert_int_equal(step_to_the_end(), TRACEE_RETURNED);
    assert_int_equal(steps, 2);
}

static void a_store_that_changes_nothing_is_reached_by_following_another_run(void **state G_GNUC_UNUSED)
{
    enter("store_late", TARGET_NEON, 0);
    assert_int_equal(skip_to(buffer + 4, 4), TRACEE_GOING);
    g_autoptr(tracee) model = g_steal_pointer(&run);
    enter("store_late", TARGET_NEON, 0);
    assert_true(run->write(run, buffer + 4, &(uint32_t){70000}, 4));
    assert_int_equal(run->skip_like(run, model), TRACEE_GOING);
    assert_int_equal(run->state->general[9], 70000);
    assert_int_equal(run->state->pc, entry + 32);
}

static void a_skip_also_ends_at_the_return_or_a_fault(void **state G_GNUC_UNUSED)
{
    enter("store_late", TARGET_NEON, 0);
    assert_int_equal(skip_to(buffer + 8, 4), TRACEE_RETURNED);
    assert_int_equal(run->state->general[9], 100000);

    enter_with("load_null", "handler", (tracee_spec){.target = TARGET_NEON, .seconds = 60});
    assert_int_equal(skip_to(buffer, 4), TRACEE_FAULTED);
    assert_int_equal(run->state->pc, entry + 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neon_general_registers_and_flags_are_read),
        cmocka_unit_test(a_function_is_found_in_a_later_thread),
        cmocka_unit_test(the_stack_lies_apart_from_qemus_memory_and_in_one_place),
        cmocka_unit_test(sve_is_read_at_every_length),
        cmocka_unit_test(za_zt0_and_counters_are_read_at_every_length),
        cmocka_unit_test(za_is_right_in_a_program_that_was_taken_for_sve),
        cmocka_unit_test(the_length_outside_streaming_mode_is_set_only_on_request),
        cmocka_unit_test(dc_zva_is_said_to_write_what_it_zeroes),
        cmocka_unit_test(a_fault_has_its_signal_and_place_with_or_without_a_handler),
        cmocka_unit_test(a_wild_jump_is_a_step_and_its_destination_faults),
        cmocka_unit_test(an_exit_has_its_status),
        cmocka_unit_test(a_new_thread_is_refused),
        cmocka_unit_test(a_hang_ends_at_the_limit),
        cmocka_unit_test(a_skip_ends_just_after_the_store),
        cmocka_unit_test(a_store_that_changes_nothing_is_reached_by_following_another_run),
        cmocka_unit_test(a_skip_also_ends_at_the_return_or_a_fault),
    };
    return cmocka_run_group_tests(tests, build_program, clean_up);
}
