/* The other tests can fail: their judge rejects spoiled results, and their guard pages fault. */
#include "support/harness.h"

#include <math.h>
#include <unistd.h>

typedef void spoiler(const product *p, workbench *w);

static void leave_nan(const product *p, workbench *w)
{
    set_element(&w->c, p->size.m - 1, p->size.n - 1, NAN);
}

static void lose_the_last_term(const product *p, workbench *w)
{
    double term = element_at(&w->a, 2, p->size.k - 1) * element_at(&w->b, 3, p->size.k - 1);
    set_element(&w->c, 2, 3, element_at(&w->c, 2, 3) - p->alpha * term);
}

static void round_to_single(const product *p, workbench *w)
{
    for (size_t j = 0; j < p->size.n; j++)
        set_element(&w->c, 0, j, (float)element_at(&w->c, 0, j));
}

static void write_past_a_row(const product *p, workbench *w) { set_element(&w->c, 0, p->size.n, 0); }

static void write_before_c(const product *p, workbench *w)
{
    (void)p;
    w->c.data[-1] = 0;
}

static void assert_rejected(number_type type, bool random, spoiler *spoil)
{
    product p = plain_product(type, 0, (extent){5, 6, 40});
    p.random = random;
    p.padding[2] = 1;
    workbench w = open_workbench(USUAL_CAPACITY);
    assert_true(check_product(&p, &w));
    spoil(&p, &w);
    assert_false(result_is_right(&p, &w));
    close_workbench(&w);
}

static void nan_never_passes(void **state)
{
    (void)state;
    for (int random = 0; random < 2; random++) {
        assert_rejected(F32, random, leave_nan);
        assert_rejected(F64, random, leave_nan);
    }
}

static void the_error_bound_hides_neither_a_lost_term_nor_lost_precision(void **state)
{
    (void)state;
    assert_rejected(I32, false, lose_the_last_term);
    assert_rejected(F32, false, lose_the_last_term);
    assert_rejected(F32, true, lose_the_last_term);
    assert_rejected(F64, true, round_to_single);
}

static void a_write_beside_c_never_passes(void **state)
{
    (void)state;
    assert_rejected(I32, false, write_past_a_row);
    assert_rejected(F64, true, write_before_c);
}

/* The kernel reports an unreadable byte as an error, where a load would raise a signal. */
static bool is_readable(const char *address)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    bool readable = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static void operands_touch_their_guard_pages(void **state)
{
    (void)state;
    operand x = open_operand(USUAL_CAPACITY);
    place_operand(&x, F32, 3, 5, false, 2, BEFORE_GUARD);
    const char *end = x.data + (2 * 7 + 5) * sizeof(float);
    assert_true(is_readable(end - 1) && !is_readable(end));
    place_operand(&x, F32, 3, 5, false, 2, AFTER_GUARD);
    assert_true(is_readable(x.data) && !is_readable(x.data - 1));
    close_operand(&x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_never_passes),
        cmocka_unit_test(the_error_bound_hides_neither_a_lost_term_nor_lost_precision),
        cmocka_unit_test(a_write_beside_c_never_passes),
        cmocka_unit_test(operands_touch_their_guard_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
