/* The planner with real cache sizes, and on products too large to run. */
#include "gemm/backend.h"
#include "support/checks.h"
#include "support/harness.h"
#include "support/routes.h"

enum { SAMPLES = 20000, WORKSPACE_LIMIT = 16 * 1000 * 1000 };

/* From 1 to 2^24, with every order of magnitude as likely. */
static size_t random_size(uint64_t *seed)
{
    const unsigned bits = next_random(seed) % 25;
    return 1 + next_random(seed) % ((size_t)1 << bits);
}

static gmm_problem random_problem(uint64_t *seed)
{
    gmm_problem p = {.c_column = 1};
    p.m = random_size(seed);
    p.n = p.c_row = random_size(seed);
    p.k = random_size(seed);
    const bool transpose_a = next_random(seed) >> 63, transpose_b = next_random(seed) >> 63;
    p.a_row = transpose_a ? 1 : p.k;
    p.a_column = transpose_a ? p.m : 1;
    p.b_row = transpose_b ? 1 : p.n;
    p.b_column = transpose_b ? p.k : 1;
    return p;
}

typedef bool plan_property(const gmm_problem *p, const gmm_kernel *kernel, gmm_machine machine);

static void assert_on_random_problems(plan_property *holds)
{
    uint64_t seed = 1;
    for (size_t backend = 0; next_backend(&backend);)
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            const gmm_problem p = random_problem(&seed);
            gmm_machine machine = gmm_current_machine();
            machine.threads = 1 + next_random(&seed) % 64;
            machine.l2_bytes = (size_t)128 << 10 << next_random(&seed) % 9;
            if (!holds(&p, kernel_of(sample % TYPE_COUNT), machine))
                fail_msg("%s %s %zux%zux%zu, a_column %zu, b_column %zu, %zu threads, L2 of %zu",
                         glass_get_backend(), type_name(sample % TYPE_COUNT), p.m, p.n, p.k, p.a_column,
                         p.b_column, machine.threads, machine.l2_bytes);
        }
}

static bool fits_its_workspace(const gmm_problem *p, const gmm_kernel *kernel, gmm_machine machine)
{
    const gmm_plan plan = gmm_make_plan(p, kernel, &machine);
    return plan.workspace_bytes <= machine.workspace_bytes && machine.workspace_bytes < WORKSPACE_LIMIT &&
           plan.mc && plan.nc && plan.kc && plan.row_parts * plan.column_parts <= machine.threads;
}

static void workspace_stays_under_16_mb_a_thread_at_any_size(void **state)
{
    (void)state;
    assert_on_random_problems(fits_its_workspace);
}

static bool fits_the_stack(const gmm_problem *p, const gmm_kernel *kernel, gmm_machine machine)
{
    machine.threads = 1;
    machine.workspace_bytes = GMM_STACK_WORKSPACE;
    return fits_its_workspace(p, kernel, machine);
}

static void a_plan_for_the_stack_fits_there_at_any_size(void **state)
{
    (void)state;
    assert_on_random_problems(fits_the_stack);
}

static bool sums_as_one_thread_does(const gmm_problem *p, const gmm_kernel *kernel, gmm_machine machine)
{
    const gmm_plan shared = gmm_make_plan(p, kernel, &machine);
    machine.threads = 1;
    const gmm_plan alone = gmm_make_plan(p, kernel, &machine);
    return shared.route == alone.route && shared.flip == alone.flip && shared.kc == alone.kc;
}

static void threads_never_change_the_order_of_a_sum(void **state)
{
    (void)state;
    assert_on_random_problems(sums_as_one_thread_does);
}

static void every_route_is_right_with_this_machines_cache(void **state)
{
    (void)state;
    assert_true(holds_on_every_route(1, exact_inputs_give_the_exact_result));
}

/* So tall that its copy of A takes more than one workspace. */
static void a_transposed_a_is_packed_in_bands(void **state)
{
    (void)state;
    product p = plain_product(F64, TRANSPOSE_A, (extent){4001, 27, 250});
    glass_set_num_threads(1);
    for (size_t backend = 0; next_backend(&backend);) {
        const gmm_plan plan = plan_of(&p, 1);
        assert_true(plan.pack_a && plan.mc < p.size.m);
        assert_true(check_once(p));
    }
}

int main(void)
{
    pretended_l2_bytes = 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workspace_stays_under_16_mb_a_thread_at_any_size),
        cmocka_unit_test(a_plan_for_the_stack_fits_there_at_any_size),
        cmocka_unit_test(threads_never_change_the_order_of_a_sum),
        cmocka_unit_test(every_route_is_right_with_this_machines_cache),
        cmocka_unit_test(a_transposed_a_is_packed_in_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
