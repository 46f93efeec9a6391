/* One conversion of a format, and the text that it is printed into. */
#ifndef GMM_CAPTURE_FIELD_H
#define GMM_CAPTURE_FIELD_H

#include <stdbool.h>
#include <string.h>

/* `length` goes on counting when the room is used up. */
typedef struct {
    char *bytes;
    size_t size, length;
} gmm_text;

/* %[flags][width][.precision][vN][length]letter */
typedef struct {
    bool left, plus, space, alternate, zeros;
    int width;
    int precision; /* negative if there is none */
    unsigned lanes;
    unsigned bits; /* from the length modifier; 0 if there is none */
    char letter;
} gmm_field;

static inline void gmm_put(gmm_text *text, const char *bytes, size_t count)
{
    size_t room = text->length < text->size ? text->size - text->length : 0;
    if (room && count)
        memcpy(text->bytes + text->length, bytes, count < room ? count : room);
    text->length += count;
}

static inline void gmm_put_char(gmm_text *text, char c)
{
    if (text->length < text->size)
        text->bytes[text->length] = c;
    text->length++;
}

/* Nothing, if the count is negative. */
static inline void gmm_repeat(gmm_text *text, char c, int count)
{
    for (int i = 0; i < count; i++)
        gmm_put_char(text, c);
}

/* 0 if the number gets no sign. */
static inline char gmm_sign(const gmm_field *field, bool negative)
{
    return (char)(negative ? '-' : field->plus ? '+' : field->space ? ' ' : 0);
}

/* Prints what precedes a body of `length` bytes: padding, sign and prefix. Returns the spaces to follow it.
 */
static inline int gmm_open_field(gmm_text *text, const gmm_field *field, char sign, const char *prefix,
                                 int length, bool may_pad_with_zeros)
{
    size_t prefix_length = *prefix ? strlen(prefix) : 0;
    int padding = field->width - length - (sign != 0) - (int)prefix_length;
    bool zeros = field->zeros && may_pad_with_zeros && !field->left;
    if (!field->left && !zeros)
        gmm_repeat(text, ' ', padding);
    if (sign)
        gmm_put_char(text, sign);
    gmm_put(text, prefix, prefix_length);
    if (zeros)
        gmm_repeat(text, '0', padding);
    return field->left ? padding : 0;
}

/* For the letters f, e, g and a, in either case. */
void gmm_put_real(gmm_text *text, const gmm_field *field, double value);

#endif
