/* test_outer BACKEND: the library's promises on the outer route, whose shapes the sweep covers. */
#include "abi.h"
#include "gemm/backend.h"
#include "gemm/routes.h"
#include "platform/platform.h"
#include "support/checks.h"
#include "support/routes.h"

static product_check *const promises[] = {beta_zero_never_reads_c, byte_misaligned_operands_work,
                                          offsets_past_2_to_the_31_work, inputs_are_never_written,
                                          nan_and_infinity_reach_only_their_own_row_and_column};

static bool keeps_the_promises(number_type type, unsigned form, workbench *w)
{
    const product p = plain_product(type, form, (extent){35, 37, 27});
    glass_set_num_threads(1);
    bool right = EXPECT(plan_of(&p, 1).route == GMM_ROUTE_OUTER);
    for (size_t i = 0; i < COUNT_OF(promises) && right; i++)
        right = promises[i](p, w);
    return right;
}

static bool threads_change_no_bit(number_type type, workbench *w)
{
    enum { M = 77, N = 45 };
    static double alone[M][N];
    product p = plain_product(type, 0, (extent){M, N, 201});
    p.random = true;
    const gmm_plan plan = plan_of(&p, 3);
    bool right = EXPECT(plan.route == GMM_ROUTE_OUTER && plan.row_parts * plan.column_parts > 1);
    for (size_t threads = 1; threads <= 3; threads += 2) {
        glass_set_num_threads(threads);
        prepare_product(&p, w);
        call_library(&p, w);
        for (size_t at = 0; at < (size_t)M * N && right; at++) {
            const double value = element_at(&w->c, at / N, at % N);
            if (threads == 1)
                alone[at / N][at % N] = value;
            right = EXPECT(value == alone[at / N][at % N]);
        }
    }
    return right;
}

/* As when a worker was born with longer vectors than its caller now has. */
static bool survives_a_plan_for_another_length(workbench *w)
{
    const product p = plain_product(F32, 0, (extent){35, 37, 27});
    prepare_product(&p, w);
    gmm_problem problem = problem_of(&p);
    problem.a = w->a.data, problem.b = w->b.data, problem.c = w->c.data;
    problem.alpha.f32 = (float)p.alpha, problem.beta.f32 = (float)p.beta;
    gmm_machine machine = gmm_current_machine();
    machine.streaming_bytes /= 4;
    const gmm_plan plan = gmm_make_plan(&problem, kernel_of(F32), &machine);
    gmm_run_plan(&plan, &problem, kernel_of(F32), &machine);
    return EXPECT(plan.route == GMM_ROUTE_OUTER) && result_is_right(&p, w);
}

static bool takes_outer_route_without_f64f64(number_type type)
{
    const product p = plain_product(type, 0, (extent){500, 500, 500});
    const gmm_problem problem = problem_of(&p);
    gmm_machine machine = gmm_current_machine();
    machine.features &= ~GMM_CPU_SME_F64;
    return gmm_make_plan(&problem, kernel_of(type), &machine).route == GMM_ROUTE_OUTER;
}

int main(int argc, char **argv)
{
    if (argc != 2 || glass_set_backend(argv[1]) != GLASS_OK || outer_lanes(F64) != 8) {
        fputs("usage: test_outer sme|sme2, on a CPU that has it, F64F64 and 512-bit vectors\n", stderr);
        return 2;
    }
    workbench w = open_workbench(FAR_CAPACITY);
    bool right = survives_a_plan_for_another_length(&w);
    for (number_type type = F32; type < TYPE_COUNT; type++)
        right &= keeps_the_promises(type, 0, &w) && keeps_the_promises(type, TRANSPOSE_A | TRANSPOSE_B, &w) &&
                 threads_change_no_bit(type, &w) &&
                 EXPECT(takes_outer_route_without_f64f64(type) == (type != F64));
    close_workbench(&w);
    return !right;
}
