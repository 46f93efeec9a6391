/* Finds natural loops: an edge to an entry that dominates its source closes one. */
#include "inspect/explain/listing/internals.h"

/* The nodes are the entries and, after them, a root that leads to every way in. */
typedef struct {
    const listing *listing;
    int root;
    GArray **predecessors;
    int *order, ordered; /* in postorder */
    int *rank;           /* a node's place in that, from 1; 0 if unseen */
    int *dominator;
} graph;

static int successor(const listing *l, int entry, int which)
{
    if (which == 0)
        return entry_after(l, entry);
    return flow_at(l, entry) == FLOW_CALL ? NONE : l->entries[entry].destination;
}

static int pop(GArray *stack)
{
    int top = g_array_index(stack, int, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return top;
}

static void search_from(graph *g, int start)
{
    g_array_append_val(g->predecessors[start], g->root);
    if (g->rank[start])
        return;
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(path, start);
    while (path->len) {
        int at = g_array_index(path, int, path->len - 1), unseen = NONE;
        g->rank[at] = NONE;
        for (int which = 0; which < 2; which++) {
            int next = successor(g->listing, at, which);
            unseen = next != NONE && !g->rank[next] ? next : unseen;
        }
        if (unseen != NONE) {
            g_array_append_val(path, unseen);
        } else {
            g->order[g->ordered++] = pop(path);
            g->rank[at] = g->ordered;
        }
    }
}

/* Padding that nothing reaches falls into the loop after it, but is no second way in. */
static bool is_padding(const listing *l, int entry)
{
    const instruction *in = l->entries[entry].decoded;
    return !in || g_str_equal(in->mnemonic, "nop") || g_str_equal(in->mnemonic, "int3");
}

static void connect(graph *g)
{
    const listing *l = g->listing;
    search_from(g, 0);
    for (int i = 0; i < g->root; i++) {
        if (flow_at(l, i) == FLOW_CALL && l->entries[i].destination != NONE)
            search_from(g, l->entries[i].destination);
    }
    for (int i = 0; i < g->root; i++) {
        if (!g->rank[i] && !is_padding(l, i))
            search_from(g, i);
    }
    g->rank[g->root] = g->ordered + 1;
    for (int i = 0; i < g->root; i++) {
        for (int which = 0; g->rank[i] && which < 2; which++) {
            if (successor(l, i, which) != NONE)
                g_array_append_val(g->predecessors[successor(l, i, which)], i);
        }
    }
}

static int common_dominator(const graph *g, int a, int b)
{
    while (a != b) {
        if (g->rank[a] < g->rank[b])
            a = g->dominator[a];
        else
            b = g->dominator[b];
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration. */
static void find_dominators(graph *g)
{
    for (int i = 0; i < g->root; i++)
        g->dominator[i] = NONE;
    g->dominator[g->root] = g->root;
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = g->ordered - 1; n >= 0; n--) {
            int at = g->order[n], best = NONE;
            for (guint p = 0; p < g->predecessors[at]->len; p++) {
                int from = g_array_index(g->predecessors[at], int, p);
                if (g->dominator[from] != NONE)
                    best = best == NONE ? from : common_dominator(g, best, from);
            }
            changed |= g->dominator[at] != best;
            g->dominator[at] = best;
        }
    }
}

/* Outer heads come first, so an inner loop takes its entries over from the one around it. */
static void add_loop(const graph *g, listing *l, int head)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint p = 0; p < g->predecessors[head]->len; p++) {
        int from = g_array_index(g->predecessors[head], int, p);
        if (g->rank[from] <= g->rank[head] && common_dominator(g, from, head) == head)
            g_array_append_val(pending, from);
    }
    if (!pending->len)
        return;
    int index = (int)l->loop_count++, parent = l->entries[head].loop;
    listing_loop loop = {head, head, head, parent, parent == NONE ? 1 : l->loops[parent].depth + 1};
    l->entries[head].loop = index;
    while (pending->len) {
        int at = pop(pending);
        if (l->entries[at].loop == index)
            continue;
        l->entries[at].loop = index;
        loop.first = MIN(loop.first, at);
        loop.last = MAX(loop.last, at);
        g_array_append_vals(pending, g->predecessors[at]->data, g->predecessors[at]->len);
    }
    g_array_append_val(l->internals->loops, loop);
    l->loops = &g_array_index(l->internals->loops, listing_loop, 0);
}

static int by_place(gconstpointer a, gconstpointer b)
{
    const listing_loop *x = a, *y = b;
    return x->first != y->first ? x->first - y->first : (int)x->depth - (int)y->depth;
}

/* A loop is known by its head while the indexes change. */
static void sort_loops(listing *l)
{
    g_autofree listing_loop *old = g_memdup2(l->loops, l->loop_count * sizeof *old);
    g_autofree int *of_head = g_new0(int, l->count);
    g_array_sort(l->internals->loops, by_place);
    for (size_t i = 0; i < l->loop_count; i++) {
        listing_loop *loop = &l->loops[i];
        of_head[loop->head] = (int)i;
        loop->parent = loop->parent == NONE ? NONE : of_head[old[loop->parent].head];
    }
    for (listing_entry *e = l->entries; e < l->entries + l->count; e++)
        e->loop = e->loop == NONE ? NONE : of_head[old[e->loop].head];
}

void listing_find_loops(listing *l)
{
    g_autoptr(GPtrArray) predecessors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < l->count; i++)
        g_ptr_array_add(predecessors, g_array_new(FALSE, FALSE, sizeof(int)));
    g_autofree int *order = g_new0(int, l->count + 1), *rank = g_new0(int, l->count + 1);
    g_autofree int *dominator = g_new0(int, l->count + 1);
    graph g = {l, (int)l->count, (GArray **)predecessors->pdata, order, 0, rank, dominator};
    connect(&g);
    find_dominators(&g);
    for (int n = g.ordered - 1; n >= 0; n--)
        add_loop(&g, l, order[n]);
    sort_loops(l);
}
