/* Linked into a copy of the command with --wrap: an int32 product that drops its last term. */
#include <glassmm/glassmm.h>

__typeof__(glass_gemm_i32) real_gemm __asm__("__real_glass_gemm_i32");
__typeof__(glass_gemm_i32) faulty_gemm __asm__("__wrap_glass_gemm_i32");

glass_status faulty_gemm(glass_layout layout, glass_transpose trans_a, glass_transpose trans_b, size_t m,
                         size_t n, size_t k, int32_t alpha, const int32_t *a, size_t lda, const int32_t *b,
                         size_t ldb, int32_t beta, int32_t *c, size_t ldc)
{
    return real_gemm(layout, trans_a, trans_b, m, n, k - 1, alpha, a, lda, b, ldb, beta, c, ldc);
}
