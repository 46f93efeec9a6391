/* int32 from narrower products. UMOPA multiplies the digits of two words pairwise and adds them up: two
 * 16-bit digits with SME2, four 8-bit digits without. With halves, modulo 2^32,
 *
 *     a * b = (a1 b0 + a0 b1) << 16  +  a0 b0
 *           = (a1, a0).(b0, b1) << 16  +  (a0, 0).(b0, b1)
 *
 * So B stays as it is, A is packed once for each digit, and ZA moves up by a digit between the passes. */
#ifndef GLASSMM_KERNELS_SME_DIGITS_H
#define GLASSMM_KERNELS_SME_DIGITS_H

#include "kernels/sme/vector.h"

#ifdef GMM_I32

#ifdef __ARM_FEATURE_SME2
#define REVERSE_DIGITS svrevh_x
enum { PASSES = 2 };
#else
#define REVERSE_DIGITS svrevb_x
enum { PASSES = 4 };
#endif
enum { DIGIT_BITS = 32 / PASSES };

/* Turns `size` packed elements into a copy for each pass. */
GMM_INLINE void spread_digits(scalar *panels, size_t size) STREAMING
{
    const svbool_t all = svptrue_b8();
    for (size_t at = 0; at < size; at += LANES) {
        vector words = svld1(all, panels + at);
        for (size_t pass = 0; pass < PASSES; pass++, words = svlsl_x(all, words, DIGIT_BITS))
            svst1(all, panels + pass * size + at, REVERSE_DIGITS(all, words));
    }
}

GMM_INLINE void shift_sums(void) STREAMING
{
    const svbool_t all = svptrue_b8();
    for (size_t row = 0; row < svcntb(); row++)
        svwrite_hor_za8_m(0, row, all, svreinterpret_u8(svlsl_x(all, read_row(row), DIGIT_BITS)));
}

#else

enum { PASSES = 1 };
#define spread_digits(panels, size) ((void)0)
#define shift_sums() ((void)0)

#endif

#endif
