/* Finds brackets and functions in preprocessed source, and writes it out with its edits. */
#include "inspect/capture/rewrite/draft.h"

/* Drivers define these two as macros for __kernel and attributes. */
#define KERNEL_MACROS "kernel_exec __kernel_exec"

static bool match_brackets(draft *d, GError **error)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(int));
    const token *stray = NULL;
    for (int i = 0; i < d->length && !stray; i++) {
        if (draft_has(d, i, "( [ {"))
            g_array_append_val(open, i);
        if (!draft_has(d, i, ") ] }"))
            continue;
        int partner = open->len ? g_array_index(open, int, open->len - 1) : NOWHERE;
        if (draft_has(d, partner, draft_has(d, i, ")") ? "(" : draft_has(d, i, "]") ? "[" : "{")) {
            d->slots[i].partner = partner;
            d->slots[partner].partner = i;
            g_array_set_size(open, open->len - 1);
        } else {
            stray = draft_at(d, i);
        }
    }
    if (!stray && open->len)
        stray = draft_at(d, g_array_index(open, int, open->len - 1));
    return !stray || fail(error, "%s:%u: nothing matches this %s", stray->file, stray->line, stray->text);
}

int draft_skip_attributes(const draft *d, int i)
{
    for (;;) {
        if (draft_has(d, i, "__attribute__ __attribute __declspec _Pragma asm __asm __asm__ " KERNEL_MACROS))
            i = draft_after(d, i + 1);
        else if (draft_at(d, i) && draft_at(d, i)->kind == TOKEN_DIRECTIVE)
            i++;
        else
            return i;
    }
}

static bool names_function(const draft *d, int i)
{
    return draft_at(d, i)->kind == TOKEN_NAME && draft_has(d, i + 1, "(") && !draft_has(d, i + 2, "* ^") &&
           !draft_has(d, i, "typeof __typeof __typeof__ _Static_assert _Alignas _Atomic");
}

/* Reads one declaration at file scope, and returns the index after it. */
static int read_declaration(draft *d, int i)
{
    function f = {.name = NOWHERE, .body = NOWHERE};
    for (bool in_initialiser = false; i < d->length;) {
        f.is_kernel |= draft_has(d, i, "kernel __kernel " KERNEL_MACROS);
        if (draft_skip_attributes(d, i) != i) {
            i = draft_skip_attributes(d, i);
            continue;
        }
        in_initialiser = draft_has(d, i, "=") || (in_initialiser && !draft_has(d, i, ","));
        if (!in_initialiser && names_function(d, i)) {
            f.name = i;
            f.parameters = i + 1;
        }
        if (f.name != NOWHERE && draft_has(d, i, "{ , ;")) {
            f.body = draft_has(d, i, "{") ? i : NOWHERE;
            g_array_append_val(d->functions, f);
            f.name = NOWHERE;
        }
        if (f.body != NOWHERE || draft_has(d, i, ";"))
            break;
        i = draft_after(d, i);
    }
    return draft_after(d, i);
}

bool draft_open(draft *d, preprocessed *unit, GError **error)
{
    GArray *slots = g_array_new(false, false, sizeof(slot));
    for (const token *t = unit->tokens; t; t = t->next)
        g_array_append_vals(slots, &(slot){.token = t, .partner = NOWHERE}, 1);
    *d = (draft){
        .unit = unit, .length = (int)slots->len, .functions = g_array_new(false, false, sizeof(function))};
    d->slots = (void *)g_array_free(slots, false);
    if (!match_brackets(d, error))
        return false;
    for (int i = 0; i < d->length;)
        i = read_declaration(d, i);
    return true;
}

void draft_clear(draft *d)
{
    g_free(d->slots);
    g_clear_pointer(&d->functions, g_array_unref);
}

void draft_add(draft *d, const char **edit, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(*edit);
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(text, format, values);
    va_end(values);
    *edit = token_store_keep(&d->unit->store, text->str);
}

typedef struct {
    GString *out;
    const char *file;
    unsigned line;
    size_t line_start;
} cursor;

static void break_line(cursor *c)
{
    g_string_append_c(c->out, '\n');
    c->line++;
    c->line_start = c->out->len;
}

/* A macro's arguments may span lines, and its body then goes back and forth between them. */
static void move_to(cursor *c, const token *t)
{
    enum { LONGEST_GAP = 8 };
    if (t->kind == TOKEN_DIRECTIVE && c->out->len > c->line_start)
        break_line(c);
    if (t->file != c->file || t->line < c->line || t->line > c->line + LONGEST_GAP) {
        g_autofree char *file = token_quote(t->file);
        g_string_append_printf(c->out, "\n#line %u %s", t->line, file);
        c->file = t->file;
        c->line = t->line - 1;
    }
    while (c->line != t->line)
        break_line(c);
    while (t->kind != TOKEN_DIRECTIVE && c->out->len - c->line_start < t->column)
        g_string_append_c(c->out, ' ');
}

/* Others get a space between them, lest they read as one token. */
static bool touch(const token *left, const token *right)
{
    return !left->from && !right->from && left->column + strlen(left->text) == right->column;
}

void draft_write(const draft *d, GString *out)
{
    cursor c = {.out = out};
    for (int i = 0; i < d->length; i++) {
        const slot *s = &d->slots[i];
        const token *t = s->token;
        move_to(&c, t);
        if (!(i && touch(draft_at(d, i - 1), t)) && !g_ascii_isspace(out->str[out->len - 1]))
            g_string_append_c(out, ' ');
        if (s->before)
            g_string_append(out, s->before);
        if (s->before && t->kind == TOKEN_DIRECTIVE)
            break_line(&c);
        g_string_append(out, s->instead ? s->instead : t->text);
        if (t->kind == TOKEN_DIRECTIVE)
            break_line(&c);
        if (s->after)
            g_string_append(out, s->after);
    }
    g_string_append_c(out, '\n');
}
