/* The lanes of a recorded value, as numbers. */
#include "capture/words.h"
#include "glassmm/capture.h"

uint64_t glass_capture_bits(const glass_capture_value *value, size_t lane)
{
    if (value->type == GLASS_CAPTURE_STRING || lane >= value->count)
        return 0;
    if (value->type >= GLASS_CAPTURE_LONG)
        return gmm_word_pair(value->data, 2 * lane);
    uint32_t word = gmm_word(value->data, lane);
    bool is_signed = value->type == GLASS_CAPTURE_CHAR || value->type == GLASS_CAPTURE_SHORT ||
                     value->type == GLASS_CAPTURE_INT;
    return is_signed ? (uint64_t)(int64_t)(int32_t)word : word;
}

static double widen(uint32_t bits)
{
    /* A host built with -ffast-math would read a subnormal float as zero. */
    if ((bits & 0x7f800000) == 0)
        return (bits & 0x7fffff) * (bits >> 31 ? -0x1p-149 : 0x1p-149);
    float narrow;
    memcpy(&narrow, &bits, sizeof narrow);
    return narrow;
}

double glass_capture_real(const glass_capture_value *value, size_t lane)
{
    uint64_t bits = glass_capture_bits(value, lane);
    double wide;
    switch (value->type) {
    case GLASS_CAPTURE_FLOAT: return widen((uint32_t)bits);
    case GLASS_CAPTURE_DOUBLE: memcpy(&wide, &bits, sizeof wide); return wide;
    case GLASS_CAPTURE_ULONG:
    case GLASS_CAPTURE_POINTER: return (double)bits;
    default: return (double)(int64_t)bits;
    }
}
