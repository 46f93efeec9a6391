/* Plain products in each type and loop order, for compilers to vectorise. */
#include <stdint.h>

#define PRODUCTS(name, left, right, sum)                                                                   \
    __attribute__((noinline)) static void name##_dot(int m, int n, int k, const left *a, const right *b,   \
                                                     sum *c, long b_row, long b_column)                    \
    {                                                                                                      \
        for (int i = 0; i < m; i++)                                                                        \
            for (int j = 0; j < n; j++) {                                                                  \
                sum total = 0;                                                                             \
                for (int p = 0; p < k; p++)                                                                \
                    total += a[i * k + p] * b[p * b_row + j * b_column];                                   \
                c[i * n + j] = total;                                                                      \
            }                                                                                              \
    }                                                                                                      \
    __attribute__((noinline)) static void name(int m, int n, int k, const left *a, const right *b, sum *c) \
    {                                                                                                      \
        name##_dot(m, n, k, a, b, c, n, 1);                                                                \
        name##_dot(m, n, k, a, b, c, 1, k);                                                                \
        for (int i = 0; i < m; i++)                                                                        \
            for (int p = 0; p < k; p++)                                                                    \
                for (int j = 0; j < n; j++)                                                                \
                    c[i * n + j] += a[i * k + p] * b[p * n + j];                                           \
    }

PRODUCTS(of_floats, float, float, float)
PRODUCTS(of_doubles, double, double, double)
PRODUCTS(widened, float, float, double)
PRODUCTS(of_integers, int32_t, int32_t, int32_t)
PRODUCTS(of_words, int16_t, int16_t, int32_t)
PRODUCTS(of_bytes, uint8_t, int8_t, int32_t)

void mm(int m, int n, int k, const void *a, const void *b, void *c);

void mm(int m, int n, int k, const void *a, const void *b, void *c)
{
    of_floats(m, n, k, a, b, c);
    of_doubles(m, n, k, a, b, c);
    widened(m, n, k, a, b, c);
    of_integers(m, n, k, a, b, c);
    of_words(m, n, k, a, b, c);
    of_bytes(m, n, k, a, b, c);
}
