/* Prints numbers without loss, and reads them as programs and spreadsheets spell them. */
#include "cli/matrix/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define TYPOGRAPHIC_MINUS "\u2212"

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 40 };

bool number_is_whole(double value) { return isfinite(value) && value == trunc(value); }

number_text number_format(element_type type, double value)
{
    number_text out = {"nan"};
    if (isnan(value))
        return out;
    if (number_is_whole(value) && fabs(value) <= 0x1p53 && !(value == 0 && signbit(value))) {
        snprintf(out.text, sizeof out.text, "%lld", (long long)value);
        return out;
    }
    /* The short form first, so that 0.1 is not printed as 0.10000000000000001. */
    bool single = type == ELEMENT_F32;
    snprintf(out.text, sizeof out.text, "%.*g", single ? FLT_DIG + 1 : DBL_DIG, value);
    if ((single ? strtof(out.text, NULL) : strtod(out.text, NULL)) != value)
        snprintf(out.text, sizeof out.text, "%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    return out;
}

static const char *after_sign(const char *text)
{
    if (g_str_has_prefix(text, TYPOGRAPHIC_MINUS))
        return text + strlen(TYPOGRAPHIC_MINUS);
    return *text == '-' || *text == '+' ? text + 1 : text;
}

/* The length of a leading "12,345,678"; 0 if there is none. */
static size_t grouped_length(const char *digits, char mark)
{
    size_t length = strspn(digits, DIGITS);
    if (length == 0 || length > 3 || digits[0] == '0' || digits[length] != mark)
        return 0;
    for (; digits[length] == mark; length += 4) {
        if (strspn(digits + length + 1, DIGITS) != 3)
            return 0;
    }
    return length;
}

bool number_looks_grouped(const char *text, char mark)
{
    const char *digits = after_sign(text);
    size_t length = grouped_length(digits, mark);
    return length > 0 && digits[length] == '\0';
}

bool number_parse(const char *text, char decimal, bool grouped, double *value)
{
    const char *digits = after_sign(text);
    if (!g_ascii_isalnum(*digits) && *digits != decimal)
        return false;
    char group_mark = decimal == '.' ? ',' : '.';
    size_t groups_end = grouped ? grouped_length(digits, group_mark) : 0;

    char plain[LONGEST_NUMBER];
    size_t length = 0;
    for (size_t i = 0; digits[i]; i++) {
        if (digits[i] == group_mark && i < groups_end)
            continue;
        if (digits[i] == group_mark || length + 1 == sizeof plain)
            return false;
        plain[length++] = (char)(digits[i] == decimal ? '.' : digits[i]);
    }
    plain[length] = '\0';

    char *end;
    errno = 0;
    double magnitude = strtod(plain, &end);
    if (end != plain && g_ascii_tolower(*end) == 'd' && (end[1] == '+' || end[1] == '-')) {
        *end = 'e'; /* Fortran's 1.5D+03 */
        magnitude = strtod(plain, &end);
    }
    *value = digits == text || *text == '+' ? magnitude : -magnitude;
    return *end == '\0' && !(errno == ERANGE && isinf(magnitude));
}

char *number_quote(const char *text)
{
    size_t length = strlen(text);
    g_autofree char *shown = g_utf8_make_valid(text, (gssize)MIN(length, LONGEST_QUOTE));
    for (char *c = shown; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    return g_strdup_printf("'%s%s'", shown, length > LONGEST_QUOTE ? "..." : "");
}
