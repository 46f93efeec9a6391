/* Turns the bytes of an operand into numbers, and those of a mask into lanes. */
#include "inspect/report/trace/lanes.h"

#include "inspect/base/digits.h"
#include "inspect/decode/a64/predicate.h"

#include <math.h>
#include <string.h>

#define MEMBER_SIZE(member) sizeof(((registers *)NULL)->member)

bool operand_is_labelled(const labelled_operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (lane_meaning(o, lane))
            return true;
    }
    return false;
}

unsigned register_number(const operand *o)
{
    if (o->bank == BANK_VECTOR)
        return (unsigned)((o->start - REGISTER_LOCATION(vector)) / MEMBER_SIZE(vector[0]));
    if (o->bank == BANK_MASK)
        return (unsigned)((o->start - REGISTER_LOCATION(mask)) / MEMBER_SIZE(mask[0]));
    return (unsigned)((o->start - REGISTER_LOCATION(general)) / MEMBER_SIZE(general[0]));
}

unsigned suffix_bytes(const char *name)
{
    static const char sizes[] = "bhsdq";
    const char *dot = strchr(name, '.'), *size = dot && dot[1] ? strchr(sizes, dot[1]) : NULL;
    return size ? 1U << (size - sizes) : 0;
}

bool operand_touches_tile(const operand *o, unsigned tile, unsigned bytes)
{
    /* After that many lanes, even a vertical slice has met every tile that it will. */
    for (unsigned lane = 0; o->bank == BANK_ZA && lane < MIN(o->lanes, bytes); lane++) {
        if ((operand_location(o, lane) - REGISTER_LOCATION(za)) / MEMBER_SIZE(za[0]) % bytes == tile)
            return true;
    }
    return false;
}

static const labelled_operand *first_in_bank(const labelled_step *step, bank which)
{
    for (size_t i = 0; i < step->count; i++) {
        if (step->operands[i].operand->bank == which)
            return &step->operands[i];
    }
    return NULL;
}

number_type lane_type(const scene *where, const labelled_step *step, const labelled_operand *o)
{
    bool is_float = o->holds_elements || o->holds_converted;
    if (!where->known) {
        /* With no matrices to go by, a general register is an integer, and what `fmla` writes is not. */
        const char *mnemonic = step->event->instruction->mnemonic;
        const bool in_vector = o->operand->bank != BANK_GENERAL &&
                               (first_in_bank(step, BANK_VECTOR) || first_in_bank(step, BANK_ZA));
        is_float =
            in_vector && (is_float || (g_ascii_tolower(*mnemonic) == 'f' && !strstr(mnemonic, "cvtz")));
    }
    is_float &= where->type != ELEMENT_I32 && (o->lane_bytes == 4 || o->lane_bytes == 8);
    return (number_type){o->lane_bytes, is_float, !where->known};
}

int64_t number_integer(const uint8_t *bytes, unsigned size)
{
    int64_t number = 0;
    memcpy(&number, bytes, size);
    return size == 4 ? (int32_t)number : number;
}

double number_float(const uint8_t *bytes, unsigned size)
{
    float narrow;
    double wide;
    if (size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, bytes, sizeof wide);
    return wide;
}

static void print_integer(GString *to, int64_t number)
{
    if (number < 0)
        g_string_append_c(to, '-');
    digits_append(to, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* What "%.*g" gives, many times faster. False if it has an exponent, or the rounding is too close to call. */
static bool print_plainly(GString *to, double number, unsigned digits)
{
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    enum { MOST_DIGITS = 9, MOST_LEADING_ZEROS = 3 };
    const double size = fabs(number);
    if (digits > MOST_DIGITS || !(size < tens[digits]))
        return false;
    unsigned decimals = size < 10 ? digits - 1 : 0;
    while (decimals < digits + MOST_LEADING_ZEROS && size * tens[decimals] < tens[digits - 1])
        decimals++;
    const double scaled = size * tens[decimals];
    uint32_t rounded = (uint32_t)scaled;
    const double rest = scaled - rounded;
    rounded += rest > 0.5;
    if (scaled < tens[digits - 1] || rounded >= tens[digits] || fabs(rest - 0.5) < 1e-6)
        return false;

    for (; decimals && rounded % 10 == 0; decimals--)
        rounded /= 10;
    char text[16], *const end = text + sizeof text, *start = end;
    for (unsigned place = 0; rounded || place <= decimals; place++, rounded /= 10) {
        if (place && place == decimals)
            *--start = '.';
        *--start = (char)('0' + rounded % 10);
    }
    if (number < 0)
        *--start = '-';
    digits_append_text(to, start, (size_t)(end - start));
    return true;
}

static void print_float(GString *to, double number, unsigned digits, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(number) < 1e9 && number == (double)(int64_t)number)
        print_integer(to, (int64_t)number);
    else if (!print_plainly(to, number, digits))
        g_string_append(to, g_ascii_formatd(text, sizeof text, format, number));
}

static void print_wide(GString *to, const uint8_t *bytes, unsigned size)
{
    g_string_append(to, "0x");
    while (size)
        g_string_append_printf(to, "%02x", bytes[--size]);
}

void number_print(GString *to, number_type type, const uint8_t *bytes)
{
    if (type.is_float && number_integer(bytes, type.bytes) == -1) {
        g_string_append(to, "ones"); /* a comparison's true, which would read as -nan */
    } else if (type.is_float) {
        print_float(to, number_float(bytes, type.bytes), 6, "%.6g");
    } else if (type.bytes > sizeof(int64_t)) {
        print_wide(to, bytes, type.bytes);
    } else {
        const int64_t number = number_integer(bytes, type.bytes);
        const int64_t largest_count = type.may_point ? 0xffff : 0xffffff;
        if (type.bytes == sizeof number && (number > largest_count || number < -largest_count))
            digits_append_hex(to, (uint64_t)number);
        else
            print_integer(to, number);
    }
}

void number_print_json(GString *to, number_type type, const uint8_t *bytes)
{
    if (type.is_float) {
        const double number = number_float(bytes, type.bytes);
        if (isfinite(number) && type.bytes == sizeof(float))
            print_float(to, number, 9, "%.9g");
        else if (isfinite(number))
            print_float(to, number, 17, "%.17g");
        else
            g_string_append(to, isnan(number) ? "\"nan\"" : number < 0 ? "\"-inf\"" : "\"inf\"");
    } else if (type.bytes > sizeof(int64_t)) {
        print_wide(g_string_append_c(to, '"'), bytes, type.bytes);
        g_string_append_c(to, '"');
    } else {
        print_integer(to, number_integer(bytes, type.bytes));
    }
}

/* A k register has no width of its own: kmovw says 16, and a comparison or gather has its vector's lanes. */
static unsigned x86_mask_width(const labelled_step *step, uint64_t bits)
{
    static const char sizes[] = "bwdq";
    const labelled_operand *vector = first_in_bank(step, BANK_VECTOR);
    const char *mnemonic = step->event->instruction->mnemonic;
    const char *size = *mnemonic == 'k' ? strchr(sizes, mnemonic[strlen(mnemonic) - 1]) : NULL;
    unsigned width = size ? 8U << (size - sizes) : vector ? CLAMP(vector->operand->lanes, 1, 64) : 64;
    while (width < 64 && bits >> width)
        width = MIN(2 * width, 64);
    return width;
}

static void append_lanes(lane_set *set, const uint64_t *bits, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        set->on[set->count++] = bits[i / 64] >> i % 64 & 1;
}

/* A governing predicate is written "p0/m", and takes its lanes from the widest of what it governs. */
static unsigned governed_bytes(const labelled_step *step)
{
    unsigned vector = 0, other = 1;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        unsigned *widest = o->operand->bank == BANK_VECTOR ? &vector : &other;
        if (o->operand->bank != BANK_MEMORY)
            *widest = MAX(*widest, suffix_bytes(o->operand->name));
    }
    return vector ? vector : other;
}

static unsigned counted_vectors(const labelled_step *step)
{
    unsigned vectors = 0;
    for (size_t i = 0; i < step->count; i++)
        vectors += step->operands[i].operand->bank == BANK_VECTOR;
    return vectors == 2 || strstr(step->event->instruction->text, "vlx2") ? 2 : 4;
}

static void read_mask(const labelled_step *step, const labelled_operand *o, const registers *state,
                      lane_set *out)
{
    const unsigned number = register_number(o->operand);
    uint64_t bits[MAX_LANES / 64];
    out->count = 0;
    if (state->isa == ISA_X86) {
        memcpy(bits, state->mask[number], sizeof bits[0]);
        append_lanes(out, bits, x86_mask_width(step, bits[0]));
        return;
    }
    const unsigned own_bytes = suffix_bytes(o->operand->name);
    const unsigned bytes =
        !own_bytes && o->operand->use & USE_GOVERNING ? governed_bytes(step) : MAX(own_bytes, 1U);
    const unsigned lanes = state->vector_bytes >> g_bit_nth_lsf(bytes, -1);
    if (!g_str_has_prefix(o->operand->name, "pn")) {
        a64_predicate_lanes(state, number, bytes, bits);
        append_lanes(out, bits, lanes);
        return;
    }
    const unsigned vectors = counted_vectors(step);
    for (unsigned vector = 0; vector < vectors; vector++) {
        a64_counter_lanes(state, number, bytes, vector, bits);
        append_lanes(out, bits, lanes);
    }
}

bool mask_lanes(const labelled_step *step, const labelled_operand *o, lane_set *out)
{
    if (o->operand->bank != BANK_MASK || !step->event->state || !o->values->after[0] ||
        operand_is_labelled(o))
        return false;
    read_mask(step, o, step->event->state, out);
    return true;
}

bool mask_lanes_before(const labelled_step *step, const labelled_operand *o, lane_set *out)
{
    if (o->operand->bank != BANK_MASK || !step->event->state || !o->values->before[0])
        return false;
    g_autofree registers *earlier = g_memdup2(step->event->state, sizeof *earlier);
    memcpy(earlier->mask[register_number(o->operand)], o->values->before[0],
           MIN((size_t)o->operand->lanes * o->operand->lane_bytes, sizeof earlier->mask[0]));
    read_mask(step, o, earlier, out);
    return true;
}
