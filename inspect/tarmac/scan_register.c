/* Reads a register record: finds the name's place in the register file, and holds the value to its width. */
#include "inspect/tarmac/scan.h"

enum { LONGEST_NAME = 24, NEON_BYTES = 16, FFR = 16, LINK = 30 };

typedef enum {
    WIDTH_EXACT,
    WIDTH_AT_MOST, /* the rest is zero */
    WIDTH_WORD,    /* the low half of a general register, whose rest is zero */
    WIDTH_VECTOR,
    WIDTH_PREDICATE
} width_rule;

typedef struct {
    record_kind kind;
    tarmac_target target;
    width_rule rule;
    unsigned bytes;
} named;

static named name_of(register_family family, size_t offset, width_rule rule, unsigned bytes)
{
    return (named){RECORD_REGISTER, {family, offset, .stack = ANY_STACK}, rule, bytes};
}

static size_t general_at(size_t number) { return offsetof(registers, general) + number * sizeof(uint64_t); }
static size_t vector_at(size_t number) { return offsetof(registers, vector) + number * MAX_VECTOR_BYTES; }
static size_t mask_at(size_t number) { return offsetof(registers, mask) + number * (MAX_VECTOR_BYTES / 8); }

static bool take_number(const char **at, unsigned *number)
{
    const char *start = *at;
    for (*number = 0; is_decimal(**at) && *at - start < 3; ++*at)
        *number = *number * 10 + (unsigned)(**at - '0');
    return *at > start;
}

static bool take(const char **at, char c)
{
    bool is_there = **at == c;
    *at += is_there;
    return is_there;
}

/* Fast Models: ZA0H_S_15 is row 15 of the tile za0.s. */
static named za_slice(const char *at)
{
    static const char sizes[] = "bhsdq";
    unsigned tile, slice;
    if (!take_number(&at, &tile))
        return (named){.kind = RECORD_UNKNOWN};
    bool is_column = take(&at, 'v');
    const char *size = (is_column || take(&at, 'h')) && take(&at, '_') && *at ? strchr(sizes, *at++) : NULL;
    if (!size || !take(&at, '_') || !take_number(&at, &slice) || *at)
        return (named){.kind = RECORD_UNKNOWN};
    size_t bytes = 1U << (size - sizes), row = slice * bytes + tile;
    if (tile >= bytes || row >= MAX_VECTOR_BYTES)
        return (named){.kind = RECORD_BAD};
    size_t offset = is_column ? (size_t)tile * MAX_VECTOR_BYTES + slice * bytes : row * MAX_VECTOR_BYTES;
    named n = name_of(FAMILY_ZA, offsetof(registers, za) + offset, WIDTH_VECTOR, (unsigned)row + 1);
    n.target.cell_bytes = is_column ? (unsigned)bytes : 0;
    return n;
}

/* Cycle Models: V0<127:64>. The Neoverse N1 testbench gives a zero there with half its digits. */
static named vector_part(unsigned number, const char *at)
{
    unsigned high, low;
    if (number >= 32 || !take_number(&at, &high) || !take(&at, ':') || !take_number(&at, &low) ||
        !take(&at, '>') || *at || low % 8 || high % 8 != 7 || high < low)
        return (named){.kind = RECORD_BAD};
    return name_of(FAMILY_VECTOR, vector_at(number) + low / 8, WIDTH_AT_MOST, (high + 1 - low) / 8);
}

static named numbered(char letter, unsigned number)
{
    named n;
    switch (letter) {
    case 'e': /* the producer whose unit is `cs` */
    case 'x':
    case 'w':
        if (number == 31 || number == 32) /* gem5 records what is written to xzr */
            return (named){.kind = RECORD_ASIDE};
        n = name_of(FAMILY_GENERAL, general_at(number), letter == 'w' ? WIDTH_WORD : WIDTH_EXACT, 8);
        break;
    case 'v':
    case 'q': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_EXACT, NEON_BYTES); break;
    case 'd': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_EXACT, 8); break;
    case 's': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_EXACT, 4); break;
    case 'h': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_EXACT, 2); break;
    case 'b': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_EXACT, 1); break;
    case 'z': n = name_of(FAMILY_VECTOR, vector_at(number), WIDTH_VECTOR, 0); break;
    case 'p': n = name_of(FAMILY_MASK, mask_at(number), WIDTH_PREDICATE, 0); break;
    default: return (named){.kind = RECORD_ASIDE};
    }
    /* gem5 numbers FFR as P16. */
    return number < (letter == 'p' ? FFR + 1 : 32) ? n : (named){.kind = RECORD_BAD};
}

/* The name is in lower case. Any other is a system register's, or AArch32's. */
static named look_up(const char *name)
{
    const char *at = name + 1 + (name[0] == 'p' && name[1] == 'n');
    unsigned number;
    if (take_number(&at, &number))
        return !*at             ? numbered(name[0], number)
               : take(&at, '<') ? vector_part(strchr("vqz", name[0]) ? number : 32, at)
                                : (named){.kind = RECORD_ASIDE};
    /* Fast Models' cpsr has more than 32 bits at times. */
    if (g_str_equal(name, "cpsr") || g_str_equal(name, "nzcv"))
        return name_of(FAMILY_FLAGS, offsetof(registers, flags), WIDTH_AT_MOST, 8);
    if (strncmp(name, "sp_el", 5) == 0 && name[5] >= '0' && name[5] < '0' + STACK_COUNT && !name[6]) {
        named n = name_of(FAMILY_STACK, general_at(A64_SP), WIDTH_EXACT, 8);
        n.target.stack = name[5] - '0';
        return n;
    }
    if (g_str_equal(name, "sp") || g_str_equal(name, "xsp") || g_str_equal(name, "wsp"))
        return name_of(FAMILY_STACK, general_at(A64_SP), WIDTH_AT_MOST, 8);
    if (g_str_equal(name, "lr"))
        return name_of(FAMILY_GENERAL, general_at(LINK), WIDTH_AT_MOST, 8);
    if (name[0] == 'z' && name[1] == 'a')
        return za_slice(name + 2);
    if (g_str_equal(name, "ffr"))
        return name_of(FAMILY_MASK, mask_at(FFR), WIDTH_PREDICATE, 0);
    if (g_str_equal(name, "zt0"))
        return name_of(FAMILY_ZT0, offsetof(registers, zt0), WIDTH_EXACT, 64);
    if (g_str_equal(name, "svcr"))
        return name_of(FAMILY_MODE, 0, WIDTH_AT_MOST, 8);
    return (named){.kind = RECORD_ASIDE};
}

static void extend(tarmac_value *v, unsigned bytes, byte_state state)
{
    memset(v->bytes + v->count, 0, bytes - v->count);
    memset(v->states + v->count, (int)state, bytes - v->count);
    v->count = bytes;
}

static const char *fit_scalable(const named *n, unsigned digits, tarmac_record *r)
{
    unsigned bytes = digits * (n->rule == WIDTH_PREDICATE ? 8 : 1) / 2;
    if (bytes % NEON_BYTES || bytes > MAX_VECTOR_BYTES || digits % 2 ||
        (n->target.family == FAMILY_ZA && bytes & (bytes - 1)))
        return "no vector length gives a value of this width";
    r->target.vector_bytes = bytes;
    return n->bytes > bytes ? "ZA has no such slice at this vector length" : NULL;
}

static const char *fit(const named *n, unsigned digits, tarmac_record *r)
{
    if (n->rule == WIDTH_VECTOR || n->rule == WIDTH_PREDICATE)
        return fit_scalable(n, digits, r);
    unsigned wanted = n->rule == WIDTH_WORD ? n->bytes : 2 * n->bytes;
    /* A hardware Tarmac module writes `R X1 --------`. */
    bool is_untouched = r->value.has_gaps && r->value.states[r->value.count - 1] == BYTE_UNTOUCHED;
    if (digits > wanted)
        return "the value has too many digits for this register";
    if (digits < wanted && n->rule != WIDTH_AT_MOST && !is_untouched)
        return "the value has too few digits for this register";
    r->was_extended = digits < wanted && (n->target.family != FAMILY_FLAGS || digits < 8);
    extend(&r->value, n->bytes, is_untouched ? BYTE_UNTOUCHED : BYTE_GIVEN);
    return NULL;
}

record_kind scan_register(scanner *s)
{
    tarmac_word w = scan_word(s);
    if (!w.length)
        return scan_fault(s, w.text, "the register's name is missing");
    char name[LONGEST_NAME] = "";
    for (size_t i = 0; i < w.length && w.length < sizeof name; i++)
        name[i] = (char)(w.text[i] >= 'A' && w.text[i] <= 'Z' ? w.text[i] - 'A' + 'a' : w.text[i]);
    const named n = look_up(name);
    if (n.kind != RECORD_REGISTER) {
        scan_fault(s, w.text,
                   n.kind == RECORD_BAD ? "there is no such register" : "ZA is only read as in ZA0H_S_15");
        return n.kind;
    }

    skip_blanks(s);
    if (s->at < s->end && *s->at == '(') /* Cycle Models: R R1 (USR) 00000800 */
        scan_word(s);
    skip_blanks(s);
    const char *value = s->at;
    /* The producer whose unit is `cs` follows cpsr with its flags, as in `__C_`. */
    unsigned digits = scan_value(s, n.target.family == FAMILY_FLAGS ? 1
                                    : n.rule >= WIDTH_VECTOR        ? MAX_DIGITS
                                    : n.rule == WIDTH_WORD          ? n.bytes
                                                                    : 2 * n.bytes);
    if (!digits)
        return RECORD_BAD;
    s->record->target = n.target;
    const char *fault = fit(&n, digits, s->record);
    return fault ? scan_fault(s, value, fault) : RECORD_REGISTER;
}
