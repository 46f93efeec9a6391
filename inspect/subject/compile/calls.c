/* A graph whose nodes are interned names: symbols, and names as in the source. */
#include "inspect/subject/compile/calls.h"

struct call_graph {
    GHashTable *mentions; /* from a name to an array of names */
    GHashTable *reached;  /* from a function to a set of names, filled on demand */
};

static void add_mention(call_graph *calls, const char *from, const char *to)
{
    GPtrArray *names = g_hash_table_lookup(calls->mentions, from);
    if (!names)
        g_hash_table_insert(calls->mentions, (gpointer)from, names = g_ptr_array_new());
    g_ptr_array_add(names, (gpointer)to);
}

static void add_outline(call_graph *calls, const outline *o)
{
    for (guint i = 0; i < o->definitions->len; i++) {
        const definition *d = &g_array_index(o->definitions, definition, i);
        for (const token *t = d->body; t < d->end; t++) {
            /* Among overloads, a function's own name may mean any. Their symbols tell them apart. */
            if (token_is_word(t) && t->text != d->name->text)
                add_mention(calls, d->name->text, t->text);
        }
    }
}

call_graph *calls_new(const GPtrArray *units)
{
    call_graph *calls = g_new(call_graph, 1);
    calls->mentions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    calls->reached = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        if (u->outline)
            add_outline(calls, u->outline);
        for (guint n = 0; n < u->object->mentions->len; n++) {
            const mention *m = &g_array_index(u->object->mentions, mention, n);
            add_mention(calls, m->from, m->to);
        }
    }
    return calls;
}

void calls_free(call_graph *calls)
{
    g_hash_table_unref(calls->mentions);
    g_hash_table_unref(calls->reached);
    g_free(calls);
}

static void visit(const call_graph *calls, const char *name, GHashTable *reached)
{
    const GPtrArray *names = g_hash_table_lookup(calls->mentions, name);
    for (guint i = 0; names && i < names->len; i++) {
        if (g_hash_table_add(reached, names->pdata[i]))
            visit(calls, names->pdata[i], reached);
    }
}

bool calls_reach(const call_graph *calls, const function *from, const function *to)
{
    GHashTable *reached = g_hash_table_lookup(calls->reached, from);
    if (!reached) {
        g_hash_table_insert(calls->reached, (gpointer)from, reached = g_hash_table_new(NULL, NULL));
        visit(calls, from->symbol, reached);
        visit(calls, from->name, reached);
    }
    return g_hash_table_contains(reached, to->symbol) || g_hash_table_contains(reached, to->name);
}
