// C = A * B through a glass_plan and through a libxsmm kernel, each made once and called in a bare loop.
#include <glassmm/plan.h>
#include <libxsmm.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int smallest = 4, largest = 64, rounds = 200;
constexpr double operations_per_batch = 2e7, slowest_call_operations = 1e3;

template <typename Call> static double seconds_per_call(long count, Call call)
{
    const auto start = std::chrono::steady_clock::now();
    for (long i = 0; i < count; i++)
        call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
}

// Returns the ratio to libxsmm. Its kernels are column-major, so A and B change places.
template <typename Real, typename Make> static double compare(int size, Make make)
{
    // Both write the same C, since a store that crosses a page costs more than a small product.
    struct alignas(4096) matrix {
        Real at[largest * largest];
    };
    static matrix a, b, c, ours;
    for (int i = 0; i < size * size; i++)
        a.at[i] = std::rand() % 200 - 100, b.at[i] = std::rand() % 200 - 100;
    glass_plan *plan = nullptr;
    make(&plan, GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, size, size, size, 1, size, size, 0, size);
    const auto kernel = libxsmm_mmfunction<Real>(LIBXSMM_GEMM_FLAG_NONE, size, size, size, Real(1), Real(0),
                                                 LIBXSMM_GEMM_PREFETCH_NONE);
    if (!plan || !kernel) {
        std::fprintf(stderr, "plan-times: no %s for size %d\n", plan ? "libxsmm kernel" : "plan", size);
        std::exit(2);
    }
    const auto function = kernel.kernel().xmm;
    const double operations = 2.0 * size * size * size;
    const long count = operations_per_batch / (operations + slowest_call_operations);
    double our_best = INFINITY, their_best = INFINITY;
    for (int round = 0; round < rounds; round++) {
        our_best =
            std::min(our_best, seconds_per_call(count, [=] { glass_plan_run(plan, a.at, b.at, c.at); }));
        their_best = std::min(their_best, seconds_per_call(count, [=] { function(b.at, a.at, c.at); }));
    }
    glass_plan_run(plan, a.at, b.at, ours.at);
    glass_plan_free(plan);
    if (!std::equal(ours.at, ours.at + size * size, c.at)) {
        std::fprintf(stderr, "plan-times: the results differ at size %d\n", size);
        std::exit(1);
    }
    std::printf(" %.2f (%.0f) |", their_best / our_best, operations / our_best / 1e9);
    return their_best / our_best;
}

int main()
{
    double logs[2] = {0, 0}, lowest[2] = {INFINITY, INFINITY};
    std::puts("| size | f32 | f64 |\n| --- | --- | --- |");
    for (int size = smallest; size <= largest; size++) {
        std::printf("| %d |", size);
        const double ratios[2] = {compare<float>(size, glass_plan_f32),
                                  compare<double>(size, glass_plan_f64)};
        std::puts("");
        for (int type = 0; type < 2; type++)
            logs[type] += std::log(ratios[type]), lowest[type] = std::min(lowest[type], ratios[type]);
    }
    const int count = largest - smallest + 1;
    std::printf("| geometric mean | %.2f | %.2f |\n", std::exp(logs[0] / count), std::exp(logs[1] / count));
    std::printf("| lowest | %.2f | %.2f |\n", lowest[0], lowest[1]);
}
