/* The teaching kernels keep to the ABI and to their buffers, on sizes around the edges of their tiles. */
#include "host.h"
#include "kernels.h"

enum { MOST_BYTES = 256, MOST_SIZE = 2 * 64 + 1, GUARD = 2 * 64 * MOST_SIZE, UNTOUCHED = -1 };

/* watched_call.S knows these offsets. */
typedef struct watch {
    uint64_t d[8];
    sme_kernel *kernel;
    const uint64_t *za;
    uint64_t *saved_za, slices;
} watch;

uint64_t watched_call(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B, float *scratch,
                      float *C, watch *w);

static float A[MOST_SIZE * MOST_SIZE], B[MOST_SIZE * MOST_SIZE], expected[MOST_SIZE * MOST_SIZE];
static float C[MOST_SIZE * MOST_SIZE + GUARD], scratch[SCRATCH_ROWS * MOST_SIZE + GUARD];
static _Alignas(16) uint64_t za[MOST_BYTES * MOST_BYTES / 8], saved_za[MOST_BYTES * MOST_BYTES / 8];

/* Null if there is none. */
static const char *fault_of(sme_kernel *kernel, uint64_t M, uint64_t K, uint64_t N, uint64_t bytes)
{
    const uint64_t room = (kernel == matmul_one_tile ? 1 : 2) * bytes / 4 * K, words = bytes * bytes / 8;
    watch w = {{8, 9, 10, 11, 12, 13, 14, 15}, kernel, za, saved_za, bytes};
    for (uint64_t i = 0; i < M * N + GUARD; i++)
        C[i] = UNTOUCHED;
    for (uint64_t i = 0; i < room + GUARD; i++)
        scratch[i] = UNTOUCHED;
    for (uint64_t i = 0; i < words; i++)
        za[i] = 1 + i, saved_za[i] = 0;
    matmul_plain(M, K, N, A, B, expected);

    if (watched_call(M, K, N, A, B, scratch, C, &w))
        return "leaves streaming mode, ZA or TPIDR2_EL0 on";
    for (uint64_t i = 0; i < 8; i++)
        if (w.d[i] != 8 + i)
            return "changes d8-d15";
    for (uint64_t i = 0; i < words; i++)
        if (saved_za[i] != za[i])
            return "loses the caller's ZA";
    for (uint64_t i = 0; i < M * N; i++)
        if (C[i] != expected[i])
            return "is wrong";
    for (uint64_t i = 0; i < GUARD; i++)
        if (C[M * N + i] != UNTOUCHED || scratch[room + i] != UNTOUCHED)
            return "writes past C or scratch";
    return NULL;
}

int main(void)
{
    uint64_t bytes;
    __asm__(".arch_extension sme\n rdsvl %0, #1" : "=r"(bytes));
    for (int i = 0; i < MOST_SIZE * MOST_SIZE; i++)
        A[i] = (float)(1 + i % 61), B[i] = (float)(1 + i % 67);

    const uint64_t L = bytes / 4;
    const uint64_t shapes[][3] = {{1, 1, 1},
                                  {0, 2, 2},
                                  {2, 0, 2},
                                  {2, 2, 0},
                                  {L, L, 3},
                                  {2 * L, 2, 2 * L},
                                  {2 * L + 1, 3, L + 1},
                                  {L + 1, L + 1, 2},
                                  {2, 2 * L + 1, 2 * L + 1}};
    for (size_t i = 0; i < 2 * (sizeof shapes / sizeof *shapes); i++) {
        const uint64_t *s = shapes[i / 2];
        const char *fault = fault_of(i % 2 ? matmul_four_tiles : matmul_one_tile, s[0], s[1], s[2], bytes);
        if (fault)
            fail(EXIT_WRONG, "%s %s at M K N = %lu %lu %lu\n", i % 2 ? "four tiles" : "one tile", fault, s[0],
                 s[1], s[2]);
    }
    print("PASS\n");
    return EXIT_RIGHT;
}
