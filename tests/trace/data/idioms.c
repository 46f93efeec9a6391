/* Right kernels for 2x2x4 that take their values on unusual ways. */
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#define EACH_ELEMENT            \
    for (int i = 0; i < 2; i++) \
        for (int j = 0; j < 2; j++)
#define COLUMN {B[j], B[2 + j], B[4 + j], B[6 + j]}

static float dot(const float *A, const float *B, int i, int j)
{
    float sum = 0;
    for (int k = 0; k < 4; k++)
        sum += A[i * 4 + k] * B[k * 2 + j];
    return sum;
}

void in_doubles(const float *A, const float *B, float *C)
{
    EACH_ELEMENT
    {
        double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += (double)A[i * 4 + k] * B[k * 2 + j];
        C[i * 2 + j] = (float)sum;
    }
}

void byte_by_byte(const float *A, const float *B, float *C)
{
    float copy[8];
    for (size_t i = 0; i < sizeof copy; i++)
        ((volatile char *)copy)[i] = ((const char *)A)[i];
    EACH_ELEMENT C[i * 2 + j] = dot(copy, B, i, j);
}

void in_general_registers(const float *A, const float *B, float *C)
{
    float copy[8];
    for (int i = 0; i < 8; i += 2) {
        uint64_t pair;
        memcpy(&pair, B + i, sizeof pair);
        __asm__("" : "+r"(pair));
        uint32_t low = (uint32_t)pair, high = (uint32_t)(pair >> 32);
        __asm__("" : "+r"(low), "+r"(high));
        memcpy(copy + i, &low, sizeof low);
        memcpy(copy + i + 1, &high, sizeof high);
    }
    EACH_ELEMENT C[i * 2 + j] = dot(A, copy, i, j);
}

void negated_twice(const float *A, const float *B, float *C)
{
    EACH_ELEMENT
    {
        volatile float sum = 0;
        for (int k = 0; k < 4; k++)
            sum -= A[i * 4 + k] * B[k * 2 + j];
        C[i * 2 + j] = -sum;
    }
}

#ifdef __x86_64__
void by_dpps(const float *A, const float *B, float *C)
{
    EACH_ELEMENT C[i * 2 + j] = _mm_dp_ps(_mm_loadu_ps(A + i * 4), (__m128)COLUMN, 0xf2)[1];
}

void gathered(const float *A, const float *B, float *C)
{
    EACH_ELEMENT
    {
        __m128 sums = _mm_loadu_ps(A + i * 4) * _mm_i32gather_ps(B + j, _mm_setr_epi32(0, 2, 4, 6), 4);
        sums = _mm_hadd_ps(sums, sums);
        C[i * 2 + j] = _mm_hadd_ps(sums, sums)[0];
    }
}
#else
void permuted(const float *A, const float *B, float *C)
{
    float32x4x2_t rows = {{vld1q_f32(B), vld1q_f32(B + 4)}};
    uint8x16x2_t table = {{(uint8x16_t)rows.val[0], (uint8x16_t)rows.val[1]}};
    uint8x16_t odd = {12, 13, 14, 15, 4, 5, 6, 7, 28, 29, 30, 31, 20, 21, 22, 23};
    __asm__("" : "+w"(odd));
    float32x4_t columns[] = {vuzp1q_f32(rows.val[0], rows.val[1]),
                             vrev64q_f32((float32x4_t)vqtbl2q_u8(table, odd))};
    EACH_ELEMENT C[i * 2 + j] = vaddvq_f32(vld1q_f32(A + i * 4) * columns[j]);
}
#endif
