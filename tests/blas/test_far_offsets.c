/* BLAS sizes are 32-bit, but the offsets that they multiply out to are not. */
#include "blas/exports.h"

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <cmocka.h>

/* Each operand is N columns, FAR elements apart. N exceeds syrk's diagonal block. */
enum { N = 40, FAR = INT_MAX, LOWER = 122 };
static const size_t BYTES = sizeof(float) * N * FAR;

static float *a, *b, *c;

static size_t at(int row, int column) { return row + (size_t)column * FAR; }

static float *map_matrix(int seed)
{
    float *x = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(x != MAP_FAILED);
    madvise(x, BYTES, MADV_NOHUGEPAGE);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            x[at(i, j)] = (float)((i * seed + j * j + seed) % 11 - 5);
    return x;
}

static int map_matrices(void **state)
{
    (void)state;
    a = map_matrix(3);
    b = map_matrix(5);
    c = map_matrix(7);
    return 0;
}

static int unmap_matrices(void **state)
{
    (void)state;
    return munmap(a, BYTES) | munmap(b, BYTES) | munmap(c, BYTES);
}

/* Row i of x times row j of y, which is read backwards if asked. */
static float dot(const float *x, int i, const float *y, int j, int backwards)
{
    float sum = 0;
    for (int l = 0; l < N; l++)
        sum += x[at(i, l)] * y[at(j, backwards ? N - 1 - l : l)];
    return sum;
}

static void gemm_follows_the_largest_stride(void **state)
{
    (void)state;
    const int n = N, stride = FAR;
    const float one = 1, zero = 0;
    sgemm_("N", "T", &n, &n, &n, &one, a, &stride, b, &stride, &zero, c, &stride);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            assert_true(c[at(i, j)] == dot(a, i, b, j, 0));
}

static void gemv_follows_the_largest_increment_both_ways(void **state)
{
    (void)state;
    for (int backwards = 0; backwards < 2; backwards++) {
        int increment = backwards ? -FAR : FAR;
        cblas_sgemv(GLASS_COL_MAJOR, GLASS_NO_TRANS, N, N, 1, a, FAR, b, increment, 0, c, increment);
        for (int i = 0; i < N; i++)
            assert_true(c[at(0, backwards ? N - 1 - i : i)] == dot(a, i, b, 0, backwards));
    }
}

static void syrk_follows_the_largest_stride(void **state)
{
    (void)state;
    cblas_ssyrk(GLASS_COL_MAJOR, LOWER, GLASS_NO_TRANS, N, N, 1, a, FAR, 0, c, FAR);
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            assert_true(c[at(i, j)] == dot(a, i, a, j, 0));
}

#define far_test(test) cmocka_unit_test_setup_teardown(test, map_matrices, unmap_matrices)

int main(void)
{
    const struct CMUnitTest tests[] = {
        far_test(gemm_follows_the_largest_stride),
        far_test(gemv_follows_the_largest_increment_both_ways),
        far_test(syrk_follows_the_largest_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
