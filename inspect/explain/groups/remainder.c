/* Tells the scalar code that finishes a vector loop from scalar code that merely stands near one. */
#include "inspect/explain/groups/groups.h"

/* Where the two part in the nest: the loop that holds both, and the outermost that holds each alone. */
typedef struct {
    int shared, vector, scalar; /* each may be NONE */
} parting;

static int outermost_without(const graph *g, const node *n, const node *other)
{
    int found = NONE;
    for (int loop = n->loop; !lies_in(g, other, loop); loop = g->listing->loops[loop].parent)
        found = loop;
    return found;
}

/* Whether control gets from one to the other within a pass of the shared loop. A fallback for overlapping
 * matrices runs in place of the vector loop, not after it. */
static bool comes_after(const graph *g, const node *first, const node *then, int shared)
{
    int head = shared == NONE ? NONE : g->listing->loops[shared].head;
    g_autofree bool *reached = g_new0(bool, g->count);
    g_autoptr(GPtrArray) pending = nodes_of(&g->nodes[first->entry]);
    EACH (n, pending) {
        flow way = n->instruction ? n->instruction->flow : FLOW_NEXT;
        int next[] = {way == FLOW_JUMP || way == FLOW_RETURN ? NONE : n->entry + 1,
                      way == FLOW_CALL ? NONE : g->listing->entries[n->entry].destination};
        for (size_t i = 0; i < G_N_ELEMENTS(next); i++) {
            if (next[i] == NONE || next[i] == head || (size_t)next[i] == g->count || reached[next[i]])
                continue;
            reached[next[i]] = true;
            g_ptr_array_add(pending, &g->nodes[next[i]]);
        }
    }
    return reached[then->entry];
}

static bool is_data(const node *n) { return n->operation != OPERATION_CALL && !n->steers; }

static bool continues_sum(const node *vector, const nodes *scalars)
{
    g_autoptr(nodes) slice = nodes_of(NULL);
    nodes_add_all(slice, scalars);
    nodes_add_sources(slice, is_data);
    return nodes_have(slice, vector);
}

static bool is_index_arithmetic(const node *n) { return n->steers && !n->memory; }

/* Whether the scalar code starts where the vector loop stops: from its counter, or its rounded bound. */
static bool resumes_index(const graph *g, int loop, const nodes *scalars)
{
    g_autoptr(nodes) indexes = nodes_of(NULL);
    EACH (n, scalars)
        nodes_add_all(indexes, n->addressers);
    nodes_add_sources(indexes, is_index_arithmetic);
    EACH (index, indexes) {
        if (index->loop == loop)
            return true;
        EACH (user, index->users)
            if (index->operation == OPERATION_ARITHMETIC && user->operation == OPERATION_COMPARE &&
                lies_in(g, user, loop))
                return true;
    }
    return false;
}

static bool is_store(const node *n) { return n->operation == OPERATION_STORE && !n->on_stack; }

/* As in c[j] += a * b[j], where no sum outlives its pass. */
static bool updates_memory(const node *term)
{
    const node *sum = is_summing(term) ? term : nodes_find(term->users, is_summing);
    const node *store = sum ? nodes_find(sum->users, is_store) : NULL;
    return store && store->region == term->region && !nodes_have(sum->sources, sum);
}

static bool finishes(const graph *g, const node *vector, const node *scalar, const nodes *members)
{
    parting p = {.vector = outermost_without(g, vector, scalar),
                 .scalar = outermost_without(g, scalar, vector)};
    if (p.vector == NONE)
        return false;
    p.shared = g->listing->loops[p.vector].parent;
    if (!comes_after(g, vector, scalar, p.shared))
        return false;
    const loop_sighting *seen = g->explanation->loops;
    if (seen && p.scalar != NONE && seen[p.vector].over != AXIS_NONE && seen[p.scalar].over != AXIS_NONE)
        return seen[p.vector].over == seen[p.scalar].over || continues_sum(vector, members);
    bool are_neighbours = p.vector == vector->loop && (p.scalar == NONE || p.scalar == scalar->loop);
    return continues_sum(vector, members) || resumes_index(g, p.vector, members) ||
           (are_neighbours && p.shared != NONE && updates_memory(vector) && updates_memory(scalar));
}

bool is_remainder(const graph *g, const node *n, const nodes *members)
{
    int tried = NONE;
    for (const node *vector = &g->nodes[n->function];
         vector < g->nodes + g->count && vector->function == n->function; vector++) {
        if (!vector->is_vector || vector->loop == tried || !is_product(vector))
            continue;
        tried = vector->loop;
        if (finishes(g, vector, n, members))
            return true;
    }
    return false;
}
