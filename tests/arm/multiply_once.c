/* multiply_once BACKEND TYPE M N K: one row-major product on one thread, for a log of the instructions that
 * ran. `product_begins` and `product_ends` mark it there. Exit status 1: a wrong result. 2: bad usage. */
#include <glassmm/glassmm.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __attribute__((noinline)) void product_begins(void) { __asm__ volatile("nop"); }
static __attribute__((noinline)) void product_ends(void) { __asm__ volatile("nop\n nop"); }

/* Only the last term of the last element is not zero. Filling the operands would swamp the log. */
#define DEFINE_PRODUCT(suffix, type)                                                                       \
    static bool multiply_##suffix(size_t m, size_t n, size_t k, void *a, void *b, void *c)                 \
    {                                                                                                      \
        ((type *)a)[m * k - 1] = 6, ((type *)b)[k * n - 1] = 7;                                            \
        product_begins();                                                                                  \
        glass_gemm_##suffix(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, m, n, k, 1, a, k, b, n, 0, c, \
                            n);                                                                            \
        product_ends();                                                                                    \
        return ((type *)c)[m * n - 1] == 42;                                                               \
    }
DEFINE_PRODUCT(f32, float)
DEFINE_PRODUCT(f64, double)
DEFINE_PRODUCT(i32, int32_t)

static size_t size_from(const char *text)
{
    const size_t size = strtoul(text, NULL, 10);
    return size <= 4096 ? size : 0;
}

int main(int argc, char **argv)
{
    const size_t m = argc == 6 ? size_from(argv[3]) : 0, n = m ? size_from(argv[4]) : 0,
                 k = n ? size_from(argv[5]) : 0;
    if (!k || glass_set_backend(argv[1]) != GLASS_OK) {
        fputs("usage: multiply_once BACKEND f32|f64|i32 M N K, with sizes up to 4096 and a back end that "
              "runs here\n",
              stderr);
        return 2;
    }
    glass_set_num_threads(1);
    void *a = calloc(m * k, sizeof(double)), *b = calloc(k * n, sizeof(double)),
         *c = calloc(m * n, sizeof(double));
    const bool right = a && b && c &&
                       (!strcmp(argv[2], "f64")   ? multiply_f64
                        : !strcmp(argv[2], "i32") ? multiply_i32
                                                  : multiply_f32)(m, n, k, a, b, c);
    free(a), free(b), free(c);
    return !right;
}
