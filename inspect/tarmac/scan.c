/* Reads hexadecimal, with the separators and the stand-ins for digits that producers use. */
#include "inspect/tarmac/scan.h"

/* A digit's class is DIGIT plus its value. */
enum { FOREIGN = 0, SEPARATOR = 1, BLANK = 2, DIGIT = 16, UNTOUCHED = 32, UNKNOWN = 64 };

/* clang-format off */
static const uint8_t classes[256] = {
    ['0'] = DIGIT, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    ['a'] = DIGIT + 10, 27, 28, 29, 30, 31,
    ['A'] = DIGIT + 10, 27, 28, 29, 30, 31,
    [' '] = BLANK, ['\t'] = BLANK,
    ['_'] = SEPARATOR, [':'] = SEPARATOR, /* Fast Models */
    ['-'] = UNTOUCHED,                    /* Cortex-A53 RTL: the half of Q0 that D0 leaves */
    ['.'] = UNTOUCHED,                    /* ES: a byte that was not accessed */
    ['#'] = UNKNOWN,                      /* Cycle Models */
    ['x'] = UNKNOWN, ['X'] = UNKNOWN,     /* Cortex-M3 and M4 RTL */
};
/* clang-format on */

static unsigned class_of(char c) { return classes[(unsigned char)c]; }

size_t word_hex(tarmac_word w, uint64_t *number)
{
    size_t count = 0;
    uint64_t sum = 0;
    for (; count < w.length && class_of(w.text[count]) & DIGIT; count++)
        sum = sum << 4 | (class_of(w.text[count]) & 15);
    *number = sum;
    return count <= 16 ? count : 0;
}

/* The digits start at index 1, after a zero that completes an odd number of them. */
static void pack(const uint8_t *digits, size_t count, unsigned seen, tarmac_value *v)
{
    size_t bytes = (count + 1) / 2;
    v->count = (unsigned)bytes;
    v->has_gaps = seen & (UNTOUCHED | UNKNOWN);
    for (size_t i = 0; i < bytes; i++)
        v->bytes[i] = (uint8_t)(digits[count - 2 * i - 1] << 4 | (digits[count - 2 * i] & 15));
    for (size_t i = 0; v->has_gaps && i < bytes; i++) {
        unsigned both = digits[count - 2 * i - 1] | digits[count - 2 * i];
        v->states[i] = both == UNTOUCHED ? BYTE_UNTOUCHED : both >= UNTOUCHED ? BYTE_UNKNOWN : BYTE_GIVEN;
    }
}

unsigned scan_value(scanner *s, unsigned wanted)
{
    uint8_t digits[MAX_DIGITS + 1];
    digits[0] = DIGIT;
    unsigned count = 0, seen = 0;
    skip_blanks(s);
    const char *at = s->at, *end = s->end, *fault = NULL;
    for (; at < end; at++) {
        unsigned class = class_of(*at);
        if (class >= DIGIT && count < MAX_DIGITS) {
            digits[++count] = (uint8_t)class;
            seen |= class;
        } else if (class == BLANK) {
            if (count >= wanted || (at + 1 < end && class_of(at[1]) == FOREIGN))
                break;
        } else if (class != SEPARATOR) {
            fault = class == FOREIGN ? "this is no hexadecimal digit" : "the value is longer than 2048 bits";
            break;
        }
    }
    s->at = at;
    if (fault || !count) {
        scan_fault(s, at, fault ? fault : "the value is missing");
        return 0;
    }
    pack(digits, count, seen, &s->record->value);
    return count;
}
