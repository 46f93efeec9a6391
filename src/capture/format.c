/* OpenCL's printf, on the host. Values come with their types, so a wrong argument is shown, never misread. */
#include "capture/field.h"
#include "glassmm/capture.h"

/* A corrupt format must not ask for gigabytes. */
enum { MAX_WIDTH = 65535 };

typedef enum { NOTHING, INTEGER, REAL, STRING, POINTER } kind;

typedef struct {
    const glass_capture_record *record;
    const char *at, *end; /* the rest of the format */
    size_t next_value;
} cursor;

static kind kind_of_letter(char letter)
{
    switch (letter) {
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'X':
    case 'c': return INTEGER;
    case 'f':
    case 'F':
    case 'e':
    case 'E':
    case 'g':
    case 'G':
    case 'a':
    case 'A': return REAL;
    case 's': return STRING;
    case 'p': return POINTER;
    default: return NOTHING;
    }
}

static const struct {
    const char *name;
    kind kind;
    unsigned bits;
    char letter; /* the conversion that shows it */
} types[] = {
    [GLASS_CAPTURE_CHAR] = {"char", INTEGER, 8, 'd'},
    [GLASS_CAPTURE_UCHAR] = {"uchar", INTEGER, 8, 'u'},
    [GLASS_CAPTURE_SHORT] = {"short", INTEGER, 16, 'd'},
    [GLASS_CAPTURE_USHORT] = {"ushort", INTEGER, 16, 'u'},
    [GLASS_CAPTURE_INT] = {"int", INTEGER, 32, 'd'},
    [GLASS_CAPTURE_UINT] = {"uint", INTEGER, 32, 'u'},
    [GLASS_CAPTURE_FLOAT] = {"float", REAL, 32, 'g'},
    [GLASS_CAPTURE_LONG] = {"long", INTEGER, 64, 'd'},
    [GLASS_CAPTURE_ULONG] = {"ulong", INTEGER, 64, 'u'},
    [GLASS_CAPTURE_DOUBLE] = {"double", REAL, 64, 'g'},
    [GLASS_CAPTURE_POINTER] = {"pointer", POINTER, 64, 'p'},
    [GLASS_CAPTURE_STRING] = {"string", STRING, 0, 's'},
};

static bool accept(cursor *c, char wanted)
{
    bool found = c->at < c->end && *c->at == wanted;
    c->at += found;
    return found;
}

static const glass_capture_value *take_value(cursor *c)
{
    return c->next_value < c->record->value_count ? &c->record->values[c->next_value++] : NULL;
}

/* Above MAX_WIDTH if it is too large. */
static int parse_digits(cursor *c)
{
    int number = 0;
    for (; c->at < c->end && *c->at >= '0' && *c->at <= '9'; c->at++)
        if (number <= MAX_WIDTH)
            number = 10 * number + (*c->at - '0');
    return number;
}

/* A width or precision. Above MAX_WIDTH if it is unusable. */
static int parse_amount(cursor *c)
{
    if (!accept(c, '*'))
        return parse_digits(c);
    const glass_capture_value *value = take_value(c);
    if (!value || types[value->type].kind != INTEGER || value->count != 1)
        return MAX_WIDTH + 1;
    int amount = (int32_t)glass_capture_bits(value, 0);
    return amount < -MAX_WIDTH ? -MAX_WIDTH - 1 : amount;
}

static void parse_flags(cursor *c, gmm_field *field)
{
    for (; c->at < c->end; c->at++) {
        switch (*c->at) {
        case '-': field->left = true; break;
        case '+': field->plus = true; break;
        case ' ': field->space = true; break;
        case '#': field->alternate = true; break;
        case '0': field->zeros = true; break;
        default: return;
        }
    }
}

/* OpenCL has hh, h, hl and l. C's ll, z, j and t are taken too, since kernels use them. */
static unsigned parse_length(cursor *c)
{
    if (accept(c, 'h'))
        return accept(c, 'h') ? 8 : accept(c, 'l') ? 32 : 16;
    if (accept(c, 'l')) {
        accept(c, 'l');
        return 64;
    }
    return accept(c, 'z') || accept(c, 'j') || accept(c, 't') ? 64 : 0;
}

/* From just after the percent sign. Returns whether it is a conversion. */
static bool parse_field(cursor *c, gmm_field *field)
{
    *field = (gmm_field){.precision = -1, .lanes = 1};
    /* Most are a bare letter. */
    if (c->at < c->end && kind_of_letter(*c->at) != NOTHING) {
        field->letter = *c->at++;
        return true;
    }
    parse_flags(c, field);
    field->width = parse_amount(c);
    if (field->width < 0) {
        field->left = true;
        field->width = -field->width;
    }
    field->precision = accept(c, '.') ? parse_amount(c) : -1;
    bool is_vector = accept(c, 'v');
    unsigned lanes = field->lanes = is_vector ? (unsigned)parse_digits(c) : 1;
    field->bits = parse_length(c);
    if (c->at == c->end || kind_of_letter(*c->at) == NOTHING)
        return false;
    field->letter = *c->at++;
    return field->width <= MAX_WIDTH && field->precision <= MAX_WIDTH &&
           (!is_vector || lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16);
}

static void put_padded(gmm_text *text, const gmm_field *field, const char *bytes, size_t count)
{
    int spaces = gmm_open_field(text, field, 0, "", count > MAX_WIDTH ? MAX_WIDTH : (int)count, false);
    gmm_put(text, bytes, count);
    gmm_repeat(text, ' ', spaces);
}

/* Writes backwards from `end`, and returns the first digit. Zero has none. */
static char *spell_integer(char *end, uint64_t number, char letter)
{
    const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    if (letter == 'd' || letter == 'i' || letter == 'u') {
        for (; number; number /= 10)
            *--end = (char)('0' + number % 10);
    }
    for (unsigned bits = letter == 'o' ? 3 : 4; number; number >>= bits)
        *--end = digits[number & ((1U << bits) - 1)];
    return end;
}

/* Of the low `bits` of the number. */
static void put_integer(gmm_text *text, const gmm_field *field, uint64_t number, unsigned bits)
{
    char letter = field->letter;
    bool is_signed = letter == 'd' || letter == 'i', negative = is_signed && number >> (bits - 1) & 1;
    number = (negative ? -number : number) & UINT64_MAX >> (64 - bits);
    char room[22], *first = spell_integer(room + sizeof room, number, letter);
    int count = (int)(room + sizeof room - first);
    int length = field->precision < 0 ? 1 : field->precision;
    if (length <= count)
        length = count + (field->alternate && letter == 'o');
    const char *prefix = "";
    if (letter == 'p' || (field->alternate && number && (letter == 'x' || letter == 'X')))
        prefix = letter == 'X' ? "0X" : "0x";
    char sign = (char)(is_signed ? gmm_sign(field, negative) : 0);
    int spaces = gmm_open_field(text, field, sign, prefix, length, field->precision < 0);
    gmm_repeat(text, '0', length - count);
    for (int i = 0; i < count; i++)
        gmm_put_char(text, first[i]);
    gmm_repeat(text, ' ', spaces);
}

static void put_lane(gmm_text *text, const gmm_field *field, const glass_capture_value *value, size_t lane)
{
    if (types[value->type].kind == REAL) {
        gmm_put_real(text, field, glass_capture_real(value, lane));
        return;
    }
    uint64_t number = glass_capture_bits(value, lane);
    if (field->letter == 'c') {
        put_padded(text, field, &(char){(char)number}, 1);
        return;
    }
    /* With no length modifier a scalar is an int, as in C. A vector's lanes are not promoted. */
    unsigned bits = field->bits ? field->bits : field->lanes > 1 ? types[value->type].bits : 32;
    put_integer(text, field, number, field->letter == 'p' ? 64 : bits);
}

static void put_value(gmm_text *text, const gmm_field *field, const glass_capture_value *value)
{
    if (value->type == GLASS_CAPTURE_STRING) {
        bool is_cut = field->precision >= 0 && (uint32_t)field->precision < value->count;
        put_padded(text, field, value->data, is_cut ? (size_t)field->precision : value->count);
        return;
    }
    for (size_t lane = 0; lane < value->count; lane++) {
        gmm_repeat(text, ',', lane > 0);
        put_lane(text, field, value, lane);
    }
}

static unsigned lanes_of(const glass_capture_value *value)
{
    return value->type == GLASS_CAPTURE_STRING ? 1 : value->count;
}

static bool suits(const gmm_field *field, const glass_capture_value *value)
{
    kind wanted = kind_of_letter(field->letter), given = types[value->type].kind;
    bool is_address = (wanted == POINTER && given == INTEGER) || (wanted == INTEGER && given == POINTER);
    return (wanted == given || is_address) && field->lanes == lanes_of(value);
}

static void put_word(gmm_text *text, const char *word) { gmm_put(text, word, strlen(word)); }

/* %!d(float2=1.5,2), given the "d". */
static void put_mismatch(gmm_text *text, const char *conversion, size_t length,
                         const glass_capture_value *value)
{
    put_word(text, "%!");
    gmm_put(text, conversion, length);
    gmm_put_char(text, '(');
    put_word(text, value ? types[value->type].name : "missing");
    if (value) {
        if (lanes_of(value) > 1)
            put_integer(text, &(gmm_field){.letter = 'u'}, value->count, 32);
        gmm_put_char(text, '=');
        gmm_field own = {
            .precision = -1, .bits = types[value->type].bits, .letter = types[value->type].letter};
        put_value(text, &own, value);
    }
    gmm_put_char(text, ')');
}

/* From just after the percent sign. What is no conversion is printed as it stands. */
static void put_field(gmm_text *text, cursor *c, glass_capture_span *spans)
{
    const char *start = c->at;
    gmm_field field;
    bool is_sound = parse_field(c, &field);
    const glass_capture_value *value = field.letter ? take_value(c) : NULL;
    size_t before = text->length, length = (size_t)(c->at - start);
    if (!field.letter)
        gmm_put(text, start - 1, length + 1);
    else if (is_sound && value && suits(&field, value))
        put_value(text, &field, value);
    else
        put_mismatch(text, start, length, value);
    if (spans && value)
        spans[value - c->record->values] = (glass_capture_span){before, text->length};
}

/* Up to the next percent sign. On copies, which the compiler need not reload after each byte is stored. */
static void put_literal(gmm_text *text, cursor *c)
{
    gmm_text out = *text;
    const char *at = c->at, *const end = c->end;
    for (; at < end && *at != '%'; at++)
        gmm_put_char(&out, *at);
    text->length = out.length;
    c->at = at;
}

size_t glass_capture_format(const glass_capture_record *record, char *text, size_t size,
                            glass_capture_span *spans)
{
    gmm_text out = {text, size, 0};
    cursor c = {record, record->format, record->format + record->format_length, 0};
    if (spans)
        memset(spans, 0, record->value_count * sizeof *spans);
    for (put_literal(&out, &c); accept(&c, '%'); put_literal(&out, &c)) {
        if (accept(&c, '%'))
            gmm_put_char(&out, '%');
        else
            put_field(&out, &c, spans);
    }
    return out.length;
}
