/* Numbers the cells, and scrambles each number by a permutation, so that values differ without a search. */
#include "inspect/record/fill.h"

#include <float.h>
#include <string.h>

/* Odd, so that multiplying by them permutes the numbers of any width. */
#define FIRST_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)
#define SECOND_MULTIPLIER UINT64_C(0xd6e8feb86659fd93)
/* Between a cell's numbers in successive runs. */
enum { RUN_DISTANCE = 0x2c9277 };
enum { SIGN_SOURCE_BITS = 32 };

static uint64_t scramble(uint64_t x, unsigned bits)
{
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    for (int round = 0; round < 2; round++) {
        x = x * FIRST_MULTIPLIER & mask;
        x ^= x >> bits / 2;
        x = x * SECOND_MULTIPLIER & mask;
        x ^= x >> (bits / 2 + 1);
    }
    return x;
}

/* Cells that share a value in one run, there being more of them than values, part in the next. */
static uint64_t cell_bits(uint64_t cell, unsigned run, unsigned bits)
{
    return scramble(cell + 1 + (uint64_t)run * (RUN_DISTANCE + (cell >> bits)), bits);
}

/* Reals have a magnitude in [1, 2) and either sign. A sum of k terms then grows only as the root of k, so it
 * keeps enough of each term's bits to tell it from any other, and the sums do not crowd around one value. */
void fill_cells(element_type type, void *cells, size_t count, uint64_t first, unsigned run)
{
    uint64_t one = 0, sign = 0;
    unsigned bits = 32;
    if (type == ELEMENT_F32) {
        memcpy(&one, &(float){1}, sizeof(float));
        memcpy(&sign, &(float){-0.0F}, sizeof(float));
        bits = FLT_MANT_DIG - 1;
    } else if (type == ELEMENT_F64) {
        memcpy(&one, &(double){1}, sizeof(double));
        memcpy(&sign, &(double){-0.0}, sizeof(double));
        bits = DBL_MANT_DIG - 1;
    }
    size_t each = element_size(type);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = one | cell_bits(first + i, run, bits);
        value |= scramble(value, SIGN_SOURCE_BITS) & 1 ? sign : 0;
        memcpy((uint8_t *)cells + i * each, &value, each);
    }
}
