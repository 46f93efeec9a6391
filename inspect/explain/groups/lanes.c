/* Vectors that are put together from pieces, or rearranged among themselves. */
#include "inspect/explain/groups/groups.h"

static bool yields_vector(const node *n) { return n->result && n->result->bank == BANK_VECTOR; }

static bool rearranges(const node *n)
{
    return yields_vector(n) && (n->operation == OPERATION_INSERT || n->operation == OPERATION_SHUFFLE);
}

static bool loads_one_lane(const node *n)
{
    return n->memory && n->memory->use & USE_READ && operand_bytes(n->memory) <= sizeof(uint64_t) &&
           (n->operation == OPERATION_LOAD || rearranges(n));
}

static bool merges(const node *n) { return rearranges(n) || (loads_one_lane(n) && yields_vector(n)); }

/* A tree of inserts and shuffles whose leaves are all scalar loads. */
void find_lane_by_lane(graph *g, node *n)
{
    if (!merges(n) || n->steers || nodes_all(n->users, merges))
        return;
    g_autoptr(nodes) tree = nodes_of(n);
    unsigned loads = 0;
    EACH (piece, tree) {
        if (piece->memory ? !loads_one_lane(piece) : !rearranges(piece) && piece->operation != OPERATION_MOVE)
            return;
        loads += piece->memory != NULL;
        for (unsigned i = 0; i < piece->input_count; i++) {
            if (piece->inputs[i].producers->len != 1)
                return;
            nodes_add_all(tree, piece->inputs[i].producers);
        }
    }
    if (loads < 2)
        return;
    g_autofree char *name = g_strdup_printf("building a vector lane by lane, from %u loads", loads);
    add_group(g, n, tree,
              (caption){"lane-by-lane", name,
                        "No single load fetches these elements, so each is loaded and put in its place: a "
                        "gather by hand."});
}

/* A table of lane numbers, as `vpermt2ps` takes, comes from a fixed address. */
static bool is_table(const node *n)
{
    return n->operation == OPERATION_CONSTANT || (n->memory && n->input_count == 0 && !address_base(n));
}

static bool is_row(const input *in) { return !nodes_all(original(in)->producers, is_table); }

static const input *last_row(const node *n)
{
    for (unsigned i = n->input_count; i-- > 0;)
        if (is_row(&n->inputs[i]))
            return &n->inputs[i];
    return NULL;
}

static bool mixes_two(const node *n)
{
    for (unsigned i = 0; rearranges(n) && !n->memory && i < n->input_count; i++)
        if (is_row(&n->inputs[i]) && !same_value(&n->inputs[i], last_row(n)))
            return true;
    return false;
}

static bool passes_on(const node *n)
{
    return mixes_two(n) || (is_copy(n) && nodes_all(n->users, mixes_two));
}

/* The distinct vectors that enter the network on the way to `tops`. */
static unsigned count_rows(const nodes *network, const nodes *tops)
{
    g_autoptr(nodes) cone = nodes_of(NULL);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    nodes_add_all(cone, tops);
    EACH (n, cone) {
        for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
            node *from = maker(in);
            bool is_inner = from && nodes_have(network, from), is_new = !is_inner && is_row(in);
            nodes_add(cone, is_inner ? from : NULL);
            for (guint i = 0; is_new && i < rows->len; i++)
                is_new = !same_value(rows->pdata[i], in);
            if (is_new)
                g_ptr_array_add(rows, (input *)in);
        }
    }
    return rows->len;
}

/* The high and the low interleave of two rows meet nowhere but in those rows. */
static void add_twins(const graph *g, const node *n, nodes *network)
{
    for (node *other = g->nodes; mixes_two(n) && other < g->nodes + g->count; other++)
        if (other->region == n->region && mixes_two(other) && same_value(last_row(other), last_row(n)))
            nodes_add(network, other);
}

/* n vectors go in and n come out, each of which draws on all that went in. */
void find_register_transposition(graph *g, node *n)
{
    enum { MIN_ROWS = 4 };
    if (!mixes_two(n) || nodes_find(n->users, passes_on))
        return;
    g_autoptr(nodes) network = nodes_of(n);
    g_autoptr(nodes) columns = nodes_of(NULL);
    EACH (step, network) {
        EACH (source, step->sources)
            nodes_add(network, passes_on(source) && source->region == n->region ? source : NULL);
        EACH (user, step->users)
            nodes_add(network, passes_on(user) && user->region == n->region ? user : NULL);
        add_twins(g, step, network);
        nodes_add(columns, nodes_find(step->users, passes_on) ? NULL : step);
    }
    if (columns->len < MIN_ROWS || count_rows(network, columns) != columns->len)
        return;
    EACH (column, columns) {
        g_autoptr(nodes) alone = nodes_of(column);
        if (count_rows(network, alone) != columns->len)
            return;
    }
    g_autofree char *name = g_strdup_printf("a transposition of %u vectors in registers", columns->len);
    add_group(g, n, network,
              (caption){"register-transposition", name,
                        "Rounds of shuffles turn rows into columns, which is cheaper than loading a column "
                        "element by element."});
}

void find_joined_halves(graph *g, node *n)
{
    if (n->operation != OPERATION_INSERT || !yields_vector(n) || n->input_count + (n->memory != NULL) != 2)
        return;
    unsigned half = operand_bytes(n->result) / 2;
    const node *low = maker(&n->inputs[0]);
    const operand *high = n->memory ? n->memory : n->inputs[1].operand;
    if (!low || operand_bytes(low->result) != half || operand_bytes(high) != half || immediate(n) != 1 ||
        (!n->memory && same_value(&n->inputs[0], &n->inputs[1])))
        return;
    add_alone(g, n,
              (caption){"join-halves", "joining two halves into one vector",
                        is_gather(low) && low->memory && low->memory->lane_bytes == 4
                            ? "A vector holds half as many 64-bit addresses as 32-bit elements, so it takes "
                              "two gathers to fill one."
                            : "The halves were made apart, and what follows works on the full width."});
}
