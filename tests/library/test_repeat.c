/* glassmm/plan.h: plans, a B that is packed ahead, and batches. */
#include "support/checks.h"
#include "support/harness.h"
#include "support/routes.h"

#include <glassmm/plan.h>
#include <stdlib.h>
#include <string.h>

static glass_plan *plan_for(const product *p, const workbench *w)
{
    const glass_layout layout = p->form & COLUMN_MAJOR ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR;
    const glass_transpose op_a = p->form & TRANSPOSE_A ? GLASS_TRANS : GLASS_NO_TRANS;
    const glass_transpose op_b = p->form & TRANSPOSE_B ? GLASS_TRANS : GLASS_NO_TRANS;
    const size_t m = p->size.m, n = p->size.n, k = p->size.k;
    const size_t lda = w->a.stride, ldb = w->b.stride, ldc = w->c.stride;
    glass_plan *plan = NULL;
    if (p->type == F32)
        glass_plan_f32(&plan, layout, op_a, op_b, m, n, k, (float)p->alpha, lda, ldb, (float)p->beta, ldc);
    else if (p->type == F64)
        glass_plan_f64(&plan, layout, op_a, op_b, m, n, k, p->alpha, lda, ldb, p->beta, ldc);
    else
        glass_plan_i32(&plan, layout, op_a, op_b, m, n, k, (int32_t)p->alpha, lda, ldb, (int32_t)p->beta,
                       ldc);
    REQUIRE(plan);
    return plan;
}

static bool gives_the_bits_of_a_call(product p, workbench *w)
{
    p.random = true;
    prepare_product(&p, w);
    call_library(&p, w);
    const size_t bytes = operand_bytes(&w->c);
    char *called = memcpy(allocate(bytes, 1), w->c.data, bytes);
    prepare_product(&p, w);
    glass_plan *plan = plan_for(&p, w);
    glass_plan_run(plan, w->a.data, w->b.data, w->c.data);
    const bool same = memcmp(called, w->c.data, bytes) == 0;
    glass_plan_free(plan);
    free(called);
    return same || complain(&p, "the plan's result differs from the call's");
}

/* It is packed twice, and the caller's own is spoilt before the run. */
static bool works_from_its_own_b(product p, workbench *w)
{
    p.padding[1] = 3;
    prepare_product(&p, w);
    glass_plan *plan = plan_for(&p, w);
    REQUIRE(glass_plan_pack_b(plan, w->b.data) == GLASS_OK);
    p.seed++;
    prepare_product(&p, w);
    REQUIRE(glass_plan_pack_b(plan, w->b.data) == GLASS_OK);
    poison_operand(&w->b);
    glass_plan_run(plan, w->a.data, NULL, w->c.data);
    glass_plan_free(plan);
    return result_is_right(&p, w);
}

static void run_on_every_route(void **state)
{
    assert_true(holds_on_every_route(3, (product_check *)*state));
}

#define route_test(check) {#check, run_on_every_route, NULL, NULL, (void *)(check)}

static void small_plans_are_right_at_every_size(void **state)
{
    (void)state;
    workbench w = open_workbench(USUAL_CAPACITY);
    for (size_t backend = 0; next_backend(&backend);) {
        for (size_t i = 0; i < 24 * (size_t)71; i++) {
            const extent size = {1 + i % 24, 1 + i % 71, 1 + i % 29};
            const product p = plain_product(i / 24 % TYPE_COUNT, i / 5 % FORM_COUNT, size);
            assert_true(gives_the_bits_of_a_call(p, &w) && works_from_its_own_b(p, &w));
        }
        for (size_t i = 0; i < 10 * (size_t)TYPE_COUNT * FORM_COUNT; i++) {
            const size_t side = 1 + i / FORM_COUNT / TYPE_COUNT;
            const product p = plain_product(i % TYPE_COUNT, i % FORM_COUNT, (extent){side, side, side});
            assert_true(gives_the_bits_of_a_call(p, &w));
        }
    }
    close_workbench(&w);
}

/* Product i is (i + 1) * ones times a shared B of ones, and is added to a C of ones with gaps between. */
static void check_batch(size_t size, size_t count, size_t threads)
{
    const size_t cells = size * size, c_stride = cells + 1;
    float *a = allocate(count * cells + 1, sizeof *a), *b = allocate(cells, sizeof *b);
    float *c = allocate(count * c_stride + 1, sizeof *c);
    for (size_t i = 0; i < count * c_stride; i++)
        c[i] = b[i % cells] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t cell = 0; cell < cells; cell++)
            a[i * cells + cell] = (float)(i + 1);
    glass_set_num_threads(threads);
    glass_plan *plan;
    assert_int_equal(glass_plan_f32(&plan, GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, size, size, size,
                                    1, size, size, 1, size),
                     GLASS_OK);
    glass_plan_run_batch(plan, count, a, cells, b, 0, c, c_stride);
    for (size_t i = 0; i < count * c_stride; i++) {
        const size_t sum = i % c_stride == cells ? 0 : (i / c_stride + 1) * size;
        assert_true(c[i] == (float)(1 + sum));
    }
    glass_plan_free(plan);
    free(a), free(b), free(c);
}

static void a_batch_runs_each_product_once(void **state)
{
    (void)state;
    for (size_t threads = 1; threads <= 3; threads++) {
        check_batch(5, 0, threads);
        check_batch(5, 1001, threads);
        check_batch(130, 2, threads);
        check_batch(130, 13, threads);
    }
}

static void a_plan_without_terms_only_scales(void **state)
{
    (void)state;
    double c[2] = {1, 2};
    glass_plan *plan;
    glass_plan_f64(&plan, GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, 1, 1, 0, 1, 1, 1, 3, 1);
    assert_int_equal(glass_plan_pack_b(plan, NULL), GLASS_OK);
    glass_plan_run_batch(plan, 2, NULL, 1, NULL, 1, c, 1);
    assert_true(c[0] == 3 && c[1] == 6);
    glass_plan_free(plan);
}

static void bad_arguments_give_no_plan(void **state)
{
    (void)state;
    const glass_layout row = GLASS_ROW_MAJOR;
    const glass_transpose no = GLASS_NO_TRANS;
    glass_plan *good, *plan;
    assert_int_equal(glass_plan_i32(&good, row, no, no, 2, 2, 2, 1, 2, 2, 0, 2), GLASS_OK);
    plan = good;
    assert_int_equal(glass_plan_i32(&plan, row, no, no, 2, 2, 2, 1, 1, 2, 0, 2), GLASS_BAD_LDA);
    assert_null(plan);
    assert_int_equal(glass_plan_i32(&plan, row, no, no, SIZE_MAX / 2, 2, 2, 1, 2, 2, 0, 2), GLASS_TOO_LARGE);
    assert_int_equal(glass_plan_i32(NULL, row, no, no, 2, 2, 2, 1, 2, 2, 0, 2), GLASS_NULL_POINTER);
    assert_int_equal(glass_plan_pack_b(good, NULL), GLASS_NULL_POINTER);
    glass_plan_free(good);
    glass_plan_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        route_test(gives_the_bits_of_a_call),
        route_test(works_from_its_own_b),
        cmocka_unit_test(small_plans_are_right_at_every_size),
        cmocka_unit_test(a_batch_runs_each_product_once),
        cmocka_unit_test(a_plan_without_terms_only_scales),
        cmocka_unit_test(bad_arguments_give_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
