/* Defines and expands macros, by Prosser's algorithm. */
#include "inspect/capture/rewrite/pass.h"

/* Hostile or mistaken source must not take the stack or the memory of the program that builds it. */
enum { DEEPEST = 200, MOST_BLOCKS = 8 << 20 };

typedef struct {
    bool takes_arguments, variadic;
    const token *parameters, *body;
    unsigned count;
} macro;

typedef struct {
    token_list raw;
    token *expanded;
    bool is_expanded;
} argument;

typedef struct {
    pass *pass;
    token *pending;
    bool reads_files, in_condition;
} reader;

void macro_define(pass *p, const token *name)
{
    macro *m = token_store_allocate(p->store, sizeof *m);
    const token *t = name->next;
    token_list parameters = {0};
    m->takes_arguments = token_is(t, "(") && !t->spaced;
    if (m->takes_arguments) {
        for (const token *before = t; (t = before->next) && !token_is(t, ")"); before = t) {
            m->variadic |= token_is(t, "...");
            if (token_is(t, ",") || (m->variadic && before->kind == TOKEN_NAME))
                continue;
            token *parameter = tokens_append(p->store, &parameters, t);
            if (m->variadic)
                parameter->text = token_store_keep(p->store, "__VA_ARGS__");
            m->count++;
        }
        if (!t) {
            pass_fail(p, name, "the parameters of %s do not end", name->text);
            return;
        }
        t = t->next;
    }
    m->parameters = parameters.first;
    m->body = t;
    g_hash_table_insert(p->macros, (char *)name->text, m);
}

static token *take(reader *r)
{
    token *t = r->pending;
    if (r->pass->error)
        return NULL;
    if (!t)
        return r->reads_files ? pass_read(r->pass) : NULL;
    r->pending = t->next;
    return t;
}

static void put_back(reader *r, token_list list)
{
    if (!list.last)
        return;
    list.last->next = r->pending;
    r->pending = list.first;
}

static bool descends(const ancestry *from, const char *name)
{
    while (from && from->macro != name)
        from = from->next;
    return from;
}

static const ancestry *descend(pass *p, const ancestry *from, const char *name)
{
    if (descends(from, name))
        return from;
    ancestry *longer = token_store_allocate(p->store, sizeof *longer);
    *longer = (ancestry){name, from};
    return longer;
}

/* Returns the closing parenthesis. */
static const token *read_arguments(reader *r, const token *name, const macro *m, argument *arguments)
{
    unsigned index = 0, depth = 0;
    token *t;
    while ((t = take(r)) && (depth || !token_is(t, ")"))) {
        depth += (unsigned)(token_is(t, "(") - token_is(t, ")"));
        if (!depth && token_is(t, ",") && !(m->variadic && index + 1 == m->count))
            index++;
        else if (index < m->count)
            tokens_append(r->pass->store, &arguments[index].raw, t);
    }
    if (!t)
        pass_fail(r->pass, name, "the arguments of %s do not end", name->text);
    else if (index >= MAX(m->count, 1) || index + 1 + m->variadic < m->count)
        pass_fail(r->pass, name, "%s takes %u arguments, not %u", name->text, m->count, index + 1);
    return t;
}

static argument *argument_named(const macro *m, argument *arguments, const token *t)
{
    for (const token *parameter = m->parameters; t && parameter; parameter = parameter->next, arguments++)
        if (parameter->text == t->text)
            return arguments;
    return NULL;
}

/* The device tells whether a condition holds, but not how its macros are spelt. */
static void notice_device_macro(pass *p, const token *t)
{
    static const char *const families[] = {"__*__", "CL_*", "CLK_*", "FLT_*",
                                           "DBL_*", "M_*",  "*_MAX", "*_MIN"};
    for (size_t i = 0; t->scanned && i < G_N_ELEMENTS(families); i++) {
        if (!g_pattern_match_simple(families[i], t->text))
            continue;
        g_autofree char *defined = g_strconcat("defined ", t->text, NULL);
        if (condition_ask(p, defined, false))
            remark_at(p->missed, t, "# or ## gets the name of the device's macro %s, not its value", t->text);
    }
}

static token stringify(pass *p, token hash, const token *list)
{
    g_autoptr(GString) text = g_string_new("\"");
    for (const token *t = list; t; t = t->next) {
        notice_device_macro(p, t);
        if (t != list && t->spaced)
            g_string_append_c(text, ' ');
        for (const char *c = t->text; *c; c++) {
            if (t->kind != TOKEN_SYMBOL && (*c == '"' || *c == '\\'))
                g_string_append_c(text, '\\');
            g_string_append_c(text, *c);
        }
    }
    hash.kind = TOKEN_STRING;
    hash.text = token_store_keep(p->store, g_string_append_c(text, '"')->str);
    return hash;
}

static void paste(pass *p, token *left, const token *right)
{
    notice_device_macro(p, left);
    notice_device_macro(p, right);
    g_autofree char *text = g_strconcat(left->text, right->text, NULL);
    const token *joined = tokens_split(p->store, text, left->file);
    if (!joined || joined->next) {
        pass_fail(p, left, "## makes %s, which is not one token", text);
        return;
    }
    left->kind = joined->kind;
    left->text = joined->text;
    left->scanned = false;
    left->from = NULL;
}

/* What the body's token *at stands for. `own` holds it if it is no argument. */
static const token *operand(reader *r, const macro *m, argument *arguments, const token **at, token *own,
                            bool pasted)
{
    const token *t = *at;
    argument *quoted = token_is(t, "#") ? argument_named(m, arguments, t->next) : NULL;
    argument *a = argument_named(m, arguments, t);
    own->kind = t->kind;
    own->text = t->text;
    if (quoted) {
        *at = t->next;
        *own = stringify(r->pass, *own, quoted->raw.first);
    }
    if (!a)
        return own;
    if (pasted || token_is(t->next, "##"))
        return a->raw.first;
    if (!a->is_expanded)
        a->expanded = macro_expand_list(r->pass, a->raw.first, r->in_condition);
    a->is_expanded = true;
    return a->expanded;
}

/* GNU's `, ## __VA_ARGS__`: the comma goes if there are no such arguments, and nothing is pasted. */
static bool is_optional_comma(const macro *m, argument *arguments, const token *t)
{
    return m->variadic && token_is(t, ",") && token_is(t->next, "##") &&
           argument_named(m, arguments, t->next->next) == &arguments[m->count - 1];
}

static token_list substitute(reader *r, const macro *m, argument *arguments, const token *place)
{
    token_list out = {0};
    bool pasted = false, has_left = false, owed_space = false;
    for (const token *t = m->body; t; t = t->next) {
        if (token_is(t, "##")) {
            pasted = true;
            continue;
        }
        bool spaced = owed_space || (t == m->body ? place->spaced : t->spaced && !pasted);
        bool comma = is_optional_comma(m, arguments, t);
        token own = *place;
        const token *piece = operand(r, m, arguments, &t, &own, pasted);
        if (comma) {
            t = t->next;
            piece = arguments[m->count - 1].raw.first ? piece : NULL;
        }
        for (const token *part = piece; part; part = part->next) {
            if (part == piece && pasted && has_left)
                paste(r->pass, out.last, part);
            else
                tokens_append(r->pass->store, &out, part)->spaced = part == piece ? spaced : part->spaced;
        }
        owed_space = spaced && !piece;
        has_left = piece || (pasted && has_left);
        pasted = false;
    }
    return out;
}

/* False if the name turns out to have no arguments. */
static bool expand(reader *r, const token *name, const macro *m)
{
    pass *p = r->pass;
    g_autofree argument *arguments = g_new0(argument, m->count + 1);
    const token *end = name;
    if (m->takes_arguments) {
        token *open = take(r);
        if (!token_is(open, "(")) {
            put_back(r, (token_list){open, open});
            return false;
        }
        end = read_arguments(r, name, m, arguments);
    }
    if (p->store->blocks->len > MOST_BLOCKS)
        pass_fail(p, name, "%s expands to too much", name->text);
    if (!end || p->error)
        return true;
    const ancestry *from = descend(p, NULL, name->text);
    for (const ancestry *a = name->from; a; a = a->next)
        from = descends(end->from, a->macro) ? descend(p, from, a->macro) : from;
    token place = {.file = name->file, .line = name->line, .column = name->column};
    place.last_line = end->last_line;
    place.spaced = name->spaced;
    token_list out = substitute(r, m, arguments, &place);
    for (token *t = out.first; t; t = t->next) {
        const ancestry *own = t->kind == TOKEN_NAME ? t->from : NULL;
        for (t->from = from; own; own = own->next)
            t->from = descend(p, t->from, own->macro);
    }
    if (!out.first && r->pending)
        r->pending->spaced |= name->spaced;
    put_back(r, out);
    return true;
}

static void expand_builtin(pass *p, token *t)
{
    if (!token_one_of(t, "__FILE__ __LINE__ __COUNTER__"))
        return;
    t->kind = token_is(t, "__FILE__") ? TOKEN_STRING : TOKEN_NUMBER;
    g_autofree char *text =
        t->kind == TOKEN_STRING
            ? token_quote(t->file)
            : g_strdup_printf("%u", token_is(t, "__LINE__") ? t->last_line : p->counter++);
    t->text = token_store_keep(p->store, text);
}

static token *expand_all(reader *r)
{
    token_list out = {0};
    bool after_defined = false;
    for (token *t; (t = take(r));) {
        if (t->kind == TOKEN_NAME && !after_defined) {
            const macro *m = g_hash_table_lookup(r->pass->macros, t->text);
            if (m && !descends(t->from, t->text) && expand(r, t, m))
                continue;
            t->scanned = !m;
            expand_builtin(r->pass, t);
        }
        after_defined = r->in_condition && (token_is(t, "defined") || (after_defined && token_is(t, "(")));
        tokens_append(r->pass->store, &out, t);
    }
    return out.first;
}

token *macro_expand_files(pass *p) { return expand_all(&(reader){.pass = p, .reads_files = true}); }

token *macro_expand_list(pass *p, const token *list, bool in_condition)
{
    token_list copy = {0};
    for (const token *t = list; t; t = t->next)
        tokens_append(p->store, &copy, t);
    if (++p->depth > DEEPEST && list)
        pass_fail(p, list, "macros are nested too deeply");
    token *expanded = expand_all(&(reader){.pass = p, .pending = copy.first, .in_condition = in_condition});
    p->depth--;
    return expanded;
}
