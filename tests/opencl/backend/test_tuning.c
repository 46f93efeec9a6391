/* The parameters fit any device, and a launch covers C. Needs no device. */
#include "opencl/tuning.h"
#include "support/harness.h"

static const gmm_cl_limits roomy_cpu = {GMM_CL_CPU, 64, 1 << 20, 4, 4096, 4096, 4096};

static void parameters_fit_the_limits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const size_t bytes = i % 2 ? 4 : 8;
        /* A full profile has at least 32 KiB of local memory, and an embedded one 1 KiB. */
        const gmm_cl_kind kind = i / 2 % 2 ? GMM_CL_CPU : GMM_CL_GPU;
        const gmm_cl_limits limits = {kind,
                                      4U << next_random(&seed) % 6,
                                      (kind == GMM_CL_CPU ? 2048U : 1024U) << next_random(&seed) % 10,
                                      1,
                                      1 + next_random(&seed) % 300,
                                      1 + next_random(&seed) % 40,
                                      1 + next_random(&seed) % 40};
        gmm_cl_tuning t;
        assert_true(gmm_cl_tune(&limits, bytes, NULL, &t));
        assert_int_equal(t.kind, kind);
        assert_in_range(gmm_cl_local_bytes(&t, bytes), 1, limits.local_bytes);
        const gmm_cl_launch launch = gmm_cl_plan_launch(&t, 1, 100, 100);
        assert_in_range(launch.local[0], 1, limits.items_across);
        assert_in_range(launch.local[1], 1, limits.items_down);
        assert_in_range(launch.local[0] * launch.local[1], 1, limits.group_items);
    }
}

static void a_cpu_gets_its_own_vectors(void **state)
{
    (void)state;
    gmm_cl_limits limits = roomy_cpu;
    for (limits.vector_bytes = 16; limits.vector_bytes <= 64; limits.vector_bytes *= 2) {
        for (size_t bytes = 4; bytes <= 8; bytes *= 2) {
            gmm_cl_tuning t;
            assert_true(gmm_cl_tune(&limits, bytes, "", &t));
            assert_int_equal(t.width * bytes, limits.vector_bytes);
        }
    }
}

static void strips_are_never_empty_nor_too_tall(void **state)
{
    (void)state;
    gmm_cl_tuning t;
    assert_true(gmm_cl_tune(&roomy_cpu, 4, "rows=6,tiles_down=8", &t));
    for (size_t cores = 1; cores < 20; cores++) {
        for (size_t m = 1; m < 500; m++) {
            const size_t strips = gmm_cl_plan_launch(&t, cores, m, 1 + m % 200).global[1];
            const size_t height = ((m + 5) / 6 + strips - 1) / strips * 6;
            assert_in_range(height, 6, 48);
            assert_in_range(m, (strips - 1) * height + 1, strips * height);
        }
    }
    assert_int_equal(gmm_cl_plan_launch(&t, 4, 48, 64).global[1], 4);
}

static void wishes_are_followed_or_refused(void **state)
{
    (void)state;
    gmm_cl_tuning t;
    assert_true(
        gmm_cl_tune(&roomy_cpu, 4, "gpu,rows=3,vectors=5,width=8,tiles_down=7,tiles_across=9,depth=2", &t));
    assert_true(t.kind == GMM_CL_GPU && t.rows == 3 && t.vectors == 5 && t.width == 8 && t.tiles_down == 7 &&
                t.tiles_across == 9 && t.depth == 2);
    const char *const bad[] = {
        "fpga",    "gpus",    "gpu,",    "gpurows=2",          "rows=",     "rows=0", "rows=-1", "rows=17",
        "rows=2x", "width=1", "width=6", "cpu,tiles_across=2", "rows=2,gpu"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(gmm_cl_tune(&roomy_cpu, 4, bad[i], &t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_fit_the_limits),
        cmocka_unit_test(a_cpu_gets_its_own_vectors),
        cmocka_unit_test(strips_are_never_empty_nor_too_tall),
        cmocka_unit_test(wishes_are_followed_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
