/* The reference accepts a right product and finds a planted fault, both in full and by checksums. */
#include "inspect/check/reference.h"

#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

/* cmocka has a macro of the same name. */
#undef fail
#include <cmocka.h>

typedef struct {
    product p;
    void *c_before;
    verification_method method;
} example;

static void *random_values(element_type type, size_t count, GRand *random)
{
    void *values = g_malloc_n(count, element_size(type));
    for (size_t i = 0; i < count; i++)
        element_set(type, values, i, type == ELEMENT_I32 ? g_rand_int(random) : g_rand_double(random) - 0.5);
    return values;
}

static example right_product(element_type type, verification_method method, glass_layout layout)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    shape size = method == VERIFIED_IN_FULL ? (shape){13, 17, 29} : (shape){590, 601, 97};
    example e = {.method = method, .c_before = random_values(type, size.m * size.n, random)};
    e.p = (product){
        .type = type,
        .layout = layout,
        .trans_a = GLASS_NO_TRANS,
        .trans_b = GLASS_TRANS,
        .size = size,
        .alpha = 3,
        .beta = layout == GLASS_ROW_MAJOR ? 0 : -2,
        .a = random_values(type, size.m * size.k, random),
        .b = random_values(type, size.k * size.n, random),
        .c = g_memdup2(e.c_before, size.m * size.n * element_size(type)),
    };
    product_set_dense_strides(&e.p);
    assert_true(product_run(&e.p, NULL));
    return e;
}

static void for_every_example(void (*check)(const example *))
{
    for (element_type type = ELEMENT_F32; type <= ELEMENT_I32; type++) {
        for (int variant = 0; variant < 4; variant++) {
            example e = right_product(type, variant & 1 ? VERIFIED_BY_CHECKSUMS : VERIFIED_IN_FULL,
                                      variant & 2 ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR);
            check(&e);
            g_free((void *)e.p.a);
            g_free((void *)e.p.b);
            g_free(e.p.c);
            g_free(e.c_before);
        }
    }
}

static void expect_found(const example *e, size_t row, size_t column, double error)
{
    strides steps = product_c_strides(&e->p);
    size_t index = row * steps.row + column * steps.column;
    double right = element_get(e->p.type, e->p.c, index);
    element_set(e->p.type, e->p.c, index, right + error);
    verification result = reference_verify(&e->p, e->c_before);
    element_set(e->p.type, e->p.c, index, right);
    assert_false(result.correct);
    assert_int_equal(result.row, row);
    assert_int_equal(result.column, column);
}

static void check_only_the_right_product_passes(const example *e)
{
    verification result = reference_verify(&e->p, e->c_before);
    assert_true(result.correct);
    assert_int_equal(result.method, e->method);

    static const double small_error[] = {[ELEMENT_F32] = 1e-3, [ELEMENT_F64] = 1e-11, [ELEMENT_I32] = 1};
    shape size = e->p.size;
    expect_found(e, 0, 0, small_error[e->p.type]);
    expect_found(e, size.m - 1, size.n - 1, -small_error[e->p.type]);
    expect_found(e, 5, size.n / 2, e->p.type == ELEMENT_I32 ? 0x1p31 : NAN);
    expect_found(e, 7, 1, e->p.type == ELEMENT_I32 ? 0x1p16 : INFINITY);
}

static void one_wrong_element_is_found(void **state G_GNUC_UNUSED)
{
    for_every_example(check_only_the_right_product_passes);
}

static void check_missing_term(const example *e)
{
    product shortened = e->p;
    shortened.size.k--;
    memcpy(e->p.c, e->c_before, e->p.size.m * e->p.size.n * element_size(e->p.type));
    assert_true(product_run(&shortened, NULL));
    assert_false(reference_verify(&e->p, e->c_before).correct);
}

static void missing_last_term_is_found(void **state G_GNUC_UNUSED) { for_every_example(check_missing_term); }

static bool dot_product_passes(float a0, float a1, float result)
{
    const float a[] = {a0, a1}, b[] = {2, 2};
    product p = {.type = ELEMENT_F32,
                 .layout = GLASS_ROW_MAJOR,
                 .trans_a = GLASS_NO_TRANS,
                 .trans_b = GLASS_NO_TRANS,
                 .size = {1, 1, 2},
                 .alpha = 1,
                 .a = a,
                 .b = b,
                 .c = &result};
    product_set_dense_strides(&p);
    return reference_verify(&p, NULL).correct;
}

static void nan_and_infinity_pass_only_where_the_inputs_call_for_them(void **state G_GNUC_UNUSED)
{
    assert_true(dot_product_passes(NAN, 1, NAN));
    assert_false(dot_product_passes(NAN, 1, 2));
    assert_true(dot_product_passes(INFINITY, 1, INFINITY));
    assert_false(dot_product_passes(INFINITY, 1, -INFINITY));
    assert_true(dot_product_passes(3e38F, 1, INFINITY));
    assert_false(dot_product_passes(3, 1, NAN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_element_is_found),
        cmocka_unit_test(missing_last_term_is_found),
        cmocka_unit_test(nan_and_infinity_pass_only_where_the_inputs_call_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
