/* Appends whole numbers to a string, for output so long that printf's cost shows. */
#ifndef INSPECT_BASE_DIGITS_H
#define INSPECT_BASE_DIGITS_H

#include <glib.h>
#include <stdint.h>

static inline void digits_append_in_base(GString *to, uint64_t number, unsigned base)
{
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = "0123456789abcdef"[number % base];
        number /= base;
    } while (number);
    while (count)
        g_string_append_c(to, digits[--count]);
}

static inline void digits_append(GString *to, uint64_t number) { digits_append_in_base(to, number, 10); }

static inline void digits_append_hex(GString *to, uint64_t number)
{
    digits_append_in_base(g_string_append(to, "0x"), number, 16);
}

#endif
