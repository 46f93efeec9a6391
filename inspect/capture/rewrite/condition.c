/* Decides #if: here if the user's macros settle it, else by the device's answer. */
#include "inspect/capture/rewrite/pass.h"

enum { DEEPEST = 200, UNARY = 11 };

typedef struct {
    guint64 bits;
    bool is_unsigned;
} value;

typedef struct {
    const token *at;
    unsigned depth;
    bool open; /* it met a name, or something that only the device can judge: the value is a guess */
} evaluation;

static bool skip(evaluation *e, const char *text)
{
    bool found = token_is(e->at, text);
    if (found)
        e->at = e->at->next;
    return found;
}

static value evaluate(evaluation *e, int weakest);

/* A good guess saves asking twice, when a branch holds further conditions. */
static value guess(const token *name)
{
    bool version = token_one_of(name, "__OPENCL_VERSION__ __OPENCL_C_VERSION__ CL_VERSION_1_2");
    return (value){version ? 120 : g_str_has_prefix(name->text, "cl_khr_"), false};
}

static value primary(evaluation *e)
{
    const token *t = e->at;
    e->at = t->next;
    if (token_is(t, "(")) {
        value v = evaluate(e, 0);
        e->open |= !skip(e, ")");
        return v;
    }
    if (t->kind == TOKEN_NUMBER) {
        char *suffix;
        guint64 bits = g_ascii_strtoull(t->text, &suffix, 0);
        e->open |= suffix[strspn(suffix, "uUlL")] != 0;
        return (value){bits, strpbrk(suffix, "uU") || bits > G_MAXINT64};
    }
    if (token_one_of(t, "+ - ! ~")) {
        value v = evaluate(e, UNARY);
        if (token_is(t, "!"))
            return (value){!v.bits, false};
        return (value){token_is(t, "-") ? -v.bits : token_is(t, "~") ? ~v.bits : v.bits, v.is_unsigned};
    }
    e->open = true;
    return token_is(t, "defined") ? (value){evaluate(e, UNARY).bits != 0, false} : guess(t);
}

static int precedence(const token *t)
{
    static const char *const levels[] = {"?",     "||",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (int i = 0; i < (int)G_N_ELEMENTS(levels); i++)
        if (token_one_of(t, levels[i]))
            return i;
    return -1;
}

static bool compare(const token *op, value a, value b)
{
    if (token_one_of(op, "&& ||"))
        return token_is(op, "&&") ? a.bits && b.bits : a.bits || b.bits;
    if (a.bits == b.bits)
        return token_one_of(op, "== <= >=");
    bool less = a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (gint64)a.bits < (gint64)b.bits;
    return token_one_of(op, less ? "!= < <=" : "!= > >=");
}

static value apply(evaluation *e, const token *op, value a, value b)
{
    if (token_one_of(op, "&& || == != < > <= >="))
        return (value){compare(op, a, b), false};
    bool shifts = token_one_of(op, "<< >>"), is_unsigned = a.is_unsigned || (b.is_unsigned && !shifts);
    /* The corners of division and shifts are the compiler's to decide. */
    bool negative = (gint64)(a.bits | b.bits) < 0;
    if ((shifts && (negative || b.bits > 63)) || (token_one_of(op, "/ %") && (negative || !b.bits))) {
        e->open = true;
        return a;
    }
    switch (op->text[0]) {
    case '+': return (value){a.bits + b.bits, is_unsigned};
    case '-': return (value){a.bits - b.bits, is_unsigned};
    case '*': return (value){a.bits * b.bits, is_unsigned};
    case '/': return (value){b.bits ? a.bits / b.bits : 0, is_unsigned};
    case '%': return (value){b.bits ? a.bits % b.bits : 0, is_unsigned};
    case '<': return (value){a.bits << (b.bits & 63), is_unsigned};
    case '>': return (value){a.bits >> (b.bits & 63), is_unsigned};
    case '&': return (value){a.bits & b.bits, is_unsigned};
    case '^': return (value){a.bits ^ b.bits, is_unsigned};
    default: return (value){a.bits | b.bits, is_unsigned};
    }
}

static value evaluate(evaluation *e, int weakest)
{
    if (!e->at || e->depth > DEEPEST) {
        e->open = true;
        return (value){0};
    }
    e->depth++;
    value left = primary(e);
    for (int level; e->at && (level = precedence(e->at)) >= weakest;) {
        const token *op = e->at;
        e->at = op->next;
        if (token_is(op, "?")) {
            value yes = evaluate(e, 0);
            e->open |= !skip(e, ":");
            value no = evaluate(e, 0);
            left = (value){left.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
        } else {
            left = apply(e, op, left, evaluate(e, level + 1));
        }
    }
    e->depth--;
    return left;
}

guint64 bound_value(const token *first)
{
    evaluation e = {.at = first};
    value v = evaluate(&e, 0);
    return !e.open && token_is(e.at, "]") ? v.bits : 0;
}

/* Turns what the user has defined or undefined into numbers. Any name that is left is the device's. */
static token *settle_names(pass *p, const token *list)
{
    token_list out = {0};
    for (const token *t = list; t; t = t->next) {
        /* Tokens that a macro brought together must not fuse, but __has_include(<a.h>) must stay whole. */
        bool beside_macro = t->from || (out.last && out.last->from);
        token *copy = tokens_append(p->store, &out, t);
        copy->spaced |= beside_macro;
        bool tests = token_is(t, "defined"), enclosed = tests && token_is(t->next, "(");
        const token *name = enclosed ? t->next->next : tests ? t->next : t;
        gpointer definition;
        if (!name || !g_hash_table_lookup_extended(p->macros, name->text, NULL, &definition))
            continue;
        copy->kind = TOKEN_NUMBER;
        copy->text = tests && definition ? "1" : "0";
        t = enclosed && name->next ? name->next : name;
    }
    return out.first;
}

bool condition_ask(pass *p, const char *expression, bool guess)
{
    condition c = {token_store_keep(p->store, expression), guess};
    for (unsigned i = 0; i < p->assumed->len; i++)
        if (g_array_index(p->assumed, condition, i).expression == c.expression)
            return g_array_index(p->assumed, condition, i).holds;
    gpointer answer;
    if (g_hash_table_lookup_extended(p->answers, expression, NULL, &answer))
        c.holds = answer != NULL;
    g_array_append_val(p->assumed, c);
    return c.holds;
}

bool condition_holds(pass *p, const token *directive, const token *expression)
{
    const token *settled = settle_names(p, macro_expand_list(p, expression, true));
    if (!settled) {
        pass_fail(p, directive, "#%s has no condition", directive->text);
        return false;
    }
    evaluation e = {.at = settled};
    bool holds = evaluate(&e, 0).bits != 0;
    if (!e.open && !e.at)
        return holds;
    g_autofree char *text = tokens_spell(settled, NULL);
    return condition_ask(p, text, holds);
}
