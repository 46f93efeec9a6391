/* Runs the recognisers and collects their groups. */
#include "inspect/explain/groups/groups.h"

/* An instruction belongs to one group, so the more telling come first. */
static recogniser *const recognisers[] = {
    find_mode_change,
    find_za_handover,
    find_saved_register,
    find_restored_register,
    find_spill,
    find_wide_multiply,
    find_gather_mask,
    find_address_vectors,
    find_gather,
    find_za_transposition,
    find_outer_product,
    find_za_store,
    find_horizontal_sum,
    find_pairwise_sums,
    find_ordered_sum,
    find_merged_sums,
    find_scaled_sums,
    find_lane_by_lane,
    find_register_transposition,
    find_joined_halves,
    find_cleared_sums,
    find_tail,
    find_vector_products,
    find_scalar_products,
    find_stored_sums,
    find_packing,
    find_loop_control,
};

static GArray *entries_of_group(graph *g, const node *anchor, caption c)
{
    char *key = g_strdup_printf("%d %s", anchor->region, c.name);
    GArray *entries = g_hash_table_lookup(g->open_groups, key);
    if (!entries) {
        entries = g_array_new(false, false, sizeof(int));
        instruction_group group = {c.kind, g_strdup(c.name), g_strdup(c.reason), entries};
        g_array_append_val(g->explanation->groups, group);
    }
    g_hash_table_insert(g->open_groups, key, entries);
    return entries;
}

void add_group(graph *g, const node *anchor, const nodes *members, caption c)
{
    GArray *entries = NULL;
    EACH (n, members) {
        if (n->grouped)
            continue;
        n->grouped = true;
        entries = entries ? entries : entries_of_group(g, anchor, c);
        g_array_append_val(entries, n->entry);
    }
}

void add_alone(graph *g, node *n, caption c)
{
    g_autoptr(nodes) members = nodes_of(n);
    add_group(g, n, members, c);
}

const char *elements_of(const node *n)
{
    if (!n->seen || n->seen->content != CONTENT_ELEMENT)
        return NULL;
    return n->seen->matrix == MATRIX_A ? "A" : n->seen->matrix == MATRIX_B ? "B" : NULL;
}

static int compare_entries(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int compare_groups(const void *a, const void *b)
{
    const instruction_group *x = a, *y = b;
    return compare_entries(x->entries->data, y->entries->data);
}

static void index_groups(explanation *e)
{
    for (guint i = 0; i < e->groups->len; i++)
        g_array_sort(g_array_index(e->groups, instruction_group, i).entries, compare_entries);
    g_array_sort(e->groups, compare_groups);
    for (guint i = 0; i < e->groups->len; i++) {
        const GArray *entries = g_array_index(e->groups, instruction_group, i).entries;
        for (guint j = 0; j < entries->len; j++)
            e->group_of[g_array_index(entries, int, j)] = (int)i;
    }
}

void explanation_find_groups(explanation *e)
{
    g_autoptr(graph) g = graph_new(e);
    for (size_t i = 0; i < G_N_ELEMENTS(recognisers); i++)
        for (node *n = g->nodes; n < g->nodes + g->count; n++)
            if (n->instruction && !n->grouped)
                recognisers[i](g, n);
    find_overlap_checks(g);
    index_groups(e);
}
