/* Size expressions give the values worked out by hand, and refuse what is no size. */
#include "inspect/subject/expression.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#undef fail
#include <cmocka.h>

static const shape size = {125, 35, 70};

static void values_follow_precedence(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t value;
    } cases[] = {{"4 * up(M,16) * K", 35840}, {"M-N-K", 20}, {"2+3*4", 14}, {"(2+3)*4", 20}, {"M/N*N", 105},
                 {"up(K, 35)", 70},           {"N-K+M", 90}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t value = 0;
        assert_true(expression_evaluate(cases[i].text, size, &value, NULL));
        assert_int_equal(value, cases[i].value);
    }
}

static void errors_name_their_cause(void **state)
{
    (void)state;
    g_autofree char *deep = g_strnfill(100000, '(');
    const char *const cases[][2] = {{"", "column 1"},
                                    {"M N", "column 3"},
                                    {"up(M)", "expected ,"},
                                    {"(M", "expected )"},
                                    {"M/(K-2*N)", "divides by zero"},
                                    {"up(M,0)", "divides by zero"},
                                    {"N-M", "negative"},
                                    {"99999999999999999999", "overflows"},
                                    {"4294967296*4294967296", "overflows"},
                                    {deep, "fewer brackets"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        size_t value;
        assert_false(expression_evaluate(cases[i][0], size, &value, &error));
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_follow_precedence),
                                       cmocka_unit_test(errors_name_their_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
