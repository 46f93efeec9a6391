/* Whatever a kernel does comes back as an outcome, and the next call is none the worse. */
#include "inspect/subject/resources.h"
#include "inspect/subject/runner.h"
#include "tests/check/data/runner/deeds.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/personality.h>

#include <cmocka.h>

enum { WORDS = WINDOW_PAGE / 8, FAR = 1 << 20 };

/* One kernel at a time is open; without its tools there is none, and its tests skip. */
static program *built;
static runner *running;
static window first, second;
static call next;
static outcome result;

static bool can_run(target t)
{
    if (target_isa(t) == ISA_A64) {
        g_autofree char *harness = resources_find_arm("libglassmm_harness.a", NULL);
        g_auto(launcher) how = {0};
        return harness && launcher_init(&how, target_as_arm(t), 0, NULL);
    }
#if defined(__x86_64__)
    return t == TARGET_X86 || __builtin_cpu_supports("avx512vl");
#else
    return false;
#endif
}

static int open_kernel(const char *name, target t)
{
    if (!can_run(t))
        return 0;
    g_autofree char *path = g_build_filename(DATA_FOLDER, "runner", name, NULL);
    g_autoptr(GError) error = NULL;
    built = program_build(
        &(request){.files = (char *[]){path, NULL}, .function = "act", .has_target = true, .target = t},
        &error);
    running = built ? runner_open(built, &error) : NULL;
    if (running && runner_window(running, 0, 1, &first, &error) &&
        runner_window(running, 7, 1, &second, &error))
        return 0;
    print_error("%s\n", error->message);
    return -1;
}

static int close_kernel(void **state G_GNUC_UNUSED)
{
    outcome_clear(&result);
    g_clear_pointer(&running, runner_close);
    g_clear_pointer(&built, program_free);
    return 0;
}

/* Argument i is i + 0.5 or -i, but for the first three and the pointers. */
static int reset_call(void **state G_GNUC_UNUSED)
{
    next = (call){.count = built ? built->parameter_count : 0, .seconds = 20};
    for (size_t i = 0; i < next.count; i++)
        next.arguments[i] =
            (argument){built->parameters[i].kind, -(int64_t)i, (double)i + 0.5, {.slot = i > 1 ? 7 : 0}};
    return 0;
}

static call_ending act(int deed, int64_t at)
{
    if (!running)
        skip();
    next.arguments[0].integer = deed;
    next.arguments[2].integer = at;
    outcome_clear(&result);
    assert_true(runner_call(running, &next, &result, NULL));
    return result.ending;
}

static int64_t word(size_t index) { return ((const int64_t *)first.data)[index]; }

static int64_t child_id(void)
{
    assert_int_equal(act(LOCATE, 0), CALL_RETURNED);
    return word(0);
}

static void assert_place(const char *comment)
{
    assert_non_null(result.place.file);
    assert_non_null(strstr(source_text(result.place), comment));
}

static bool broke_abi(void)
{
    return result.abi.registers || result.abi.control_flags || result.abi.streaming_mode ||
           result.abi.za_state;
}

static void twenty_arguments_arrive(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(ECHO, 0), CALL_RETURNED);
    assert_false(broke_abi());
    const double sent[] = {3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, -12, -13, -14, -15, 1, -17, 18.5};
    assert_memory_equal(second.data, sent, sizeof sent);
}

static void guards_are_wide_and_cost_no_new_child(void **state G_GNUC_UNUSED)
{
    int64_t before = child_id(), end = (int64_t)first.bytes / 8;
    const int64_t strays[] = {-1, end, INT32_MIN, UINT32_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(strays); i++) {
        assert_int_equal(act(STORE, strays[i]), CALL_FAULTED);
        assert_int_equal(result.signal, SIGSEGV);
        assert_int_equal(result.address, first.address + 8 * (uint64_t)strays[i]);
        assert_false(result.stack_overflow);
        assert_place("/* store */");
    }
    assert_int_equal(act(STORE, end - 1), CALL_RETURNED);
    assert_int_equal(child_id(), before);
}

static void the_guard_follows_the_window(void **state G_GNUC_UNUSED)
{
    act(NOTHING, 0);
    const size_t pages[] = {3, 1, 2, 5, 1}, page = first.bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        assert_true(runner_window(running, 0, pages[i] * page - 1, &first, NULL));
        int64_t end = (int64_t)(pages[i] * page / 8);
        assert_int_equal(act(STORE, end - 1), CALL_RETURNED);
        assert_int_equal(word((size_t)end - 1), 1);
        assert_int_equal(act(STORE, end), CALL_FAULTED);
    }
}

static void a_fault_has_registers_and_code(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(KNOWN_REGISTERS, FAR), CALL_FAULTED);
    assert_int_equal(result.state->general[10], result.address);
    assert_memory_equal(result.state->vector[9], &result.address, 8);
    if (result.state->isa == ISA_X86)
        assert_int_equal(result.code[1], 0xc7); /* mov of an immediate, after REX */
    else
        assert_int_equal(result.code[3], 0xf9); /* str */
}

static void a_fault_in_libc_or_a_thread_has_the_users_line(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(COPY, FAR), CALL_FAULTED);
    assert_place("/* copy */");
    int64_t before = child_id();
    assert_int_equal(act(POKE_IN_THREAD, FAR), CALL_FAULTED);
    assert_place("/* poke */");
    assert_int_not_equal(child_id(), before);
}

static void a_wild_stack_or_pc_is_reported(void **state G_GNUC_UNUSED)
{
    for (int deed = OVERFLOW; deed <= OVERFLOW_IN_THREAD; deed++) {
        assert_int_equal(act(deed, 0), CALL_FAULTED);
        assert_true(result.stack_overflow);
        assert_string_equal(result.place.function, "recurse");
    }
    assert_int_equal(act(JUMP, 64), CALL_FAULTED);
    assert_int_equal(result.state->pc, 64);
}

static void a_hang_says_where(void **state G_GNUC_UNUSED)
{
    act(NOTHING, 0);
    next.seconds = 0.1;
    assert_int_equal(act(SPIN, 0), CALL_HUNG);
    assert_place("/* spin */");
}

static void a_lock_held_at_a_fault_is_no_hang(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(STORE_LOCKED, -1), CALL_FAULTED);
    int64_t calls = word(0);
    next.seconds = 0.3;
    assert_int_equal(act(STORE_LOCKED, 1), CALL_RETURNED);
    assert_int_equal(word(0), calls + 1);
}

static void exit_and_abort_are_outcomes(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(EXIT, 7), CALL_EXITED);
    assert_int_equal(result.exit_status, 7);
    assert_place("/* exit */");
    assert_int_equal(act(ASSERT, 1), CALL_FAULTED);
    assert_int_equal(result.signal, SIGABRT);
    assert_non_null(strstr(result.last_words, "at == 0"));
    assert_place("/* assert */");
}

static void junk_follows_its_seed_deep_into_the_stack(void **state G_GNUC_UNUSED)
{
    int64_t seen[4];
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++) {
        next.junk = i % 2;
        assert_int_equal(act(READ_STACK, 0), CALL_RETURNED);
        seen[i] = word(0);
    }
    assert_int_not_equal(seen[1], seen[2]);
    assert_int_equal(seen[1], seen[3]);
}

static void breaches_are_named_and_undone(void **state G_GNUC_UNUSED)
{
    assert_int_equal(act(CLOBBER, 0), CALL_RETURNED);
    bool is_x86 = built->target == TARGET_X86;
    assert_string_equal(result.abi.registers, is_x86 ? "r15" : "x28, d13-d15");
    assert_int_equal(result.abi.control_flags, is_x86);
    act(ROUND_UP, 0);
    assert_true(result.abi.control_flags);
    act(NOTHING, 0);
    assert_false(broke_abi());
}

static void children_have_one_layout(void **state G_GNUC_UNUSED)
{
    int64_t places[2][3];
    for (size_t i = 0; i < 2; i++) {
        act(EXIT, 0);
        child_id();
        memcpy(places[i], first.data + 8, sizeof places[i]);
    }
    /* The harness places the stack itself. The heap and libc stay put only if the system permits. */
    assert_int_equal(places[0][0], places[1][0]);
    int own = personality(0xffffffff);
    if (personality((unsigned)own | ADDR_NO_RANDOMIZE) >= 0 && personality((unsigned)own) >= 0)
        assert_memory_equal(places[0], places[1], sizeof places[0]);
}

static void zmm_and_masks_come_from_the_frame(void **state G_GNUC_UNUSED)
{
    act(NOTHING, WORDS - 1);
    for (size_t i = 0; i < 128; i++)
        first.data[i] = (uint8_t)(i + 1);
    assert_int_equal(act(NOTHING, FAR), CALL_FAULTED);
    assert_int_equal(result.state->vector_bytes, 64);
    assert_memory_equal(result.state->vector[2], first.data, 64);
    assert_memory_equal(result.state->vector[29], first.data + 64, 64);
    assert_memory_equal(result.state->mask[3], "\1\2\0\0\0\0\0", 8);
}

static void streaming_faults_at_every_length(void **state G_GNUC_UNUSED)
{
    act(NOTHING, WORDS - 1);
    size_t count;
    const unsigned *lengths = runner_lengths(running, &count);
    assert_true(count == 5 || !runner_is_emulated(running));
    for (size_t i = 0; i < count; i++) {
        size_t bytes = (next.vl = lengths[i]) / 8;
        assert_int_equal(act(NOTHING, FAR), CALL_FAULTED);
        assert_int_equal(word(0), bytes);
        assert_true(result.state->streaming && result.state->za_on);
        assert_int_equal(result.state->vector_bytes, bytes);
        assert_int_equal(result.state->vector[7][bytes - 1], 9);
        assert_memory_equal(result.state->mask[5], "\x11\x01", 2);
        assert_int_not_equal(word(bytes / 8), 0);
        assert_memory_equal(result.state->za[3], first.data + 8, bytes);
        assert_int_equal(act(NOTHING, WORDS - 1), CALL_RETURNED);
        assert_false(broke_abi());
    }
}

static void sme_state_must_be_left_as_found(void **state G_GNUC_UNUSED)
{
    for (int deed = 3; deed >= 0; deed--) {
        assert_int_equal(act(deed, WORDS - 1), CALL_RETURNED);
        assert_int_equal(result.abi.streaming_mode, deed == 1);
        assert_int_equal(result.abi.za_state, deed > 1);
    }
}

static int open_x86(void **state G_GNUC_UNUSED) { return open_kernel("deeds.c", TARGET_X86); }
static int open_neon(void **state G_GNUC_UNUSED) { return open_kernel("deeds.c", TARGET_NEON); }
static int open_avx512(void **state G_GNUC_UNUSED) { return open_kernel("wide.c", TARGET_AVX512); }
static int open_sme(void **state G_GNUC_UNUSED) { return open_kernel("streaming.c", TARGET_SME); }

#define TEST(name) cmocka_unit_test_setup(name, reset_call)

int main(void)
{
    const struct CMUnitTest either[] = {
        TEST(twenty_arguments_arrive),
        TEST(guards_are_wide_and_cost_no_new_child),
        TEST(the_guard_follows_the_window),
        TEST(a_fault_has_registers_and_code),
        TEST(a_fault_in_libc_or_a_thread_has_the_users_line),
        TEST(a_wild_stack_or_pc_is_reported),
        TEST(a_hang_says_where),
        TEST(a_lock_held_at_a_fault_is_no_hang),
        TEST(exit_and_abort_are_outcomes),
        TEST(junk_follows_its_seed_deep_into_the_stack),
        TEST(breaches_are_named_and_undone),
        TEST(children_have_one_layout),
    };
    const struct CMUnitTest avx512[] = {TEST(zmm_and_masks_come_from_the_frame)};
    const struct CMUnitTest sme[] = {TEST(streaming_faults_at_every_length),
                                     TEST(sme_state_must_be_left_as_found)};
    int failed = cmocka_run_group_tests_name("x86", either, open_x86, close_kernel);
    failed += cmocka_run_group_tests_name("neon", either, open_neon, close_kernel);
    failed += cmocka_run_group_tests_name("avx512", avx512, open_avx512, close_kernel);
    return failed + cmocka_run_group_tests_name("sme", sme, open_sme, close_kernel);
}
