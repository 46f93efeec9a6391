/* gemv and syrk at sizes that are split into pieces, which Netlib's programs never reach.
 *
 * Inputs are small integers, so results are exact. Gaps, and all that must not be read, hold NaN. */
#include "blas/exports.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { CAPACITY = 1100 * 610, UPPER = 121, LOWER = 122 };

static double a[CAPACITY], x[CAPACITY], out[CAPACITY], expected[CAPACITY];
static float a_single[CAPACITY], x_single[CAPACITY], out_single[CAPACITY];

static double small_integer(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (double)(state >> 29) - 3;
}

static void set(double *doubles, float *singles, int index, double value)
{
    doubles[index] = value;
    singles[index] = (float)value;
}

static void fill_with_nan(int count)
{
    for (int i = 0; i < count; i++) {
        set(out, out_single, i, NAN);
        set(x, x_single, i, NAN);
        expected[i] = NAN;
    }
}

static void assert_outputs_as_expected(int count)
{
    for (int i = 0; i < count; i++) {
        bool right = isnan(expected[i]) ? isnan(out[i]) && isnan(out_single[i])
                                        : out[i] == expected[i] && out_single[i] == expected[i];
        if (!right)
            fail_msg("offset %d holds %g and %g, not %g", i, out[i], out_single[i], expected[i]);
    }
}

static int fill_a(void **state)
{
    (void)state;
    for (int i = 0; i < CAPACITY; i++)
        set(a, a_single, i, small_integer());
    return 0;
}

static int position(int index, int length, int increment)
{
    return increment > 0 ? index * increment : (length - 1 - index) * -increment;
}

static void check_gemv(bool transpose, int incx, int incy, float beta)
{
    const int m = 1100, n = 601, lda = 603, x_length = transpose ? m : n, y_length = transpose ? n : m;
    fill_with_nan(4 * m);
    for (int j = 0; j < x_length; j++)
        set(x, x_single, position(j, x_length, incx), small_integer());
    for (int i = 0; i < y_length; i++) {
        double old = small_integer(), sum = 0;
        for (int j = 0; j < x_length; j++)
            sum += a[transpose ? j * lda + i : i * lda + j] * x[position(j, x_length, incx)];
        set(out, out_single, position(i, y_length, incy), beta == 0 ? NAN : old);
        expected[position(i, y_length, incy)] = 2 * sum + beta * old;
    }
    int trans = transpose ? GLASS_TRANS : GLASS_NO_TRANS;
    cblas_dgemv(GLASS_ROW_MAJOR, trans, m, n, 2, a, lda, x, incx, beta, out, incy);
    cblas_sgemv(GLASS_ROW_MAJOR, trans, m, n, 2, a_single, lda, x_single, incx, beta, out_single, incy);
    assert_outputs_as_expected(4 * m);
}

static void gemv_follows_any_increments(void **state)
{
    (void)state;
    static const int increments[] = {1, 3, -1, -2};
    for (int i = 0; i < 16; i++)
        for (int transpose = 0; transpose < 2; transpose++) {
            check_gemv(transpose, increments[i / 4], increments[i % 4], 0);
            check_gemv(transpose, increments[i / 4], increments[i % 4], -3);
        }
}

static void check_syrk(int n, bool upper, bool transpose, float alpha, float beta)
{
    const int k = 19, lda = (transpose ? n : k) + 2, ldc = n + 3;
    fill_with_nan(n * ldc);
    for (int i = 0; i < n; i++)
        for (int j = upper ? i : 0; j < (upper ? n : i + 1); j++) {
            double old = small_integer(), sum = 0;
            for (int l = 0; l < k; l++)
                sum += transpose ? a[l * lda + i] * a[l * lda + j] : a[i * lda + l] * a[j * lda + l];
            set(out, out_single, i * ldc + j, beta == 0 ? NAN : old);
            expected[i * ldc + j] = alpha * sum + beta * old;
            /* A NaN would survive a stray update, so the mirror image gets a number. */
            if (i != j) {
                set(out, out_single, j * ldc + i, 0.5);
                expected[j * ldc + i] = 0.5;
            }
        }
    int uplo = upper ? UPPER : LOWER, trans = transpose ? GLASS_TRANS : GLASS_NO_TRANS;
    cblas_dsyrk(GLASS_ROW_MAJOR, uplo, trans, n, k, alpha, alpha == 0 ? NULL : a, lda, beta, out, ldc);
    cblas_ssyrk(GLASS_ROW_MAJOR, uplo, trans, n, k, alpha, alpha == 0 ? NULL : a_single, lda, beta,
                out_single, ldc);
    assert_outputs_as_expected(n * ldc);
}

static void syrk_updates_one_triangle_and_leaves_the_other(void **state)
{
    (void)state;
    static const int sizes[] = {31, 32, 33, 64, 65, 97, 128, 259};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int form = 0; form < 4; form++) {
            check_syrk(sizes[i], form & 1, form & 2, 1, 0);
            check_syrk(sizes[i], form & 1, form & 2, -2, 3);
            check_syrk(sizes[i], form & 1, form & 2, 0, 2);
        }
}

static void gemv_with_alpha_zero_reads_neither_a_nor_x(void **state)
{
    (void)state;
    double y[3] = {1, 2, 3};
    cblas_dgemv(GLASS_COL_MAJOR, GLASS_NO_TRANS, 2, 5, 0, NULL, 2, NULL, -1, 4, y, -2);
    assert_true(y[0] == 4 && y[1] == 2 && y[2] == 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemv_follows_any_increments),
        cmocka_unit_test(gemv_with_alpha_zero_reads_neither_a_nor_x),
        cmocka_unit_test(syrk_updates_one_triangle_and_leaves_the_other),
    };
    return cmocka_run_group_tests(tests, fill_a, NULL);
}
