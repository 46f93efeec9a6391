/* Large int32 products, whose arithmetic depends on the range of their values. */
#include "gemm/backend.h"
#include "platform/platform.h"
#include "support/harness.h"
#include "support/routes.h"

#include <glassmm/plan.h>

typedef struct span {
    int32_t least, most;
} span;

static const span bytes = {INT8_MIN, INT8_MAX}, halves = {INT16_MIN, INT16_MAX},
                  words = {INT32_MIN, INT32_MAX};

/* Two pairs of panels, of which the second is partial. */
static const extent usual_size = {77, 233, 131};

static workbench bench;
static unsigned hidden_features;

WRAPPED(gmm_machine, gmm_current_machine, (void))
{
    gmm_machine machine = __real_gmm_current_machine();
    machine.features &= ~hidden_features;
    machine.l2_bytes = 1 << 20;
    return machine;
}

static void put(operand *x, size_t row, size_t column, double value)
{
    x->values[row * x->columns + column] = value;
    set_element(x, row, column, value);
}

/* A quarter of the values lie at each end. */
static void fill_within(operand *x, span s, uint64_t seed)
{
    const uint64_t count = (uint64_t)((int64_t)s.most - s.least + 1);
    for (size_t i = 0; i < x->rows * x->columns; i++) {
        const uint64_t bits = next_random(&seed), kind = bits >> 62;
        put(x, i / x->columns, i % x->columns,
            kind == 0   ? s.least
            : kind == 1 ? s.most
                        : s.least + (double)((bits >> 16) % count));
    }
}

static void prepare_within(const product *p, span a, span b)
{
    assert_non_null(plan_of(p, 1).integers);
    prepare_product(p, &bench);
    fill_within(&bench.a, a, p->seed + 1);
    fill_within(&bench.b, b, p->seed + 2);
}

static void assert_right(const product *p)
{
    assert_int_equal(call_library(p, &bench), GLASS_OK);
    assert_true(result_is_right(p, &bench));
}

/* Runs the check in `state` on each integer kernel that this CPU has. */
static void on_every_kernel(void **state)
{
    void (*check)(void) = (void (*)(void))*state;
    size_t runs = 0;
    for (size_t backend = 0; next_backend(&backend);) {
        const gmm_kernel *kernel = kernel_of(I32);
        const bool has_vnni = kernel->multiply_integers_vnni && gmm_cpu_features() & GMM_CPU_AVX512_VNNI;
        const product p = plain_product(I32, 0, usual_size);
        for (int vnni = 0; kernel->multiply_integers && vnni <= has_vnni; vnni++, runs++) {
            hidden_features = vnni ? 0 : GMM_CPU_AVX512_VNNI;
            assert_true(plan_of(&p, 1).integers ==
                        (vnni ? kernel->multiply_integers_vnni : kernel->multiply_integers));
            glass_set_num_threads(1);
            check();
        }
    }
    if (!runs)
        skip();
}

#define kernel_test(check) {#check, on_every_kernel, NULL, NULL, (void *)(check)}

static void every_pair_of_ranges_is_exact_in_every_form(void)
{
    const span spans[] = {bytes, halves, words};
    for (unsigned i = 0; i < 9 * 4; i++) {
        product p = plain_product(I32, i % 4 + i / 4 % 2 * COLUMN_MAJOR, (extent){113, 119, 75 + i});
        p.padding[i % 3] = 5, p.place = i / 3 % 4;
        p.alpha = i % 5 ? -1234567 : 1, p.beta = i % 7 < 3 ? 0 : 7654321;
        glass_set_num_threads(1 + i / 2 % 3);
        prepare_within(&p, spans[i / 12], spans[i / 4 % 3]);
        assert_right(&p);
    }
}

/* An instruction that saturated would fail here. */
static void matrices_of_one_extreme_value_are_exact(void)
{
    const span spans[] = {bytes, halves, words};
    const product p = plain_product(I32, 0, (extent){77, 101, 131});
    for (size_t i = 0; i < 4 * COUNT_OF(spans); i++) {
        const span s = spans[i / 4];
        const int32_t a = i & 1 ? s.least : s.most, b = i & 2 ? s.least : s.most;
        prepare_within(&p, (span){a, a}, (span){b, b});
        assert_right(&p);
    }
}

static void every_edge_of_a_tile_is_exact(void)
{
    const span spans[] = {bytes, halves, words};
    for (size_t i = 0; i < 128; i++) {
        product p = plain_product(I32, TRANSPOSE_B, (extent){72 + i % 13, 129 + i, 64 + i % 67});
        p.place = i % 2 ? BEFORE_GUARD : AFTER_GUARD;
        prepare_within(&p, spans[i % 3], spans[i % 3]);
        assert_right(&p);
    }
}

/* The values just beyond bytes, and just beyond halves. */
static const int32_t outliers[] = {INT8_MAX + 1, INT8_MIN - 1, INT16_MAX + 1, INT16_MIN - 1, INT32_MIN};

static void one_outlier_in_the_last_element_counts(void)
{
    const product p = plain_product(I32, 0, usual_size);
    for (size_t i = 0; i < 2 * COUNT_OF(outliers); i++) {
        prepare_within(&p, bytes, bytes);
        operand *x = i % 2 ? &bench.a : &bench.b;
        const int32_t outlier = outliers[i / 2];
        put(x, x->rows - 1, x->columns - 1, outlier);
        assert_right(&p);
    }
}

/* Each quarter of each block of k has it in A and in B, in rows and columns that move through the tiles. */
static void one_outlier_in_any_block_counts(void)
{
    const product p = plain_product(I32, 0, (extent){65, 300, 521});
    const gmm_plan plan = plan_of(&p, 1);
    assert_true(plan.nc < p.size.n && plan.kc < p.size.k);
    for (size_t i = 0; i < 24; i++) {
        prepare_within(&p, bytes, bytes);
        operand *x = i % 2 ? &bench.a : &bench.b;
        put(x, i % 3 == 2 ? x->rows - 1 - i : i * 59 % x->rows, i * 22, outliers[i % COUNT_OF(outliers)]);
        assert_right(&p);
    }
}

static void a_b_that_is_packed_ahead_is_exact(void)
{
    const span spans[] = {bytes, halves, words};
    const product p = plain_product(I32, TRANSPOSE_A, (extent){65, 361, 521});
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        glass_set_num_threads(1 + i);
        prepare_within(&p, spans[i], spans[i]);
        glass_plan *plan = NULL;
        glass_plan_i32(&plan, GLASS_ROW_MAJOR, GLASS_TRANS, GLASS_NO_TRANS, p.size.m, p.size.n, p.size.k,
                       (int32_t)p.alpha, bench.a.stride, bench.b.stride, (int32_t)p.beta, bench.c.stride);
        assert_int_equal(glass_plan_pack_b(plan, bench.b.data), GLASS_OK);
        glass_plan_run(plan, bench.a.data, NULL, bench.c.data);
        glass_plan_free(plan);
        assert_true(result_is_right(&p, &bench));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        kernel_test(every_pair_of_ranges_is_exact_in_every_form),
        kernel_test(matrices_of_one_extreme_value_are_exact),
        kernel_test(every_edge_of_a_tile_is_exact),
        kernel_test(one_outlier_in_the_last_element_counts),
        kernel_test(one_outlier_in_any_block_counts),
        kernel_test(a_b_that_is_packed_ahead_is_exact),
    };
    bench = open_workbench(USUAL_CAPACITY);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_workbench(&bench);
    return failures;
}
