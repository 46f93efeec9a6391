#include "inspect/bench/peak.h"

#include "inspect/bench/clock.h"

#include <stdint.h>

/* There must be more independent sums than the FMA units have pipeline stages, and all must fit in registers.
 */
#if defined(__x86_64__)
#include <immintrin.h>
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+x"(value))
enum { SUMS = 12 };
#elif defined(__aarch64__)
#include <arm_neon.h>
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+w"(value))
enum { SUMS = 24 };
#endif

/* A loop lasts some microseconds. Threads are timed in common windows, the first of which warms up. */
enum { STEPS = 4096, WINDOWS = 6 };
static const double window_seconds = 0.004;

/* Defines a function that does STEPS * SUMS multiply-adds and returns the number of operations. The factors
 * are not zero, which would draw less power and so allow a faster clock than real data does. */
#define PEAK_LOOP(name, attributes, element, bytes, factor, multiply_add)    \
    attributes static size_t name(void)                                      \
    {                                                                        \
        typedef element vector __attribute__((vector_size(bytes)));          \
        vector x = (vector){0} + (element)(factor), y = x + x, sums[SUMS];   \
        _Pragma("GCC unroll 24") for (int i = 0; i < SUMS; i++) sums[i] = x; \
        KEEP_IN_REGISTER(y);                                                 \
        for (int step = 0; step < STEPS; step++) {                           \
            _Pragma("GCC unroll 24") for (int i = 0; i < SUMS; i++)          \
            {                                                                \
                KEEP_IN_REGISTER(x);                                         \
                vector sum = multiply_add(x, y, sums[i]);                    \
                KEEP_IN_REGISTER(sum);                                       \
                sums[i] = sum;                                               \
            }                                                                \
        }                                                                    \
        return (size_t)2 * STEPS * SUMS * ((bytes) / sizeof(element));       \
    }

#define PLAIN(x, y, sum) (((x) * (y)) + (sum))

/* For x86's i32, the multiplies alone. The adds can run beside them on other ports, but how often they do
 * depends on their order, so a loop with both is no upper bound. */
#define PRODUCT(x, y, sum) ((void)(sum), (x) * (y))

#if defined(__x86_64__) || defined(__aarch64__)
PEAK_LOOP(portable_f32, , float, 16, 0.37, PLAIN)
PEAK_LOOP(portable_f64, , double, 16, 0.37, PLAIN)
PEAK_LOOP(portable_i32, , uint32_t, 16, 0x9e3779b9, PLAIN)
#endif

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2,fma")))
#define AVX512 __attribute__((target("avx512f")))
PEAK_LOOP(avx2_f32, AVX2, float, 32, 0.37, _mm256_fmadd_ps)
PEAK_LOOP(avx2_f64, AVX2, double, 32, 0.37, _mm256_fmadd_pd)
PEAK_LOOP(avx2_i32, AVX2, uint32_t, 32, 0x9e3779b9, PRODUCT)
PEAK_LOOP(avx512_f32, AVX512, float, 64, 0.37, _mm512_fmadd_ps)
PEAK_LOOP(avx512_f64, AVX512, double, 64, 0.37, _mm512_fmadd_pd)
PEAK_LOOP(avx512_i32, AVX512, uint32_t, 64, 0x9e3779b9, PRODUCT)
#elif defined(__aarch64__)
#define NEON_FMA_F32(x, y, sum) vfmaq_f32(sum, x, y)
#define NEON_FMA_F64(x, y, sum) vfmaq_f64(sum, x, y)
PEAK_LOOP(neon_f32, , float, 16, 0.37, NEON_FMA_F32)
PEAK_LOOP(neon_f64, , double, 16, 0.37, NEON_FMA_F64)
#endif

typedef size_t (*peak_loop)(void);

static const struct {
    const char *backend;
    peak_loop by_type[ELEMENT_I32 + 1];
} loops[] = {
#if defined(__x86_64__)
    {"portable", {portable_f32, portable_f64, portable_i32}},
    {"avx2", {avx2_f32, avx2_f64, avx2_i32}},
    {"avx512", {avx512_f32, avx512_f64, avx512_i32}},
#elif defined(__aarch64__)
    {"portable", {portable_f32, portable_f64, portable_i32}},
    {"neon", {neon_f32, neon_f64, portable_i32}},
#endif
    {NULL, {NULL}},
};

typedef struct {
    GThread *thread;
    peak_loop loop;
    double start;
    size_t operations[WINDOWS];
} runner;

static void *run_loop(void *data)
{
    runner *self = data;
    for (;;) {
        size_t operations = self->loop();
        size_t window = (size_t)((wall_seconds() - self->start) / window_seconds);
        if (window >= WINDOWS)
            return NULL;
        self->operations[window] += operations;
    }
}

static double best_window(const runner *runners, unsigned threads)
{
    size_t best = 0;
    for (size_t window = 1; window < WINDOWS; window++) {
        size_t total = 0;
        for (unsigned i = 0; i < threads; i++)
            total += runners[i].operations[window];
        best = MAX(best, total);
    }
    return (double)best / window_seconds;
}

double peak_measure(const char *backend, element_type type, unsigned threads)
{
    size_t row = 0;
    while (loops[row].backend && !g_str_equal(loops[row].backend, backend))
        row++;
    if (!loops[row].backend)
        return 0;

    g_autofree runner *runners = g_new0(runner, threads);
    const double start = wall_seconds();
    for (unsigned i = 0; i < threads; i++) {
        runners[i] = (runner){.loop = loops[row].by_type[type], .start = start};
        runners[i].thread = g_thread_try_new("peak", run_loop, &runners[i], NULL);
    }
    bool all_ran = true;
    for (unsigned i = 0; i < threads; i++) {
        if (runners[i].thread)
            g_thread_join(runners[i].thread);
        else
            all_ran = false;
    }
    return all_ran ? best_window(runners, threads) : 0;
}
