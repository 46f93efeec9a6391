/* Parses an A64 instruction's text. Each take_ function advances the cursor only past what it accepts. */
#include "inspect/decode/a64/syntax.h"

#include "inspect/event/registers.h"

#include <string.h>

typedef const char *cursor;

enum { MAX_NAME = 16 };

static bool take(cursor *at, const char *token)
{
    *at += strspn(*at, " ");
    if (!g_str_has_prefix(*at, token))
        return false;
    *at += strlen(token);
    return true;
}

static bool take_number(cursor *at, int64_t *value)
{
    cursor from = *at;
    take(&from, "#");
    bool negative = take(&from, "-");
    if (!negative)
        take(&from, "+");
    unsigned base = take(&from, "0x") ? 16 : 10;
    if (base == 16 ? !g_ascii_isxdigit(*from) : !g_ascii_isdigit(*from))
        return false;
    char *end;
    uint64_t magnitude = g_ascii_strtoull(from, &end, base);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    *at = end;
    return true;
}

static bool take_below(cursor *at, unsigned limit, unsigned *out)
{
    cursor from = *at;
    int64_t value;
    if (!take_number(&from, &value) || value < 0 || value >= limit)
        return false;
    *out = (unsigned)value;
    *at = from;
    return true;
}

unsigned a64_letter_bytes(char letter)
{
    static const char letters[] = "bhsdq";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? 1U << (found - letters) : 0;
}

/* In the order of trial: a prefix comes before any shorter one that it starts with. */
static const struct register_family {
    const char *prefix;
    a64_register_kind kind;
    uint8_t count; /* 0: the name has no number */
    uint8_t number, bytes;
} families[] = {
    {"xzr", A64_ZERO, 0, 0, 8},         {"wzr", A64_ZERO, 0, 0, 4},     {"sp", A64_GENERAL, 0, A64_SP, 8},
    {"wsp", A64_GENERAL, 0, A64_SP, 4}, {"fp", A64_GENERAL, 0, 29, 8},  {"lr", A64_GENERAL, 0, 30, 8},
    {"x", A64_GENERAL, 31, 0, 8},       {"w", A64_GENERAL, 31, 0, 4},   {"zt0", A64_ZT0, 0, 0, 0},
    {"za", A64_TILE, 16, 0, 0},         {"za", A64_ARRAY, 0, 0, 0},     {"z", A64_Z, 32, 0, 0},
    {"pn", A64_COUNTER, 16, 0, 0},      {"p", A64_PREDICATE, 16, 0, 0}, {"v", A64_NEON, 32, 0, 0},
    {"b", A64_NEON, 32, 0, 1},          {"h", A64_NEON, 32, 0, 2},      {"s", A64_NEON, 32, 0, 4},
    {"d", A64_NEON, 32, 0, 8},          {"q", A64_NEON, 32, 0, 16},
};

static bool read_name(cursor at, const struct register_family *family, a64_register *r)
{
    unsigned number = family->number, lanes = family->bytes != 0;
    if (!take(&at, family->prefix) || (family->count && !take_below(&at, family->count, &number)))
        return false;
    *r = (a64_register){.kind = family->kind, .number = (uint8_t)number, .lane_bytes = family->bytes};
    if (r->kind == A64_TILE)
        r->kind = take(&at, "h") ? A64_ROW : take(&at, "v") ? A64_COLUMN : A64_TILE;
    if (!family->bytes && take(&at, ".")) {
        if (r->kind == A64_NEON)
            take_below(&at, 17, &lanes);
        r->lane_bytes = (uint8_t)a64_letter_bytes(*at);
        if (!r->lane_bytes || lanes * r->lane_bytes > 16)
            return false;
        at++;
    }
    r->lanes = (uint8_t)lanes;
    return !*at && (family->kind != A64_TILE || number < r->lane_bytes);
}

static bool take_register(cursor *at, a64_register *r)
{
    *at += strspn(*at, " ");
    size_t length = strspn(*at, G_CSET_a_2_z G_CSET_DIGITS "._");
    if (length >= MAX_NAME)
        return false;
    char name[MAX_NAME] = "";
    memcpy(name, *at, length);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        a64_register found;
        if (read_name(name, &families[i], &found)) {
            *r = found;
            r->name = g_intern_string(name);
            *at += length;
            return true;
        }
    }
    return false;
}

/* Fills in z31.s and z0.s of { z30.s - z1.s }. */
static bool take_range_end(cursor *at, a64_operand *o)
{
    a64_register last, next = o->members[o->count - 1];
    const char *suffix = strchr(next.name, '.');
    if (!take_register(at, &last) || last.kind != next.kind || !suffix)
        return false;
    while (next.number != last.number && o->count < A64_MAX_MEMBERS) {
        next.number = (next.number + 1) % (next.kind == A64_PREDICATE ? 16 : 32);
        g_autofree char *name = g_strdup_printf("%c%u%s", last.name[0], next.number, suffix);
        next.name = g_intern_string(name);
        o->members[o->count++] = next;
    }
    return next.name == last.name;
}

static bool take_subscript(cursor *at, a64_subscript *s)
{
    if (!take(at, "["))
        return true;
    *s = (a64_subscript){.present = true, .span = 1};
    if (take_register(at, &s->selector) && (s->selector.kind != A64_GENERAL || !take(at, ",")))
        return false;
    unsigned last;
    if (!take_below(at, 64, &s->first))
        return false;
    if (take(at, ":")) {
        if (!take_below(at, s->first + 4, &last) || last < s->first)
            return false;
        s->span = last - s->first + 1;
    }
    if (take(at, ",") && !(take(at, "vgx") && take_below(at, 5, &s->groups)))
        return false;
    return take(at, "]");
}

static bool take_list(cursor *at, a64_operand *o)
{
    if (take(at, "}"))
        return true;
    do {
        if (o->count == A64_MAX_MEMBERS || !take_register(at, &o->members[o->count]))
            return false;
        o->count++;
        if (take(at, "-") && !take_range_end(at, o))
            return false;
    } while (take(at, ","));
    return take_subscript(at, &o->subscript) && take(at, "}") && take_subscript(at, &o->subscript);
}

static bool take_modifier(cursor *at, a64_address *a)
{
    if (take(at, "mul")) {
        a->in_vectors = true;
        return take(at, "vl");
    }
    if (take(at, "uxtw"))
        a->extension = A64_UXTW;
    else if (take(at, "sxtw"))
        a->extension = A64_SXTW;
    else if (!take(at, "lsl") && !take(at, "sxtx"))
        return false;
    take_below(at, 5, &a->shift);
    return true;
}

static bool take_address(cursor *at, a64_address *a)
{
    if (!take_register(at, &a->base))
        return false;
    if (take(at, ",") && !take_register(at, &a->index) && !take_number(at, &a->offset)) {
        a->symbolic = true;
        *at += strcspn(*at, "]");
    }
    if ((take(at, ",") && !take_modifier(at, a)) || !take(at, "]"))
        return false;
    cursor ahead = *at;
    a->writes_back = take(at, "!") || take(&ahead, ",");
    return true;
}

static bool take_operand(cursor *at, a64_operand *o)
{
    if (take(at, "[")) {
        o->kind = A64_ADDRESS;
        return take_address(at, &o->address);
    }
    size_t length = strcspn(*at, ",<");
    if ((*at)[length] == '<') {
        *o = (a64_operand){.kind = A64_TARGET, .value = (int64_t)g_ascii_strtoull(*at, NULL, 16)};
        *at += strlen(*at);
        return true;
    }
    bool from_pc = take(at, "{pc}");
    if (take_number(at, &o->value) || from_pc) {
        o->kind = A64_IMMEDIATE;
        *at += strcspn(*at, ",");
        return true;
    }
    o->kind = A64_REGISTERS;
    if (take(at, "{"))
        return take_list(at, o);
    if (take_register(at, o->members)) {
        o->count = 1;
        if (take(at, "/") && (**at == 'm' || **at == 'z'))
            o->qualifier = *(*at)++;
        return take_subscript(at, &o->subscript);
    }
    g_autofree char *word = g_strchomp(g_strndup(*at, length));
    *o = (a64_operand){.kind = A64_WORD, .word = g_intern_string(word)};
    *at += length;
    return length > 0;
}

/* Source code may leave out vgx2 or vgx4, which the lists imply. */
static void imply_groups(a64_statement *s)
{
    unsigned longest = 1;
    for (unsigned i = 0; i < s->count; i++)
        if (a64_kind_at(s, i) == A64_Z)
            longest = MAX(longest, s->operands[i].count);
    for (unsigned i = 0; i < s->count; i++)
        if (a64_kind_at(s, i) == A64_ARRAY && !s->operands[i].subscript.groups)
            s->operands[i].subscript.groups = longest;
}

bool a64_parse(const char *text, a64_statement *out, GError **error)
{
    g_autofree char *line = g_ascii_strdown(text, (gssize)strcspn(text, ";\r\n"));
    char *comment = strstr(line, "//");
    if (comment)
        *comment = '\0';
    g_strstrip(g_strdelimit(line, "\t", ' '));

    g_autofree char *mnemonic = g_strndup(line, strcspn(line, " {"));
    memset(out, 0, sizeof *out);
    out->mnemonic = g_intern_string(mnemonic);
    cursor at = line + strlen(mnemonic);
    bool good = *mnemonic;
    for (bool more = *at; good && more; out->count++) {
        good = out->count < A64_MAX_OPERANDS && take_operand(&at, &out->operands[out->count]);
        more = take(&at, ",");
    }
    if (!good || *at) {
        out->count = 0;
        return fail(error, "cannot read '%s' as an A64 instruction, at column %td", line, at - line + 1);
    }
    /* Here za is a switch, not the array. */
    if (g_str_has_prefix(mnemonic, "smst") && a64_kind_at(out, 0) == A64_ARRAY)
        out->operands[0] = (a64_operand){.kind = A64_WORD, .word = out->operands[0].members[0].name};
    imply_groups(out);
    return true;
}

a64_register_kind a64_kind_at(const a64_statement *s, unsigned position)
{
    bool named = position < s->count && s->operands[position].kind == A64_REGISTERS;
    return named ? s->operands[position].members[0].kind : A64_NO_REGISTER;
}

const char *a64_word_at(const a64_statement *s, unsigned position)
{
    return position < s->count && s->operands[position].kind == A64_WORD ? s->operands[position].word : "";
}
