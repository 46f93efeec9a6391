/* Stands in for the example's assembly kernel, and goes wrong in the way that M chooses. */
#include "kernels.h"

enum { OFF_BY_ONE = 1, DOES_NOTHING, UNDEFINED, BAD_WRITE, NEON_WHILE_STREAMING, ZA_OFF, BAD_STACK };

sme_kernel __real_matmul_four_tiles, __wrap_matmul_four_tiles;

void __wrap_matmul_four_tiles(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B,
                              float *scratch, float *C)
{
    switch (M) {
    case OFF_BY_ONE:
        __real_matmul_four_tiles(M, K, N, A, B, scratch, C);
        C[N - 1] += 1;
        break;
    case UNDEFINED: __asm__ volatile("udf #0"); break;
    case BAD_WRITE: __asm__ volatile("str wzr, [%0]" : : "r"(0x1234UL)); break;
    case NEON_WHILE_STREAMING:
        __asm__ volatile(".arch_extension sme\n smstart\n add v0.4s, v0.4s, v0.4s");
        break;
    case ZA_OFF: __asm__ volatile(".arch_extension sme\n smstart sm\n zero {za}"); break;
    case BAD_STACK: __asm__ volatile("mov sp, %0\n ldr xzr, [sp]" : : "r"(0x10UL)); break;
    default: break;
    }
}
