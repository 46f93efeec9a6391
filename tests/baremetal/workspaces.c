/* Each back end is right with a workspace of any size or none, uses a large one, and stays inside it. */
#include "host.h"

#include <glassmm/baremetal.h>

/* A transposed B is always packed, and this one takes 47 KB. */
enum { M = 52, N = 70, K = 170, GUARD = 64 * 1024, LARGEST = 256 * 1024, UNTOUCHED = 0xa5 };
enum { PROMISED_STACK = 64 * 1024 };

static int32_t a[M * K], b[N * K], expected[M * N], c[M * N];
static float real_a[M * K], real_b[N * K], real_c[M * N];
static _Alignas(64) unsigned char memory[GUARD + LARGEST + GUARD];

/* Set by link.ld. */
extern unsigned char stack_bottom[], stack_top[];

/* QEMU's memory starts as zeros. */
static size_t stack_used(void)
{
    const unsigned char *deepest = stack_bottom;
    while (!*deepest)
        deepest++;
    return (uintptr_t)stack_top - (uintptr_t)deepest;
}

static void make_operands(void)
{
    for (int i = 0; i < M * K; i++)
        real_a[i] = (float)(a[i] = 1 + i % 61);
    for (int i = 0; i < N * K; i++)
        real_b[i] = (float)(b[i] = 1 + i % 67);
    for (int i = 0; i < M * N; i++)
        for (int k = 0; k < K; k++)
            expected[i] += a[i / N * K + k] * b[i % N * K + k];
}

/* Null if there is none. */
static const char *fault_with(size_t start, size_t bytes)
{
    for (size_t i = 0; i < sizeof memory; i++)
        memory[i] = UNTOUCHED;
    for (int i = 0; i < M * N; i++)
        c[i] = -1, real_c[i] = -1;
    glass_set_workspace(bytes ? memory + start : NULL, bytes);
    glass_gemm_i32(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_TRANS, M, N, K, 1, a, K, b, K, 0, c, N);
    glass_gemm_f32(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_TRANS, M, N, K, 1, real_a, K, real_b, K, 0, real_c,
                   N);

    for (int i = 0; i < M * N; i++)
        if (c[i] != expected[i] || real_c[i] != (float)expected[i])
            return "is wrong";
    size_t inside = 0, everywhere = 0;
    for (size_t i = 0; i < sizeof memory; i++)
        everywhere += memory[i] != UNTOUCHED;
    for (size_t i = start; i < start + bytes; i++)
        inside += memory[i] != UNTOUCHED;
    if (everywhere != inside)
        return "writes outside the workspace";
    return bytes == LARGEST && !inside ? "ignores the workspace" : NULL;
}

int main(void)
{
    static const size_t sizes[] = {LARGEST, 0, 10, 40001, 100003};
    make_operands();
    for (size_t i = 0; glass_backend_name(i); i++) {
        if (glass_set_backend(glass_backend_name(i)) != GLASS_OK)
            continue;
        for (size_t j = 0; j < sizeof sizes / sizeof *sizes; j++) {
            const char *fault = fault_with(GUARD + j, sizes[j]);
            if (fault)
                fail(EXIT_WRONG, "%s %s with %lu bytes\n", glass_get_backend(), fault, sizes[j]);
        }
        print("%s\n", glass_get_backend());
    }
    if (stack_used() > PROMISED_STACK)
        fail(EXIT_WRONG, "%lu bytes of stack were used\n", stack_used());
    return EXIT_RIGHT;
}
