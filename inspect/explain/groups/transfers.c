/* Data on its way to memory: results, packed copies, and transposition through ZA. */
#include "inspect/explain/groups/groups.h"

static const operand *za_operand(const node *n, unsigned use)
{
    for (size_t i = 0; i < n->effects.count; i++)
        if (n->effects.operands[i].bank == BANK_ZA && n->effects.operands[i].use & use)
            return &n->effects.operands[i];
    return NULL;
}

static bool fills_za(const node *n)
{
    return (n->operation == OPERATION_LOAD || n->operation == OPERATION_TO_ZA) && za_operand(n, USE_WRITTEN);
}

static bool drains_za(const node *n)
{
    return (n->operation == OPERATION_STORE || n->operation == OPERATION_FROM_ZA) && za_operand(n, USE_READ);
}

static bool is_vertical(const operand *slice) { return slice->stride != slice->lane_bytes; }

static bool is_store(const node *n)
{
    return n->operation == OPERATION_STORE || n->operation == OPERATION_SCATTER;
}

static void add_stores_of(const node *n, nodes *members)
{
    EACH (user, n->users)
        nodes_add(members, n->operation == OPERATION_FROM_ZA && is_store(user) ? user : NULL);
}

void find_za_transposition(graph *g, node *n)
{
    if (!drains_za(n))
        return;
    g_autoptr(nodes) members = nodes_of(NULL);
    EACH (source, n->sources) {
        if (!fills_za(source) ||
            is_vertical(za_operand(source, USE_WRITTEN)) == is_vertical(za_operand(n, USE_READ)))
            continue;
        nodes_add(members, source);
        EACH (load, source->sources)
            nodes_add(members, load->operation == OPERATION_LOAD && !fills_za(load) ? load : NULL);
    }
    if (members->len == 0)
        return;
    nodes_add(members, n);
    add_stores_of(n, members);
    /* Unrolled copies of the two loops belong together, so the loop around them anchors the group. */
    int outer = n->loop == NONE ? NONE : g->listing->loops[n->loop].parent;
    add_group(g, outer == NONE ? n : &g->nodes[g->listing->loops[outer].head], members,
              (caption){"za-transposition", "transposition through ZA",
                        "Slices go into a tile one way and come out the other, so rows become columns. An "
                        "outer product needs a column of A as one vector."});
}

static void add_stored_sums(graph *g, node *n, const nodes *members)
{
    bool is_c = false;
    EACH (member, members)
        is_c |= member->seen && member->seen->matrix == MATRIX_C && member->seen->content != CONTENT_OTHER;
    add_group(g, n, members, (caption){"store-sums", is_c ? "storing C" : "storing the sums", NULL});
}

void find_za_store(graph *g, node *n)
{
    /* Only a run shows the sums that another function has left in ZA. */
    if (!drains_za(n) || !((n->seen && n->seen->content == CONTENT_SUM) || carries_products(n)))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    add_stores_of(n, members);
    if (nodes_find(members, is_store))
        add_stored_sums(g, n, members);
}

void find_stored_sums(graph *g, node *n)
{
    g_autoptr(nodes) members = is_store(n) && !n->on_stack && carries_products(n) ? nodes_of(n) : NULL;
    if (members)
        add_stored_sums(g, n, members);
}

static bool only_moves(const node *n)
{
    switch (n->operation) {
    case OPERATION_LOAD: return !n->on_stack;
    case OPERATION_GATHER:
    case OPERATION_MOVE:
    case OPERATION_SHUFFLE:
    case OPERATION_INSERT:
    case OPERATION_EXTRACT: return true;
    default: return false;
    }
}

static bool has_elements(const node *n) { return elements_of(n) != NULL; }

static bool reads_memory(const node *n) { return n->memory && n->memory->use & USE_READ; }

void find_packing(graph *g, node *n)
{
    if (!is_store(n) || n->on_stack || n->loop == NONE || !nodes_all(n->sources, only_moves))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    nodes_add_sources(members, only_moves);
    EACH (member, members)
        if (member->loop != n->loop || (member->sources->len && !nodes_all(member->sources, only_moves)))
            return;
    const node *witness = nodes_find(members, has_elements);
    g_autofree char *name = witness ? g_strdup_printf("packing %s", elements_of(witness)) : NULL;
    if (name)
        add_group(g, n, members,
                  (caption){"packing", name,
                            "The elements are copied to a buffer, so that the multiply loop can read them in "
                            "the order it needs."});
    else if (nodes_find(members, reads_memory))
        add_group(g, n, members, (caption){"copy", "copying from one place in memory to another", NULL});
}
