/* Multiplies two matrices in several ways, compares each with a plain loop, and exits with the verdict. */
#include "arguments.h"
#include "cpu.h"
#include "host.h"
#include "kernels.h"

#include <glassmm/baremetal.h>

/* Set by link.ld. */
extern float arena_start[], arena_end[];

typedef struct product {
    uint64_t M, K, N;
    float *A, *B, *C, *expected, *scratch;
} product;

static float *allocate(uint64_t count)
{
    static float *next = arena_start;
    const uint64_t left = ((uintptr_t)arena_end - (uintptr_t)next) / sizeof(float);
    if (count > left)
        fail(EXIT_REFUSED, "matmul: the matrices do not fit in memory: use smaller sizes, or enlarge the "
                           "arena in link.ld\n");
    float *memory = next;
    next += (count + 15) / 16 * 16;
    return memory;
}

/* Whole numbers above zero, so that sums are exact below 2^24 and every term counts. */
static void fill(float *matrix, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
#ifdef FILL_WITH_INDEX
        matrix[i] = (float)(1 + i);
#else
        static uint32_t random = 1;
        random = random * 1664525 + 1013904223;
        matrix[i] = (float)(1 + (random >> 28));
#endif
    }
}

/* So that no kernel passes on what an earlier one left. */
static void spoil(float *matrix, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        matrix[i] = __builtin_nanf("");
}

/* Past 2^24, each of the K additions on either side may be off by a part in 2^24. */
static bool agrees(float value, float expected, uint64_t K)
{
    const float tolerance = expected < 0x1p24F ? 0 : (float)K * 0x1p-23F * expected;
    return __builtin_fabsf(value - expected) <= tolerance;
}

/* Ends the line that names the kernel. */
static bool judge(const product *p)
{
    uint64_t wrong = 0, first = 0;
    for (uint64_t i = 0; i < p->M * p->N; i++)
        if (!agrees(p->C[i], p->expected[i], p->K) && !wrong++)
            first = i;
    if (wrong)
        print("WRONG in %lu of %lu elements: C[%lu][%lu] is %.0f, not %.0f\n", wrong, p->M * p->N,
              first / p->N, first % p->N, p->C[first], p->expected[first]);
    else
        print("right\n");
    return !wrong;
}

static bool try_kernel(const product *p, const char *name, sme_kernel *kernel)
{
    print("%s: ", name);
    if (!cpu_has_sme()) {
        print("skipped, since it needs SME\n");
        return true;
    }
    spoil(p->C, p->M * p->N);
    spoil(p->scratch, SCRATCH_ROWS * p->K);
    kernel(p->M, p->K, p->N, p->A, p->B, p->scratch, p->C);
    return judge(p);
}

static bool try_library(const product *p)
{
    print("library, %s: ", glass_get_backend());
    spoil(p->C, p->M * p->N);
    const glass_status status = glass_gemm_f32(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, p->M, p->N,
                                               p->K, 1, p->A, p->K, p->B, p->N, 0, p->C, p->N);
    if (status != GLASS_OK)
        fail(EXIT_REFUSED, "matmul: %s\n", glass_status_text(status));
    return judge(p);
}

int main(void)
{
    const sizes s = read_sizes();
    const product p = {s.M,
                       s.K,
                       s.N,
                       .A = allocate(s.M * s.K),
                       .B = allocate(s.K * s.N),
                       .C = allocate(s.M * s.N),
                       .expected = allocate(s.M * s.N),
                       .scratch = allocate(SCRATCH_ROWS * s.K)};
    glass_set_workspace(allocate(GLASS_WORKSPACE_BYTES / sizeof(float)), GLASS_WORKSPACE_BYTES);
    fill(p.A, p.M * p.K);
    fill(p.B, p.K * p.N);

    print_cpu();
    print("M = %lu, K = %lu, N = %lu; A at 0x%lx, B at 0x%lx, C at 0x%lx\n", p.M, p.K, p.N, (uintptr_t)p.A,
          (uintptr_t)p.B, (uintptr_t)p.C);
    matmul_plain(p.M, p.K, p.N, p.A, p.B, p.expected);
    print("plain loop: C[0][0] = %.0f\n", p.expected[0]);

    bool right = try_kernel(&p, "one tile", matmul_one_tile);
    right &= try_kernel(&p, "four tiles", matmul_four_tiles);
    for (size_t i = 0; glass_backend_name(i); i++)
        if (glass_set_backend(glass_backend_name(i)) == GLASS_OK)
            right &= try_library(&p);
    print("%s\n", right ? "PASS" : "FAIL");
    return right ? EXIT_RIGHT : EXIT_WRONG;
}
