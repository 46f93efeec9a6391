/* The promises of glassmm.h, each held on every back end, type, form and route. */
#include "support/checks.h"
#include "support/harness.h"
#include "support/routes.h"

#include <sys/mman.h>

static void run_on_every_route(void **state)
{
    assert_true(holds_on_every_route(1, (product_check *)*state));
}

#define route_test(check) {#check, run_on_every_route, NULL, NULL, (void *)(check)}

/* The dot product of a vector with itself. All but three of its pages are the kernel's one page of zeros. */
static void k_may_exceed_2_to_the_31(void **state)
{
    (void)state;
    const size_t half = (size_t)1 << 31, k = half + 37;
    float *x =
        mmap(NULL, k * sizeof *x, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(x != MAP_FAILED);
    madvise(x, k * sizeof *x, MADV_HUGEPAGE);
    x[0] = 1;
    x[half] = 2;
    x[k - 1] = 4;
    float sum = 0;
    glass_status status =
        glass_gemm_f32(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_TRANS, 1, 1, k, 1, x, k, x, k, 0, &sum, 1);
    munmap(x, k * sizeof *x);
    assert_int_equal(status, GLASS_OK);
    assert_true(sum == 1 + 4 + 16);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        route_test(beta_zero_never_reads_c),
        route_test(alpha_zero_scales_c_and_reads_no_input),
        route_test(k_zero_scales_c_and_reads_no_input),
        route_test(an_empty_c_touches_nothing),
        route_test(inputs_are_never_written),
        route_test(unaligned_operands_work),
        route_test(byte_misaligned_operands_work),
        route_test(offsets_past_2_to_the_31_work),
        cmocka_unit_test(k_may_exceed_2_to_the_31),
        route_test(nan_and_infinity_reach_only_their_own_row_and_column),
        route_test(bad_arguments_return_a_status),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
