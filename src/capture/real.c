/* Prints a double exactly, rounding ties to even. All in integers, so that neither the locale nor the
 * rounding mode of the host program can change a byte. */
#include <stdint.h>

#include "capture/field.h"

/* The longest expansion, of the largest subnormal, has 767 digits. */
enum { LIMB_DIGITS = 9, LIMB_BASE = 1000000000, MAX_LIMBS = 88, FRACTION_BITS = 52, BIAS = 1023 };

/* 0.DIGITS * 10^point, with no zero at either end of the digits. Zero has no digits, and point 1. */
typedef struct {
    char *digits;
    int count, point;
    char room[MAX_LIMBS * LIMB_DIGITS];
} decimal;

static int least(int a, int b) { return a < b ? a : b; }
static int most(int a, int b) { return a > b ? a : b; }
static bool is_upper(const gmm_field *field) { return field->letter < 'a'; }

/* Returns the new number of limbs. The factor is below 2^31. */
static int multiply(uint32_t *limbs, int count, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < count; i++) {
        carry += (uint64_t)limbs[i] * factor;
        limbs[i] = (uint32_t)(carry % LIMB_BASE);
        carry /= LIMB_BASE;
    }
    for (; carry; carry /= LIMB_BASE)
        limbs[count++] = (uint32_t)(carry % LIMB_BASE);
    return count;
}

static void drop_trailing(decimal *d, char digit)
{
    while (d->count > 0 && d->digits[d->count - 1] == digit)
        d->count--;
}

/* mantissa * 2^exponent. For a negative exponent that is mantissa * 5^-exponent, with the point moved. */
static void expand(decimal *d, uint64_t mantissa, int exponent)
{
    static const uint32_t fives[] = {1,     5,      25,      125,     625,      3125,      15625,
                                     78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    char *end = d->digits = d->room + sizeof d->room;
    d->count = 0;
    d->point = 1;
    if (mantissa == 0)
        return;
    exponent += __builtin_ctzll(mantissa);
    mantissa >>= __builtin_ctzll(mantissa);
    uint32_t limbs[MAX_LIMBS];
    limbs[0] = (uint32_t)(mantissa % LIMB_BASE);
    limbs[1] = (uint32_t)(mantissa / LIMB_BASE);
    int count = limbs[1] ? 2 : 1;
    for (int left = exponent; left > 0; left -= 30)
        count = multiply(limbs, count, UINT32_C(1) << least(left, 30));
    for (int left = -exponent; left > 0; left -= 13)
        count = multiply(limbs, count, fives[least(left, 13)]);
    for (int i = 0; i < count; i++) {
        uint32_t limb = limbs[i];
        for (int place = 0; place < LIMB_DIGITS && (limb || i + 1 < count); place++, limb /= 10)
            *--d->digits = (char)('0' + limb % 10);
    }
    d->count = (int)(end - d->digits);
    d->point = d->count + least(exponent, 0);
    drop_trailing(d, '0');
}

static void round_to(decimal *d, int kept)
{
    if (kept >= d->count)
        return;
    bool odd = kept > 0 && d->digits[kept - 1] % 2;
    bool up =
        kept >= 0 && (d->digits[kept] > '5' || (d->digits[kept] == '5' && (kept + 1 < d->count || odd)));
    d->count = most(kept, 0);
    drop_trailing(d, up ? '9' : '0');
    if (up && d->count > 0) {
        d->digits[d->count - 1]++;
    } else if (up) {
        d->digits[d->count++] = '1';
        d->point++;
    }
}

/* Those before the first digit and after the last are zeros. */
static void put_digits(gmm_text *text, const decimal *d, int from, int count)
{
    for (int i = from; i < from + count; i++)
        gmm_put_char(text, (char)(i >= 0 && i < d->count ? d->digits[i] : '0'));
}

/* As in e+05 or p-1022. Returns the length. */
static int spell_exponent(char out[6], char letter, int exponent, int least_digits)
{
    int size = most(exponent, -exponent);
    int length = 2 + most(least_digits, 1 + (size >= 10) + (size >= 100) + (size >= 1000));
    out[0] = letter;
    out[1] = exponent < 0 ? '-' : '+';
    for (int i = length - 1; i >= 2; i--, size /= 10)
        out[i] = (char)('0' + size % 10);
    return length;
}

static void put_decimal(gmm_text *text, const gmm_field *field, char sign, decimal *d)
{
    int decimals = field->precision < 0 ? 6 : field->precision;
    bool scientific = field->letter == 'e' || field->letter == 'E';
    if (field->letter == 'g' || field->letter == 'G') {
        int significant = most(decimals, 1);
        round_to(d, significant);
        scientific = d->point > significant || d->point < -3;
        decimals = most((field->alternate ? significant : d->count) - (scientific ? 1 : d->point), 0);
    } else {
        round_to(d, decimals + (scientific ? 1 : d->point));
    }
    char exponent[6];
    int exponent_length =
        scientific ? spell_exponent(exponent, is_upper(field) ? 'E' : 'e', d->point - 1, 2) : 0;
    int point = scientific ? 1 : d->point, whole = most(point, 1);
    bool dot = decimals > 0 || field->alternate;
    int spaces = gmm_open_field(text, field, sign, "", whole + dot + decimals + exponent_length, true);
    put_digits(text, d, point - whole, whole);
    gmm_repeat(text, '.', dot);
    put_digits(text, d, point, decimals);
    gmm_put(text, exponent, (size_t)exponent_length);
    gmm_repeat(text, ' ', spaces);
}

/* C leaves the leading digit open. As in glibc it is 1, or 0 for a subnormal, before rounding. */
static void put_hexadecimal(gmm_text *text, const gmm_field *field, char sign, uint64_t mantissa, int power)
{
    enum { PLACES = FRACTION_BITS / 4 };
    const char *digits = is_upper(field) ? "0123456789ABCDEF" : "0123456789abcdef";
    int places = field->precision;
    if (places < 0) {
        places = mantissa ? PLACES - __builtin_ctzll(mantissa) / 4 : 0;
    } else if (places < PLACES) {
        int cut = 4 * (PLACES - places);
        mantissa += (UINT64_C(1) << (cut - 1)) - 1 + (mantissa >> cut & 1);
    }
    char exponent[6];
    int exponent_length = spell_exponent(exponent, is_upper(field) ? 'P' : 'p', power, 1);
    bool dot = places > 0 || field->alternate;
    int spaces = gmm_open_field(text, field, sign, is_upper(field) ? "0X" : "0x",
                                1 + dot + places + exponent_length, true);
    gmm_put_char(text, digits[mantissa >> FRACTION_BITS]);
    gmm_repeat(text, '.', dot);
    for (int i = 1; i <= places; i++)
        gmm_put_char(text, digits[i <= PLACES ? mantissa >> 4 * (PLACES - i) & 15 : 0]);
    gmm_put(text, exponent, (size_t)exponent_length);
    gmm_repeat(text, ' ', spaces);
}

void gmm_put_real(gmm_text *text, const gmm_field *field, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> FRACTION_BITS & 0x7ff), power = most(biased, 1) - BIAS;
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    uint64_t mantissa = fraction | (uint64_t)(biased != 0) << FRACTION_BITS;
    bool is_nan = biased == 0x7ff && fraction;
    char sign = gmm_sign(field, bits >> 63 && !is_nan);
    if (biased == 0x7ff) {
        static const char *const names[2][2] = {{"inf", "INF"}, {"nan", "NAN"}};
        int spaces = gmm_open_field(text, field, sign, "", 3, false);
        gmm_put(text, names[is_nan][is_upper(field)], 3);
        gmm_repeat(text, ' ', spaces);
    } else if (field->letter == 'a' || field->letter == 'A') {
        put_hexadecimal(text, field, sign, mantissa, mantissa ? power : 0);
    } else {
        decimal d;
        expand(&d, mantissa, power - FRACTION_BITS);
        put_decimal(text, field, sign, &d);
    }
}
