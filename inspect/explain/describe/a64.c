/* Describes an A64 instruction: reduces its text to a form, and finds the row of the tables that has it. */
#include "inspect/explain/describe/a64.h"

#include <string.h>

static bool is_modifier(const char *word)
{
    static const char *const prefixes[] = {"lsl ", "lsl#", "lsr ", "lsr#", "asr ", "asr#", "ror ", "ror#"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(word, prefixes[i]))
            return true;
    return (g_str_has_prefix(word, "sxt") || g_str_has_prefix(word, "uxt")) && word[3] &&
           strchr("bhwx", word[3]);
}

static bool governs(const a64_statement *s, unsigned position)
{
    a64_register_kind kind = a64_kind_at(s, position);
    if ((kind != A64_PREDICATE && kind != A64_COUNTER) || s->operands[position].members[0].lane_bytes)
        return false;
    if (position == 2)
        return a64_kind_at(s, 0) == A64_TILE;
    return position == 1 && strcmp(s->mnemonic, "pext") != 0 && strcmp(s->mnemonic, "psel") != 0;
}

/* The parser keeps only the whole part of a number. */
static double last_real(const char *text)
{
    g_autofree char *code = g_strndup(text, strcspn(text, ";"));
    char *comment = strstr(code, "//");
    if (comment)
        *comment = '\0';
    const char *last = strrchr(code, ',');
    return last ? g_ascii_strtod(last + strspn(last, ", \t#"), NULL) : 0;
}

static a64_form form_of(const a64_meaning *m, const char *text, unsigned vector_bytes)
{
    static const a64_operand blank;
    const a64_statement *s = &m->statement;
    a64_form f = {.mnemonic = s->mnemonic, .vector_bytes = vector_bytes, .transfer = &m->transfer};
    f.real = last_real(text);
    for (unsigned i = 0; i < A64_MAX_OPERANDS; i++)
        f.operands[i] = &blank;
    for (unsigned i = 0; i < s->count; i++) {
        const char *word = a64_word_at(s, i);
        if (governs(s, i))
            *(i == 1 ? &f.gate : &f.column_gate) = &s->operands[i];
        else if (i < 2 || !is_modifier(word))
            f.operands[f.count++] = &s->operands[i];
        else if (s->operands[i - 1].kind == A64_IMMEDIATE)
            f.shift = g_ascii_strtoull(word + strspn(word, "lsl #"), NULL, 0) % 64;
        else
            f.modifier = word;
    }
    return f;
}

static char letter_of(const a64_form *f, const a64_operand *o)
{
    switch (o->kind) {
    case A64_ADDRESS: return "mg"[o->address.base.kind == A64_Z || o->address.index.kind == A64_Z];
    case A64_WORD: return 'w';
    case A64_TARGET: return 'i';
    case A64_IMMEDIATE: return o->value || (a64_is_float(f) && f->real != 0) ? 'i' : '0';
    case A64_REGISTERS: break;
    }
    const a64_register *r = o->members;
    switch (r->kind) {
    case A64_NEON: return "vVse"[o->subscript.present ? 3 : r->name[0] != 'v' ? 2 : o->count > 1];
    case A64_Z: return "zZx"[o->subscript.present ? 2 : o->count > 1];
    case A64_PREDICATE: return "pP"[o->count > 1];
    case A64_COUNTER: return 'n';
    case A64_GENERAL: return 'r';
    case A64_ZERO: return '0';
    case A64_TILE: return 't';
    case A64_ROW:
    case A64_COLUMN: return 'h';
    case A64_ARRAY: return 'a';
    case A64_ZT0: return 'T';
    default: return '?';
    }
}

static bool cancels(const a64_form *f)
{
    if (f->count != 3 || f->gate || f->modifier ||
        (strcmp(f->mnemonic, "eor") != 0 && strcmp(f->mnemonic, "sub") != 0))
        return false;
    const a64_operand *a = f->operands[1], *b = f->operands[2];
    return a->kind == A64_REGISTERS && b->kind == A64_REGISTERS && a->count == 1 && b->count == 1 &&
           a->members[0].name == b->members[0].name;
}

/* What tells apart forms whose operands have the same letters; else null. */
static const char *variant_of(const a64_form *f)
{
    const a64_operand *first = f->operands[0], *second = f->operands[1];
    if (cancels(f))
        return "same";
    if (first->kind == A64_WORD)
        return first->word;
    if (strcmp(f->mnemonic, "mrs") == 0 && second->kind == A64_WORD)
        return second->word;
    if (letter_of(f, first) == 'a' && !first->subscript.present)
        return "za";
    if (letter_of(f, first) == 't' && letter_of(f, second) == 'z')
        return first->members[0].lane_bytes == second->members[0].lane_bytes ? "same" : NULL;
    return NULL;
}

/* "fmla vve", or "smstart:za w" */
static char *signature_of(const a64_form *f, const char *variant)
{
    char letters[A64_MAX_OPERANDS + 1] = "";
    for (unsigned i = 0; i < f->count; i++)
        letters[i] = letter_of(f, f->operands[i]);
    return g_strconcat(f->mnemonic, variant ? ":" : "", variant ? variant : "", " ", letters, NULL);
}

typedef struct {
    const a64_row *row;
    GRegex *regex;
    char **choices;
} compiled_row;

static compiled_row compile(const a64_row *row)
{
    g_auto(GStrv) parts = g_strsplit_set(row->pattern, "<>", 3);
    bool chooses = g_strv_length(parts) == 3;
    g_autofree char *whole = chooses ? g_strdup_printf("^(%s(?<choice>%s)%s)$", parts[0], parts[1], parts[2])
                                     : g_strdup_printf("^(%s)$", row->pattern);
    return (compiled_row){row, g_regex_new(whole, G_REGEX_RAW | G_REGEX_NO_AUTO_CAPTURE, 0, NULL),
                          chooses ? g_strsplit(parts[1], "|", -1) : NULL};
}

static gpointer compile_tables(gpointer unused)
{
    (void)unused;
    const a64_row *tables[] = {a64_memory_rows, a64_sme_rows, a64_lane_rows, a64_control_rows,
                               a64_arithmetic_rows};
    GArray *rows = g_array_new(false, false, sizeof(compiled_row));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const a64_row *row = tables[i]; row->pattern; row++) {
            compiled_row compiled = compile(row);
            g_array_append_val(rows, compiled);
        }
    }
    return rows;
}

static const a64_row *find_row(const a64_form *f, const char *variant, unsigned *choice)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *rows = g_once(&once, compile_tables, NULL);
    g_autofree char *signature = signature_of(f, variant);
    for (unsigned i = 0; i < rows->len; i++) {
        const compiled_row *c = &g_array_index(rows, compiled_row, i);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(c->regex, signature, 0, &match))
            continue;
        g_autofree char *chosen = c->choices ? g_match_info_fetch_named(match, "choice") : NULL;
        for (unsigned k = 0; chosen && c->choices[k]; k++)
            if (strcmp(c->choices[k], chosen) == 0)
                *choice = k;
        return c->row;
    }
    return NULL;
}

static void append_gate(GString *out, const a64_form *f)
{
    const a64_register *gate = f->gate->members;
    if (f->column_gate)
        g_string_append_printf(out, ", in the rows on in %s and the columns on in %s", gate->name,
                               f->column_gate->members[0].name);
    else if (gate->kind == A64_COUNTER)
        g_string_append_printf(out, ", in the lanes that %s counts", gate->name);
    else
        g_string_append_printf(out, ", where %s is on", gate->name);
    if (f->gate->qualifier && !f->column_gate)
        g_string_append(out, f->gate->qualifier == 'z' ? " (others zeroed)" : " (others kept)");
}

static char *text_of(const a64_row *row, const a64_form *f, unsigned choice)
{
    GString *out = g_string_new("");
    a64_expand(out, row->text, f, choice);
    if (f->modifier && !strstr(row->text, "%N"))
        a64_expand(out, ", with %n %o", f, choice);
    if (f->gate && !strstr(row->text, "%p"))
        append_gate(out, f);
    return g_string_free(out, false);
}

static const char *detail_of_gate(const a64_form *f)
{
    if (!f->gate || f->column_gate)
        return NULL;
    if (f->gate->members[0].kind == A64_COUNTER)
        return "%p holds a count, not a bit for each lane, so it can govern several vectors as one long one.";
    if (f->transfer->use)
        return "Memory is not touched for a lane that is off in %p, so that lane cannot fault.";
    return f->gate->qualifier == 'm' ? "/m merges: a lane that is off in %p keeps what %n0 held before."
                                     : NULL;
}

static char *detail_of(const a64_row *row, const a64_form *f, unsigned choice)
{
    const char *sentences[] = {row->detail, detail_of_gate(f)};
    GString *out = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (sentences[i])
            a64_expand(out->len ? g_string_append_c(out, ' ') : out, sentences[i], f, choice);
    return g_string_free(out, out->len == 0);
}

static bool is_vector(const a64_form *f)
{
    for (unsigned i = 0; i < f->count; i++) {
        const a64_operand *o = f->operands[i];
        char letter = letter_of(f, o);
        if (strchr("vVezZxpPnthaT", letter) || (letter == 's' && o->members[0].lane_bytes == 16))
            return true;
    }
    return false;
}

static bool gives_float(const a64_form *f)
{
    const char *m = f->mnemonic;
    bool to_integer = g_str_has_prefix(m, "fcvt") && strlen(m) == 6 && strchr("su", m[5]);
    return g_str_has_suffix(m, "cvtf") ||
           (a64_is_float(f) && !to_integer && letter_of(f, f->operands[0]) != 'r');
}

static unsigned element_bytes(const a64_form *f, operation what)
{
    const a64_operand *first = f->operands[0];
    if (first->kind != A64_REGISTERS || what == OPERATION_BRANCH || what == OPERATION_CALL)
        return 0;
    /* A q register is moved whole, whatever its elements are. */
    return letter_of(f, first) == 's' && first->members[0].lane_bytes == 16 ? 0
                                                                            : first->members[0].lane_bytes;
}

description describe_a64(const instruction *in, unsigned vector_bytes)
{
    return describe_a64_after(in, vector_bytes, FLAGS_OF_INTEGERS);
}

description describe_a64_after(const instruction *in, unsigned vector_bytes, flags_origin flags)
{
    /* a64_interpret() does not tell text that it cannot parse from a mnemonic with no operands. */
    a64_meaning meaning;
    if (!a64_parse(in->text, &meaning.statement, NULL))
        return (description){0};
    a64_interpret(in->text, &meaning);
    a64_form f = form_of(&meaning, in->text, vector_bytes);
    f.flags = flags;
    unsigned choice = 0;
    const char *variant = variant_of(&f);
    const a64_row *row = variant ? find_row(&f, variant, &choice) : NULL;
    if (!row)
        row = find_row(&f, NULL, &choice);
    if (!row)
        return (description){0};
    return (description){
        .operation = row->operation,
        .text = text_of(row, &f, choice),
        .element_bytes = element_bytes(&f, row->operation),
        .is_vector = is_vector(&f),
        .is_float = gives_float(&f),
        .detail = detail_of(row, &f, choice),
        .diagram = a64_diagram(&f),
    };
}
