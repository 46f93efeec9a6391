/* What bench makes of a peak that its own product beats. The linker puts a script in place of the clock. */
#include "inspect/bench/score.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static double next_gops, gain;

double scripted_peak(const char *backend, element_type type, unsigned threads) __asm__("__wrap_peak_measure");

double scripted_peak(const char *backend, element_type type, unsigned threads)
{
    (void)backend, (void)type, (void)threads;
    next_gops += gain;
    return 1e9 * next_gops;
}

/* The percentage of the peak that 100 Gop/s is, if each new measurement is higher by `rise`. */
static int percent(element_type type, double first_peak, double rise)
{
    contest_result result = {.peak_gops = first_peak, .standings = {{.gops = 100}}};
    next_gops = first_peak;
    gain = rise;
    contest_confirm_peak(&result, type, 1);
    return (int)lround(100 * score_peak_share(&result));
}

static void a_beaten_float_peak_is_measured_again_or_unknown(void **state)
{
    (void)state;
    assert_int_equal(percent(ELEMENT_F32, 45, 40), 80);
    assert_int_equal(percent(ELEMENT_F64, 60, 1), 0);
}

static void any_other_peak_stands(void **state)
{
    (void)state;
    assert_int_equal(percent(ELEMENT_F32, 125, 75), 80);
    assert_int_equal(percent(ELEMENT_I32, 80, 120), 125);
    assert_int_equal(percent(ELEMENT_F32, 0, 200), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_beaten_float_peak_is_measured_again_or_unknown),
                                       cmocka_unit_test(any_other_peak_stands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
