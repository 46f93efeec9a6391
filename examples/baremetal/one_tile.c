/* C = A * B on one ZA tile, in intrinsics. Row-major: A is M x K, B is K x N and C is M x N.
 *
 * A vector holds `lanes` floats and a tile `lanes` x `lanes`. FMOPA adds a column of A times a row of B to
 * the tile, so K of them make one block of C. `scratch` has room for `lanes` * K floats. */
#include <arm_sme.h>
#include <stdint.h>

void matmul_one_tile(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B, float *scratch,
                     float *C);

/* A column of A is not contiguous. Rows go into the tile and columns come out of it, which leaves
 * scratch[k * lanes + i] = A[i][k]. */
static void transpose_band(uint64_t height, uint64_t K, const float *A,
                           float *scratch) __arm_streaming __arm_inout("za")
{
    const uint64_t lanes = svcntw();
    const svbool_t rows = svwhilelt_b32_u64(0, height);
    for (uint64_t k = 0; k < K; k += lanes) {
        const svbool_t terms = svwhilelt_b32_u64(k, K);
        for (uint32_t i = 0; i < height; i++)
            svld1_hor_za32(0, i, terms, &A[i * K + k]);
        for (uint32_t t = 0; t < lanes && k + t < K; t++)
            svst1_ver_za32(0, t, rows, &scratch[(k + t) * lanes]);
    }
}

/* The two attributes make the compiler enter and leave streaming mode, and save what the caller has in
 * d8-d15 and ZA. */
__arm_new("za") __arm_locally_streaming void matmul_one_tile(uint64_t M, uint64_t K, uint64_t N,
                                                             const float *A, const float *B, float *scratch,
                                                             float *C)
{
    const uint64_t lanes = svcntw();
    for (uint64_t m = 0; m < M; m += lanes) {
        const uint64_t height = M - m < lanes ? M - m : lanes;
        const svbool_t rows = svwhilelt_b32_u64(0, height);
        transpose_band(height, K, &A[m * K], scratch);

        for (uint64_t n = 0; n < N; n += lanes) {
            const svbool_t columns = svwhilelt_b32_u64(n, N);
            svzero_za();
            for (uint64_t k = 0; k < K; k++) {
                const svfloat32_t a = svld1_f32(rows, &scratch[k * lanes]);
                const svfloat32_t b = svld1_f32(columns, &B[k * N + n]);
                svmopa_za32_f32_m(0, rows, columns, a, b);
            }
            for (uint32_t i = 0; i < height; i++)
                svst1_hor_za32(0, i, columns, &C[(m + i) * N + n]);
        }
    }
}
