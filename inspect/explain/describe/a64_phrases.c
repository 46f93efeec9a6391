/* The phrases that the rows of the A64 tables are filled in with. expand_phrase() lists them. */
#include "inspect/explain/describe/a64.h"

#include <inttypes.h>
#include <string.h>

bool a64_is_float(const a64_form *f)
{
    const char *m = f->mnemonic;
    /* bfi, bfm, bfc and bfxil are about bit fields. */
    return m[0] == 'f' || (g_str_has_prefix(m, "bf") && strlen(m) > 3 && m[2] != 'x');
}

/* How many lanes one register of the operand has; 0 if that depends on an unknown vector length. */
static unsigned a64_lanes(const a64_form *f, const a64_operand *o)
{
    const a64_register *r = o->members;
    if (r->kind == A64_NEON && o->subscript.present)
        return 1;
    return r->lanes ? r->lanes : f->vector_bytes / MAX(r->lane_bytes, 1U);
}

static const char *sign_of(const char *mnemonic)
{
    if (strlen(mnemonic) > 2 && strchr("dvm", mnemonic[2])) {
        if (g_str_has_prefix(mnemonic, "su"))
            return "signed by unsigned ";
        if (g_str_has_prefix(mnemonic, "us"))
            return "unsigned by signed ";
    }
    return mnemonic[0] == 's' ? "signed " : mnemonic[0] == 'u' ? "unsigned " : "";
}

/* "signed 8-bit integer" */
static char *element_name(const a64_form *f, unsigned bytes, char style)
{
    bool is_float = style == 'f' || (a64_is_float(f) && style != 'i');
    if (style == 'l')
        return bytes == 1 ? g_strdup("byte") : g_strdup_printf("%u-bit value", 8 * bytes);
    if (is_float && bytes == 2 && f->mnemonic[0] == 'b')
        return g_strdup("bfloat16 value");
    return g_strdup_printf("%s%u-bit %s", style == 's' ? sign_of(f->mnemonic) : "", 8 * bytes,
                           is_float ? "float" : "integer");
}

void a64_phrase_elements(GString *out, const a64_form *f, const a64_operand *o, unsigned bytes, char style)
{
    g_autofree char *name = element_name(f, MAX(bytes, 1U), style);
    unsigned lanes = a64_lanes(f, o);
    if (o->count > 1 && lanes == 1)
        g_string_append_printf(out, "%u %ss", o->count, name);
    else if (o->count > 1 && lanes)
        g_string_append_printf(out, "%u vectors of %u %ss", o->count, lanes, name);
    else if (o->count > 1)
        g_string_append_printf(out, "%u vectors of %ss", o->count, name);
    else if (lanes == 1)
        g_string_append_printf(out, "%s %s", strchr("8u", name[0]) ? "an" : "a", name);
    else if (lanes)
        g_string_append_printf(out, "%u %ss", lanes, name);
    else
        g_string_append_printf(out, "a vector of %ss", name);
}

/* A lower-case style gives the count too. */
static void elements(GString *out, const a64_form *f, const a64_operand *o, char style)
{
    unsigned bytes = o->members[0].lane_bytes;
    if (g_ascii_islower(style)) {
        a64_phrase_elements(out, f, o, bytes, style);
        return;
    }
    g_autofree char *name = element_name(f, MAX(bytes, 1U), g_ascii_tolower(style));
    g_string_append_printf(out, "%ss", name);
}

static void both_sources(GString *out, const a64_form *f, const a64_operand *o, char style)
{
    bool two_scalars = a64_lanes(f, o) == 1 && f->operands[f->count - 1]->kind == A64_REGISTERS &&
                       !f->operands[f->count - 1]->subscript.present;
    if (two_scalars)
        g_string_append(out, "two ");
    elements(out, f, o, (char)(two_scalars ? g_ascii_toupper(style) : style));
}

static void bare_name(GString *out, const a64_register *r)
{
    g_string_append_len(out, r->name, r->name ? (gssize)strcspn(r->name, ".") : 0);
}

static void name(GString *out, const a64_form *f, const a64_operand *o)
{
    if (o->kind == A64_WORD) {
        g_string_append(out, o->word);
    } else if (o->kind == A64_REGISTERS && o->members[0].kind == A64_ZERO) {
        g_string_append_c(out, '0');
    } else if (o->kind == A64_REGISTERS) {
        for (unsigned i = 0; i < o->count; i++) {
            g_string_append(out, i == 0 ? "" : i + 1 < o->count ? ", " : " and ");
            if (o->members[i].kind == A64_TILE)
                g_string_append(out, o->members[i].name);
            else
                bare_name(out, &o->members[i]);
        }
    } else if (a64_is_float(f) && o == f->operands[f->count - 1]) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.8g", f->real));
    } else {
        int64_t value = (int64_t)((uint64_t)o->value << f->shift);
        g_string_append_printf(out, value > -65536 && value <= 65536 ? "%" PRId64 : "0x%" PRIx64, value);
    }
}

/* "lane 3 of v5". To an SVE multiplication, the index counts within each 128 bits. */
static void indexed(GString *out, const a64_form *f, const a64_operand *o, bool in_segments)
{
    bool is_group = strstr(f->mnemonic, "dot") != NULL;
    g_string_append_printf(out, "%s %u of %s", is_group ? "group" : "lane", o->subscript.first,
                           in_segments && o->members[0].kind == A64_Z ? "each 128 bits of " : "");
    name(out, f, o);
}

static void chosen_lane(GString *out, const a64_operand *o)
{
    const char *selector = o->subscript.selector.name;
    g_string_append_printf(out, "lane %s+%u of %s", selector ? selector : "0", o->subscript.first,
                           o->members[0].name);
}

static void special_source(GString *out, const a64_form *f, const a64_operand *o, const char *preposition)
{
    if (o->kind == A64_IMMEDIATE)
        name(g_string_append(out, preposition), f, o);
    else if (o->kind == A64_REGISTERS && o->subscript.present)
        indexed(g_string_append(out, preposition), f, o, true);
}

static void modifier(GString *out, const char *word)
{
    unsigned amount = (unsigned)g_ascii_strtoull(word + strcspn(word, G_CSET_DIGITS), NULL, 0);
    if (word[1] == 'x') {
        if (word[3] != 'x')
            g_string_append_printf(out, "%s-extended from %u bits%s", word[0] == 's' ? "sign" : "zero",
                                   word[3] == 'w' ? 32 : 8 * a64_letter_bytes(word[3]),
                                   amount ? " and " : "");
        if (amount || word[3] == 'x')
            g_string_append_printf(out, "shifted left by %u", amount);
        return;
    }
    const char *how = word[0] == 'r'   ? "rotated right"
                      : word[0] == 'a' ? "shifted right with its sign"
                      : word[2] == 'r' ? "shifted right"
                                       : "shifted left";
    g_string_append_printf(out, "%s by %u", how, amount);
}

static void modified_name(GString *out, const a64_form *f, const a64_operand *o)
{
    name(out, f, o);
    if (!f->modifier)
        return;
    modifier(g_string_append(out, " ("), f->modifier);
    g_string_append_c(out, ')');
}

static const char *condition_in(const char *mnemonic)
{
    const char *dot = strchr(mnemonic, '.');
    return dot ? dot + 1 : mnemonic + strlen(mnemonic) - 2;
}

/* Which lanes ptrue sets or cntw counts, from the pattern that may follow the first operand. */
static void pattern(GString *out, const a64_form *f, unsigned bits)
{
    const a64_operand *o = f->operands[1];
    const char *word = o->kind == A64_WORD ? o->word : "all";
    if (o->kind == A64_IMMEDIATE)
        g_string_append_printf(out, "the %u-bit lanes of pattern %" PRId64, bits, o->value);
    else if (g_str_has_prefix(word, "vl"))
        g_string_append_printf(out, "the first %s %u-bit lanes (none if there are fewer)", word + 2, bits);
    else if (g_str_has_prefix(word, "mul"))
        g_string_append_printf(out, "the most %u-bit lanes that are a multiple of %s", bits, word + 3);
    else if (strcmp(word, "pow2") == 0)
        g_string_append_printf(out, "the most %u-bit lanes that are a power of 2", bits);
    else if (f->vector_bytes && f->operands[0]->members[0].kind == A64_PREDICATE)
        g_string_append_printf(out, "all %u %u-bit lanes", 8 * f->vector_bytes / bits, bits);
    else
        g_string_append_printf(out, "all %u-bit lanes", bits);
}

/* Of cntw, incb and the like. */
static void lane_count(GString *out, const a64_form *f)
{
    char size = f->mnemonic[strlen(f->mnemonic) - 1];
    unsigned bytes = size == 'w' ? 4 : MAX(a64_letter_bytes(size), 1U), times = 1;
    const a64_operand *which = f->operands[1], *factor = f->operands[2];
    if (factor->kind == A64_WORD)
        times = (unsigned)g_ascii_strtoull(factor->word + strspn(factor->word, "mul #"), NULL, 0);
    if (times != 1)
        g_string_append_printf(out, "%u times ", times);
    if (f->count > 1 && (which->kind != A64_WORD || strcmp(which->word, "all") != 0)) {
        pattern(g_string_append(out, "the count of "), f, 8 * bytes);
        return;
    }
    g_string_append_printf(out, bytes == 1 ? "the number of bytes" : "the number of %u-bit lanes", 8 * bytes);
    g_string_append(out, " in a vector");
    if (f->vector_bytes)
        g_string_append_printf(out, " (%u)", times * f->vector_bytes / bytes);
}

/* Of addvl, rdsvl and the like. */
static void lengths(GString *out, const a64_form *f, int64_t count)
{
    bool of_predicate = g_str_has_suffix(f->mnemonic, "pl");
    g_string_append_printf(out, "%" PRId64 " %s%s length%s", count,
                           strchr(f->mnemonic, 's') ? "streaming " : "",
                           of_predicate ? "predicate" : "vector", count == 1 || count == -1 ? "" : "s");
    if (f->vector_bytes)
        g_string_append_printf(out, " (%" PRId64 " bytes)",
                               (int64_t)((uint64_t)count * (f->vector_bytes / (of_predicate ? 8 : 1))));
    else
        g_string_append(out, " in bytes");
}

static void part_of_za(GString *out, const a64_form *f, const a64_operand *o)
{
    const a64_register *r = o->members;
    const a64_subscript *s = &o->subscript;
    unsigned side = a64_lanes(f, o), vectors = s->span * MAX(s->groups, 1U);
    if (r->kind == A64_TILE) {
        g_string_append_printf(out, side ? "the %ux%u tile " : "the tile ", side, side);
        g_string_append(out, r->name);
        return;
    }
    const char *selector = s->selector.name ? s->selector.name : "0";
    if (r->kind == A64_ARRAY) {
        g_string_append_printf(out, "%u vector%s of ZA chosen by %s+%u", vectors, vectors == 1 ? "" : "s",
                               selector, s->first);
        return;
    }
    g_string_append_printf(out, "%s%s %s+%u", r->kind == A64_ROW ? "row" : "column", s->span > 1 ? "s" : "",
                           selector, s->first);
    if (s->span > 1)
        g_string_append_printf(out, "..%u", s->first + s->span - 1);
    g_string_append_printf(out, " of za%u%s", r->number, strchr(r->name, '.') ? strchr(r->name, '.') : "");
}

static void layout_of_za(GString *out, const a64_operand *o)
{
    const a64_register *r = o->members;
    if (r->kind != A64_ARRAY)
        g_string_append_printf(out,
                               "Row r of this tile is vector %u*r + %u of the ZA array, so tiles of other "
                               "element sizes overlap it.",
                               r->lane_bytes, r->number);
    else if (o->subscript.groups > 1)
        g_string_append_printf(
            out,
            "vgx%u cuts the ZA array into %u equal parts and takes the same place in each, "
            "so the vectors are not neighbours.",
            o->subscript.groups, o->subscript.groups);
    else
        g_string_append(out, "This sees ZA as one array of vectors, in which the tiles' rows take turns.");
    if (r->kind == A64_COLUMN)
        g_string_append(out, " A column takes one element from each row: writing rows and reading columns "
                             "transposes.");
    if (r->kind != A64_TILE)
        g_string_append(out, " The index wraps round, so it is never out of range.");
}

static void expand_phrase(GString *out, const a64_form *f, char letter, const a64_operand *o)
{
    unsigned bytes = MAX(o->members[0].lane_bytes, 1U), result_bytes = f->operands[0]->members[0].lane_bytes;
    switch (letter) {
    case 'n': name(out, f, o); break;          /* x0, v3, 16, 0.5 */
    case 'N': modified_name(out, f, o); break; /* x0 (shifted left by 2) */
    case 'b': g_string_append_printf(out, "%u", 8 * bytes); break;
    case 'g': g_string_append_printf(out, "%u", result_bytes / bytes); break; /* sources to a result */
    case 'h': g_string_append_printf(out, "%u", f->shift); break;
    case 'j': g_string_append_printf(out, "%" PRId64, o->kind ? o->value : o->subscript.first); break;
    case 't': both_sources(out, f, o, 'a'); break;        /* two 64-bit integers, 4 32-bit floats */
    case 'u': both_sources(out, f, o, 's'); break;        /* the same, with the sign */
    case 'x': indexed(out, f, o, false); break;           /* lane 3 of v5 */
    case 'w': special_source(out, f, o, " with "); break; /* nothing for a whole register */
    case 'e': special_source(out, f, o, " by "); break;
    case 'o': modifier(out, f->modifier); break;
    case 'c': g_string_append(out, a64_condition(o->kind == A64_WORD ? o->word : "", f->flags)); break;
    case 'C': g_string_append(out, a64_condition(condition_in(f->mnemonic), f->flags)); break;
    case 'k': pattern(out, f, 8 * bytes); break;
    case 'K': lane_count(out, f); break;
    case 'v': lengths(out, f, o->value); break;
    case 'p': g_string_append(out, f->gate ? f->gate->members[0].name : "the predicate"); break;
    case 'q': g_string_append(out, f->column_gate ? f->column_gate->members[0].name : "the other"); break;
    case 'V': g_string_append(out, o->word + strspn(o->word, "vlx")); break;
    case 'y': chosen_lane(out, o); break;
    case 'z': part_of_za(out, f, o); break;
    case 'Z': layout_of_za(out, o); break;
    case 'd': a64_phrase_data(out, f); break;
    case 'm': a64_phrase_address(out, f); break;
    /* a: floats or integers, as the mnemonic says. s: with their sign. f: floats. i: integers. l: either. */
    default: elements(out, f, o, letter);
    }
}

void a64_expand(GString *out, const char *template, const a64_form *f, unsigned choice)
{
    unsigned alternative = choice;
    for (const char *at = template; *at; at++) {
        if (*at == '{' || *at == '|' || *at == '}') {
            alternative = *at == '{' ? 0 : *at == '|' ? alternative + 1 : choice;
        } else if (alternative == choice && *at == '%') {
            char letter = *++at;
            unsigned position = g_ascii_isdigit(at[1]) ? (unsigned)(*++at - '0') : MAX(f->count, 1U) - 1;
            expand_phrase(out, f, letter, f->operands[position]);
        } else if (alternative == choice) {
            g_string_append_c(out, *at);
        }
    }
}
