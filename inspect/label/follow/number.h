/* A lane's value in the two runs that identify it, and arithmetic on such values as the hardware rounds it.
 */
#ifndef INSPECT_LABEL_FOLLOW_NUMBER_H
#define INSPECT_LABEL_FOLLOW_NUMBER_H

#include "inspect/base/element.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { NARROW = 4, WIDE = 8 };

/* A trace of one run has the same bits twice. */
typedef struct {
    uint64_t run[2];
} fingerprint;

static inline bool same_bits(fingerprint a, fingerprint b)
{
    return a.run[0] == b.run[0] && a.run[1] == b.run[1];
}

static inline fingerprint bits_part(fingerprint f, unsigned offset, unsigned bytes)
{
    uint64_t mask = UINT64_MAX >> (64 - 8 * bytes);
    return (fingerprint){{f.run[0] >> 8 * offset & mask, f.run[1] >> 8 * offset & mask}};
}

static inline uint64_t bits_load(const uint8_t *from, unsigned bytes)
{
    uint64_t bits = 0;
    if (bytes == NARROW)
        memcpy(&bits, from, NARROW);
    else if (bytes == WIDE)
        memcpy(&bits, from, WIDE);
    else
        memcpy(&bits, from, bytes);
    return bits;
}

static inline unsigned number_bytes(element_type type) { return type == ELEMENT_F64 ? WIDE : NARROW; }

static inline element_type real_type(unsigned bytes) { return bytes == WIDE ? ELEMENT_F64 : ELEMENT_F32; }

static inline double number_value(element_type type, uint64_t bits)
{
    if (type == ELEMENT_I32)
        return (int32_t)(uint32_t)bits;
    if (type == ELEMENT_F64)
        return (union {
                   uint64_t bits;
                   double value;
               }){bits}
            .value;
    return (union {
               uint32_t bits;
               float value;
           }){(uint32_t)bits}
        .value;
}

static inline uint64_t number_bits(element_type type, double value)
{
    if (type == ELEMENT_I32)
        return (uint32_t)(int64_t)value;
    if (type == ELEMENT_F64)
        return (union {
                   double value;
                   uint64_t bits;
               }){value}
            .bits;
    return (union {
               float value;
               uint32_t bits;
           }){(float)value}
        .bits;
}

static inline fingerprint number_constant(element_type type, double value)
{
    uint64_t bits = number_bits(type, value);
    return (fingerprint){{bits, bits}};
}

/* +0 is -0, and one NaN is as good as another. */
static inline bool same_number(element_type type, fingerprint a, fingerprint b)
{
    for (unsigned r = 0; r < 2; r++) {
        if (a.run[r] == b.run[r])
            continue;
        double x = number_value(type, a.run[r]), y = number_value(type, b.run[r]);
        if (x != y && !(isnan(x) && isnan(y)))
            return false;
    }
    return true;
}

static inline bool number_is_zero(element_type type, fingerprint f)
{
    uint64_t magnitude = type == ELEMENT_I32 ? UINT32_MAX : type == ELEMENT_F32 ? INT32_MAX : INT64_MAX;
    return ((f.run[0] | f.run[1]) & magnitude) == 0;
}

static inline fingerprint number_negated(element_type type, fingerprint f)
{
    for (unsigned r = 0; r < 2; r++)
        f.run[r] = type == ELEMENT_I32 ? (uint32_t)-f.run[r]
                                       : f.run[r] ^ UINT64_C(1) << (8 * number_bytes(type) - 1);
    return f;
}

/* Rounds once. */
static inline fingerprint number_multiply_add(element_type type, fingerprint a, fingerprint b, fingerprint c)
{
    for (unsigned r = 0; r < 2; r++) {
        double x = number_value(type, a.run[r]), y = number_value(type, b.run[r]);
        double z = number_value(type, c.run[r]);
        if (type == ELEMENT_I32)
            c.run[r] = (uint32_t)(a.run[r] * b.run[r] + c.run[r]);
        else
            c.run[r] =
                number_bits(type, type == ELEMENT_F64 ? fma(x, y, z) : fmaf((float)x, (float)y, (float)z));
    }
    return c;
}

static inline fingerprint number_product(element_type type, fingerprint a, fingerprint b)
{
    return number_multiply_add(type, a, b, (fingerprint){0});
}

static inline fingerprint number_sum(element_type type, fingerprint a, fingerprint b)
{
    return number_multiply_add(type, a, number_constant(type, 1), b);
}

#endif
