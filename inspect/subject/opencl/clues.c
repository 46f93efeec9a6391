/* Reads the preprocessed tokens of a kernel and its callees. */
#include "inspect/subject/opencl/clues.h"

#include "inspect/subject/compile/tokens.h"
#include "inspect/subject/expression.h"

typedef struct {
    clues found;
    GHashTable *bodies; /* a function's name -> its opening brace; it leaves once it is read */
    GHashTable *values; /* a constant's name -> its value */
} reader;

static size_t named_value(const reader *r, const char *name)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(r->values, name));
}

/* Of the tokens before `end`; 0 unless they are arithmetic on constants. */
static size_t evaluate(const reader *r, const token *t, const token *end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; t < end; t++) {
        if (g_ascii_isdigit(*t->text))
            g_string_append_printf(text, " %" G_GUINT64_FORMAT, g_ascii_strtoull(t->text, NULL, 0));
        else if (!token_is_word(t))
            g_string_append(text, t->text);
        else if (named_value(r, t->text))
            g_string_append_printf(text, " %zu", named_value(r, t->text));
        else
            return 0;
    }
    size_t value = 0;
    return expression_evaluate(text->str, (shape){0}, &value, NULL) ? value : 0;
}

/* `#define TS 32`, `const int TS = 32;` and `enum { TS = 32 }`. */
static void read_definition(reader *r, const token *t)
{
    size_t value = 0;
    if (t->in_directive && token_is(t - 1, "define") && t[1].in_directive &&
        (!t[2].in_directive || token_is(t + 2, "#"))) {
        value = evaluate(r, t + 1, t + 2);
    } else if (!t->in_directive && token_is(t + 1, "=")) {
        const token *end = t + 2;
        while (end->text && !token_among(end, (const char *[]){";", ",", "}", NULL}))
            end++;
        value = evaluate(r, t + 2, end);
    }
    if (value)
        g_hash_table_insert(r->values, (gpointer)t->text, GSIZE_TO_POINTER(value));
}

static void index_source(reader *r, const GArray *tokens)
{
    const token *all = (const token *)tokens->data;
    for (guint i = 1; i < tokens->len; i++) {
        const token *t = &all[i];
        if (!token_is_word(t))
            continue;
        read_definition(r, t);
        if (t->in_directive || !token_is(t + 1, "("))
            continue;
        const token *after = token_closing(t + 1) + 1;
        while (token_is(after, "__attribute__") && token_is(after + 1, "("))
            after = token_closing(after + 1) + 1;
        if (token_is(after, "{") &&
            !token_among(t, (const char *[]){"for", "if", "while", "switch", "__attribute__", NULL}))
            g_hash_table_insert(r->bodies, (gpointer)t->text, (gpointer)after);
    }
}

bool clues_have_constant(const clues *c, size_t value)
{
    for (size_t i = 0; i < c->constant_count; i++) {
        if (c->constants[i] == value)
            return true;
    }
    return false;
}

static void add_constant(clues *c, size_t value)
{
    if (!clues_have_constant(c, value) && value >= 2 && value <= LARGEST_CONSTANT &&
        c->constant_count < MOST_CONSTANTS)
        c->constants[c->constant_count++] = value;
}

static void lower(size_t *least, size_t value)
{
    if (value && (!*least || value < *least))
        *least = value;
}

/* `__local float As[2][TS][TS + 1], Bs[...]`: the last two extents are the tile's. */
static void read_local_arrays(reader *r, const token *t)
{
    for (; t->text && !token_among(t, (const char *[]){";", "=", "*", NULL}); t++) {
        size_t last = 0, before = 0;
        while (token_is(t + 1, "[")) {
            const token *closing = token_closing(t + 1);
            before = last;
            last = evaluate(r, t + 2, closing);
            add_constant(&r->found, last);
            t = closing;
        }
        if (before)
            lower(&r->found.tile_side, MIN(before, last));
        else
            lower(&r->found.array_length, last);
    }
}

static void read_call(reader *r, const token *t)
{
    clues *c = &r->found;
    bool is_local_id = token_is(t, "get_local_id"), is_group_id = token_is(t, "get_group_id");
    c->reads_local_size |= token_is(t, "get_local_size");
    c->reads_grid |= token_is(t, "get_global_size") || token_is(t, "get_num_groups");
    c->has_groups |=
        is_local_id || is_group_id || token_is(t, "barrier") || token_is(t, "work_group_barrier");
    if (!is_local_id && !is_group_id && !token_is(t, "get_global_id"))
        return;
    size_t dimension = evaluate(r, t + 2, token_closing(t + 1));
    if (dimension < MOST_DIMENSIONS) {
        c->dimensions = MAX(c->dimensions, (unsigned)dimension + 1);
        c->has_local_id[dimension] |= is_local_id;
    }
}

static void read_function(reader *r, const char *name)
{
    const token *opening = g_hash_table_lookup(r->bodies, name);
    if (!g_hash_table_remove(r->bodies, name))
        return;
    for (const token *t = opening, *end = token_closing(opening); t < end; t++) {
        if (t->in_directive)
            continue;
        if (token_is(t, "__local") || token_is(t, "local")) {
            read_local_arrays(r, t);
        } else if (token_is_word(t) && token_is(t + 1, "(")) {
            read_call(r, t);
            read_function(r, t->text);
        } else if (token_is(t, "(")) {
            add_constant(&r->found, evaluate(r, t + 1, token_closing(t)));
        } else if (token_is_word(t) || g_ascii_isdigit(*t->text)) {
            add_constant(&r->found, evaluate(r, t, t + 1));
        }
    }
}

clues clues_read(const program *p)
{
    g_autoptr(GHashTable) bodies = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    reader r = {.bodies = bodies, .values = values};
    index_source(&r, p->opencl->tokens);
    /* A kernel that a macro hides may do anything. */
    if (!g_hash_table_contains(bodies, p->symbol))
        return (clues){.dimensions = 2, .has_groups = true};
    read_function(&r, p->symbol);
    r.found.named_m = named_value(&r, "M");
    r.found.named_n = named_value(&r, "N");
    return r.found;
}
