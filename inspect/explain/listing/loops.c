/* Finds loops. An edge to an entry that dominates its source closes a natural one. Any other cycle has
 * several ways in, as when gcc copies the test for "too short for a vector" to both ends of the loop around
 * it. */
#include "inspect/explain/listing/internals.h"

/* The nodes are the entries and, after them, a root that leads to every way in. */
typedef struct {
    const listing *listing;
    int root;
    GArray **predecessors;
    int *order, ordered; /* in postorder */
    int *rank;           /* a node's place in that, from 1; 0 if unseen */
    int *dominator;
    int *earlier;     /* how many nodes had their rank when the search came to this one */
    bool *is_head;    /* of a loop found so far */
    int *seen, walks; /* the number of the last walk that came by */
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
        if (!g->rank[at])
            g->earlier[at] = g->ordered;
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

static bool closes_natural_loop(const graph *g, int from, int head)
{
    return g->rank[from] <= g->rank[head] && common_dominator(g, from, head) == head;
}

/* The entries from which a step leads back to `head`: those that it dominates, or the others. */
static GArray *latches(const graph *g, int head, bool is_natural)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint p = 0; p < g->predecessors[head]->len; p++) {
        int from = g_array_index(g->predecessors[head], int, p);
        if (from != g->root && closes_natural_loop(g, from, head) == is_natural)
            g_array_append_val(found, from);
    }
    return found;
}

/* What leads to the pending entries without passing `head` or another head, lies in the same loop, and was
 * reached by the search from `top`. */
static GArray *walk_back(graph *g, GArray *pending, int head, int top)
{
    const listing_entry *entries = g->listing->entries;
    GArray *body = g_array_new(FALSE, FALSE, sizeof(int));
    g->walks++;
    while (pending->len) {
        int at = pop(pending);
        if (g->rank[at] > g->rank[top] || g->rank[at] <= g->earlier[top] || g->seen[at] == g->walks ||
            entries[at].loop != entries[head].loop || (g->is_head[at] && at != head))
            continue;
        g->seen[at] = g->walks;
        g_array_append_val(body, at);
        if (at != head)
            g_array_append_vals(pending, g->predecessors[at]->data, g->predecessors[at]->len);
    }
    return body;
}

/* Outer loops come first, so an inner one takes its entries over from the one around it. */
static int add_loop(listing *l, int head, const GArray *body)
{
    int index = (int)l->loop_count++, parent = l->entries[head].loop;
    listing_loop loop = {head, head, head, parent, parent == NONE ? 1 : l->loops[parent].depth + 1};
    for (guint i = 0; i < body->len; i++) {
        int at = g_array_index(body, int, i);
        l->entries[at].loop = index;
        loop.first = MIN(loop.first, at);
        loop.last = MAX(loop.last, at);
    }
    g_array_append_val(l->internals->loops, loop);
    l->loops = &g_array_index(l->internals->loops, listing_loop, 0);
    return index;
}

static void add_natural_loop(graph *g, listing *l, int head)
{
    g_autoptr(GArray) pending = latches(g, head, true);
    g_autoptr(GArray) body = walk_back(g, pending, head, head);
    if (body->len) {
        add_loop(l, head, body);
        g->is_head[head] = true;
    }
}

static bool is_way_in(const graph *g, int loop, int entry)
{
    for (guint p = 0; p < g->predecessors[entry]->len; p++) {
        int from = g_array_index(g->predecessors[entry], int, p);
        if (from == g->root || g->listing->entries[from].loop != loop)
            return true;
    }
    return false;
}

static int descending(gconstpointer a, gconstpointer b) { return *(const int *)b - *(const int *)a; }

/* A way in is a head only if control can come round to it without passing another. Else a jump into the
 * middle of a loop would cut each pass in two. */
static void choose_heads(graph *g, listing *l, int loop, GArray *body, int top)
{
    g_array_sort(body, descending);
    const int *members = &g_array_index(body, int, 0), *end = members + body->len;
    for (const int *at = members; at < end; at++)
        g->is_head[*at] = is_way_in(g, loop, *at);
    for (const int *at = members; at < end; at++) {
        if (!g->is_head[*at])
            continue;
        g_autoptr(GArray) pending = latches(g, *at, false);
        g_array_unref(walk_back(g, pending, *at, top));
        g->is_head[*at] = g->seen[*at] == g->walks;
        if (g->is_head[*at]) {
            l->loops[loop].head = *at;
            facts_of(l, *at)->shared_head_depth = l->loops[loop].depth;
        }
    }
}

/* The cycles through `start` that are no natural loop of it. The search met `start` before the rest of them.
 */
static void add_loop_with_several_ways_in(graph *g, listing *l, int start)
{
    g_autoptr(GArray) pending = latches(g, start, false);
    g_autoptr(GArray) body = walk_back(g, pending, start, start);
    if (g->is_head[start] || g->seen[start] != g->walks)
        return;
    g_array_append_vals(pending, g->predecessors[start]->data, g->predecessors[start]->len);
    g_autoptr(GArray) whole = walk_back(g, pending, start, start);
    choose_heads(g, l, add_loop(l, start, whole), whole, start);
}

static int by_place(gconstpointer a, gconstpointer b, gpointer loops)
{
    const listing_loop *x = (listing_loop *)loops + *(const int *)a,
                       *y = (listing_loop *)loops + *(const int *)b;
    return x->first != y->first ? x->first - y->first : (int)x->depth - (int)y->depth;
}

static void sort_loops(listing *l)
{
    g_autofree listing_loop *old = g_memdup2(l->loops, l->loop_count * sizeof *old);
    g_autofree int *place = g_new0(int, l->loop_count + 1);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)l->loop_count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_place, old);
    for (int i = 0; i < (int)l->loop_count; i++) {
        listing_loop *loop = &l->loops[i];
        *loop = old[g_array_index(order, int, i)];
        place[g_array_index(order, int, i)] = i;
        loop->parent = loop->parent == NONE ? NONE : place[loop->parent];
    }
    for (listing_entry *e = l->entries; e < l->entries + l->count; e++)
        e->loop = e->loop == NONE ? NONE : place[e->loop];
}

bool listing_begins_pass(const listing *l, int loop, int entry)
{
    return l->loops[loop].head == entry || (facts_of(l, entry)->shared_head_depth == l->loops[loop].depth &&
                                            listing_loop_holds(l, loop, entry));
}

void listing_find_loops(listing *l)
{
    g_autoptr(GPtrArray) predecessors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < l->count; i++)
        g_ptr_array_add(predecessors, g_array_new(FALSE, FALSE, sizeof(int)));
    g_autofree int *order = g_new0(int, l->count + 1), *rank = g_new0(int, l->count + 1);
    g_autofree int *dominator = g_new0(int, l->count + 1), *seen = g_new0(int, l->count + 1);
    g_autofree int *earlier = g_new0(int, l->count + 1);
    g_autofree bool *is_head = g_new0(bool, l->count + 1);
    graph g = {
        l, (int)l->count, (GArray **)predecessors->pdata, order, 0, rank, dominator, earlier, is_head, seen,
        0};
    connect(&g);
    find_dominators(&g);
    for (int n = g.ordered - 1; n >= 0; n--) {
        add_loop_with_several_ways_in(&g, l, order[n]);
        add_natural_loop(&g, l, order[n]);
    }
    sort_loops(l);
}
