/* Reads declarations, far enough to know an array's address space, element and bounds. */
#include "inspect/capture/rewrite/variable.h"

#define QUALIFIERS "const volatile restrict __restrict __restrict__ static register extern typedef"
#define TAGS "struct union enum"
#define SPACES "local __local global __global constant __constant private __private"
#define NUMBERS "char uchar short ushort int uint long ulong half float double size_t bool signed unsigned"

static bool read_number_type(const token *t, variable *v)
{
    size_t stem = strcspn(t->text, "0123456789");
    g_autofree char *text = g_strndup(t->text, stem);
    if (!token_one_of(&(token){.text = text}, NUMBERS))
        return false;
    if (t->text[stem] && !token_one_of(&(token){.text = t->text + stem}, "2 4 8 16"))
        return false;
    v->lanes = t->text[stem] ? (unsigned)g_ascii_strtoull(t->text + stem, NULL, 10) : 1;
    v->total = v->lanes;
    g_strlcat(v->number, v->number[0] ? " " : "", sizeof v->number);
    g_strlcat(v->number, text, sizeof v->number);
    return true;
}

/* Returns where the declarators start, or NOWHERE if this is no declaration. A type's name that is not
 * built in goes into *alias. */
static int read_specifiers(const draft *d, int i, variable *v, int *alias)
{
    *v = (variable){.space = ""};
    *alias = NOWHERE;
    if (draft_has(d, i, "return else do goto case sizeof if while for switch"))
        return NOWHERE;
    for (bool typed = false;; i++) {
        i = draft_skip_attributes(d, i);
        const token *t = draft_at(d, i);
        if (token_is(t, "{") && (draft_has(d, i - 1, TAGS) || draft_has(d, i - 2, TAGS)))
            return draft_after(d, i);
        if (!t || t->kind != TOKEN_NAME)
            return typed ? i : NOWHERE;
        if (token_one_of(t, SPACES)) {
            v->space = t->text;
        } else if (read_number_type(t, v)) {
            typed = true;
        } else if (!token_one_of(t, QUALIFIERS " " TAGS)) {
            if (typed)
                return i;
            typed = true;
            *alias = i;
        }
    }
}

/* Makes v an array of what it was. `bound` is the opening bracket, or NOWHERE for a pointer. */
static void wrap(const draft *d, variable *v, int bound)
{
    if (v->is_pointer)
        v->number[0] = 0;
    v->is_pointer = bound == NOWHERE;
    if (++v->rank == 2)
        v->row = v->total;
    v->total *= v->is_pointer ? 0 : bound_value(draft_at(d, bound + 1));
}

/* Declarators read inside out: `*a[2]` is an array of pointers, and `(*a)[2]` a pointer to arrays. */
static void apply_declarator(const draft *d, int i, variable *v)
{
    for (; draft_has(d, i = draft_skip_attributes(d, i), "* " QUALIFIERS " " SPACES); i++)
        if (draft_has(d, i, "*"))
            wrap(d, v, NOWHERE);
    int first = draft_after(d, i), end = first;
    while (draft_has(d, end, "["))
        end = draft_after(d, end);
    for (; end > first; end = d->slots[end - 1].partner)
        wrap(d, v, d->slots[end - 1].partner);
    if (draft_has(d, i, "("))
        apply_declarator(d, i + 1, v);
}

/* The start of the declarator of `name`, in the list at i. */
static int find_declarator(const draft *d, int i, const char *name)
{
    for (;; i++) {
        int core = i;
        while (draft_has(d, core = draft_skip_attributes(d, core), "( * " QUALIFIERS " " SPACES))
            core++;
        bool is_call = draft_has(d, i, "(") && !draft_has(d, i + 1, "*");
        if (is_call)
            return NOWHERE;
        if (token_is(draft_at(d, core), name))
            return i;
        while (i < d->length && !draft_has(d, i, ", ; ) }"))
            i = draft_after(d, i);
        if (!draft_has(d, i, ","))
            return NOWHERE;
    }
}

static bool read_declaration(const draft *d, const function *f, int start, const char *name, variable *v)
{
    int alias, list = read_specifiers(d, start, v, &alias);
    int declarator = list == NOWHERE ? NOWHERE : find_declarator(d, list, name);
    if (declarator == NOWHERE)
        return false;
    if (alias != NOWHERE) {
        const char *space = v->space;
        /* `n * name;` is an expression if n is a variable, but nobody writes that as a statement. */
        if (!variable_find(d, f, start - 1, draft_at(d, alias)->text, v))
            *v = (variable){.space = ""};
        v->space = space[0] ? space : v->space;
    }
    apply_declarator(d, declarator, v);
    return true;
}

bool variable_find(const draft *d, const function *f, int at, const char *name, variable *v)
{
    for (int i = at; i >= 0; i--) {
        bool is_parameter = i > f->parameters && i < d->slots[f->parameters].partner;
        if (draft_has(d, i, ") ] }") && d->slots[i].partner != f->parameters)
            i = d->slots[i].partner;
        if (i && !draft_has(d, i - 1, is_parameter ? "( ," : "; { }"))
            continue;
        if (!read_declaration(d, f, i, name, v))
            continue;
        if (is_parameter && v->rank) {
            v->is_pointer = true;
            v->total = 0;
        }
        return true;
    }
    return false;
}
