/* Appends whole numbers to a string, for output so long that printf's cost shows. */
#ifndef INSPECT_BASE_DIGITS_H
#define INSPECT_BASE_DIGITS_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Older GLibs have no inline g_string_append_len(). */
static inline void digits_append_text(GString *to, const char *text, size_t length)
{
    if (to->len + length >= to->allocated_len) {
        g_string_append_len(to, text, (gssize)length);
        return;
    }
    memcpy(to->str + to->len, text, length);
    to->str[to->len += length] = '\0';
}

static inline void digits_append_in_base(GString *to, uint64_t number, unsigned base)
{
    char digits[20];
    size_t count = 0;
    do {
        digits[sizeof digits - ++count] = "0123456789abcdef"[number % base];
        number /= base;
    } while (number);
    digits_append_text(to, digits + sizeof digits - count, count);
}

static inline void digits_append(GString *to, uint64_t number) { digits_append_in_base(to, number, 10); }

static inline void digits_append_hex(GString *to, uint64_t number)
{
    digits_append_in_base(g_string_append_c(g_string_append_c(to, '0'), 'x'), number, 16);
}

#endif
