/* Finds definitions by their shape: a name, parentheses and a brace, outside any other function. */
#include "inspect/subject/compile/outline.h"

/* Words that take parentheses without being a function's name. */
static const char *const specifiers[] = {"__attribute__", "__attribute", "__declspec", "__arm_new",
                                         "alignas",       "_Alignas",    "decltype",   "typeof",
                                         "__typeof__",    "requires",    NULL};

static size_t count_parameters(const token *opening)
{
    const token *end = token_closing(opening);
    size_t count = end > opening + 1 && !(end == opening + 2 && token_is(opening + 1, "void"));
    for (const token *t = opening + 1; t < end; t++) {
        if (token_is(t, "(") || token_is(t, "<"))
            t = token_closing(t);
        else
            count += token_is(t, ",");
    }
    return count;
}

static void read_specifier(const token *t, definition *d)
{
    d->is_inline |= token_among(t, (const char *[]){"inline", "__inline", "__inline__", NULL});
    d->expects_streaming |= token_is(t, "__arm_streaming");
    d->shares_za |=
        token_among(t, (const char *[]){"__arm_in", "__arm_out", "__arm_inout", "__arm_preserves", NULL});
}

/* Reads from d->start to d->body. False if the brace opens a namespace, a class or an initialiser. */
static bool read_heading(definition *d)
{
    for (const token *t = d->start; t < d->body; t++) {
        read_specifier(t, d);
        if (token_is(t, "template") && token_is(t + 1, "<")) {
            d->is_template = true;
            t = token_closing(t + 1);
        } else if (token_is(t, "(") || token_is(t, "[")) {
            t = token_closing(t);
        } else if (!d->name && token_is(t, "operator")) {
            d->name = t;
        } else if (!d->name && token_is_word(t) && token_is(t + 1, "(") && !token_among(t, specifiers)) {
            d->name = t;
            d->parameter_count = count_parameters(t + 1);
        }
    }
    return d->name != NULL;
}

outline *outline_new(const GArray *tokens)
{
    outline *o = g_new(outline, 1);
    o->tokens = g_array_sized_new(TRUE, TRUE, sizeof(token), tokens->len + 1);
    o->definitions = g_array_new(FALSE, FALSE, sizeof(definition));
    for (guint i = 0; i < tokens->len; i++) {
        if (!g_array_index(tokens, token, i).in_directive)
            g_array_append_vals(o->tokens, &g_array_index(tokens, token, i), 1);
    }
    const token *start = (const token *)o->tokens->data;
    for (const token *t = start; t->text; t++) {
        definition d = {.start = start, .body = t};
        if (token_is(t, "(")) {
            t = token_closing(t);
        } else if (token_is(t, "{") && read_heading(&d)) {
            t = d.end = token_closing(t);
            g_array_append_val(o->definitions, d);
        }
        if (token_among(t, (const char *[]){";", "{", "}", NULL}))
            start = t + 1;
    }
    return o;
}

void outline_free(outline *o)
{
    g_array_unref(o->tokens);
    g_array_unref(o->definitions);
    g_free(o);
}

const definition *outline_find(const outline *o, const char *name, size_t parameter_count)
{
    const definition *best = NULL;
    for (guint i = 0; i < o->definitions->len; i++) {
        const definition *d = &g_array_index(o->definitions, definition, i);
        if (token_is(d->name, name) && (!best || d->parameter_count == parameter_count))
            best = d;
    }
    return best;
}
