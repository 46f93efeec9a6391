/* Builds the graph of values from the listing's reaching definitions. */
#include "inspect/explain/groups/graph.h"

enum { X86_SP = 4, X86_FRAME = 5, A64_FRAME = 29 };

static bool is_general(const operand *o, unsigned number)
{
    return o->bank == BANK_GENERAL && o->start == REGISTER_LOCATION(general) + number * sizeof(uint64_t);
}

bool is_stack_pointer(const graph *g, const operand *o)
{
    return is_general(o, g->listing->isa == ISA_X86 ? X86_SP : A64_SP);
}

static void read_operands(const graph *g, node *n)
{
    bool writes_flags_alone = n->operation == OPERATION_COMPARE;
    for (size_t i = 0; i < n->effects.count; i++) {
        const operand *o = &n->effects.operands[i];
        if (o->bank == BANK_MEMORY)
            n->memory = n->memory ? n->memory : o;
        else if (o->use & USE_GOVERNING)
            n->mask = n->mask ? n->mask : o;
        else if (o->use & USE_WRITTEN && !(o->use & USE_ADDRESS) && o->bank != BANK_FLAGS && !n->result &&
                 !writes_flags_alone && !is_stack_pointer(g, o))
            n->result = o;
    }
}

static void describe_node(graph *g, int entry)
{
    const explanation *e = g->explanation;
    const description *d = &e->descriptions[entry];
    node *n = &g->nodes[entry];
    *n = (node){.entry = entry,
                .loop = g->listing->entries[entry].loop,
                .instruction = g->listing->entries[entry].decoded,
                .operation = d->operation,
                .element_bytes = d->element_bytes,
                .is_vector = d->is_vector,
                .is_float = d->is_float,
                .seen = e->sightings && e->sightings[entry].executions ? &e->sightings[entry] : NULL,
                .sources = nodes_of(NULL),
                .users = nodes_of(NULL),
                .addressers = nodes_of(NULL),
                .maskers = nodes_of(NULL),
                .flaggers = nodes_of(NULL),
                .readers = nodes_of(NULL)};
    if (n->instruction)
        n->effects = listing_effects(g->listing, entry);
    read_operands(g, n);
}

/* The input that the operand belongs to, or null if it is not data. */
static input *input_for(const graph *g, node *n, const operand *o)
{
    if (!(o->use & USE_READ) || o->use & (USE_ADDRESS | USE_GOVERNING) || o->bank == BANK_FLAGS ||
        (n->memory && is_stack_pointer(g, o)))
        return NULL;
    if (o->bank == BANK_ZA && n->input_count && n->inputs[n->input_count - 1].operand->bank == BANK_ZA)
        return &n->inputs[n->input_count - 1];
    if (n->input_count == MAX_INPUTS)
        return NULL;
    n->inputs[n->input_count] = (input){o, nodes_of(NULL)};
    return &n->inputs[n->input_count++];
}

static void link_operand(graph *g, node *n, size_t index)
{
    const operand *o = &n->effects.operands[index];
    /* `xor a, a` names a register but does not depend on it. */
    if (o->bank == BANK_MEMORY || o->use == USE_WRITTEN || (n->operation == OPERATION_ZERO && !n->memory))
        return;
    input *in = input_for(g, n, o);
    for (const int *p = listing_producers(g->listing, n->entry, index); *p != NONE; p++) {
        node *from = &g->nodes[*p];
        if (in) {
            nodes_add(in->producers, from);
            nodes_add(n->sources, from);
            nodes_add(from->users, n);
        } else if (is_stack_pointer(g, o)) {
            continue;
        } else if (o->bank == BANK_FLAGS) {
            nodes_add(n->flaggers, from);
        } else {
            nodes_add(o->use & USE_GOVERNING ? n->maskers : n->addressers, from);
        }
        nodes_add(from->readers, n);
    }
}

static bool reads_stack_pointer(const graph *g, const node *n)
{
    return !n->memory && n->input_count == 1 && is_stack_pointer(g, n->inputs[0].operand);
}

static bool lies_in_frame(const graph *g, const node *n)
{
    const operand *base = NULL;
    for (size_t i = 0; n->memory && i < n->effects.count; i++) {
        const operand *o = &n->effects.operands[i];
        if (!(o->use & USE_ADDRESS))
            continue;
        if (base)
            return false;
        base = o;
    }
    if (!base || is_stack_pointer(g, base))
        return base != NULL;
    return is_general(base, g->listing->isa == ISA_X86 ? X86_FRAME : A64_FRAME) && n->addressers->len == 1 &&
           reads_stack_pointer(g, n->addressers->pdata[0]);
}

/* Such a load or store steers by its pointer, not by its data. */
static bool steps_its_pointer(const node *n)
{
    const operand *base = address_base(n);
    return n->memory && base && base->use & USE_WRITTEN;
}

static void mark_steering(graph *g)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (node *n = g->nodes; n < g->nodes + g->count; n++) {
        g_ptr_array_extend(pending, n->addressers, NULL, NULL);
        if (n->operation == OPERATION_BRANCH)
            g_ptr_array_add(pending, n);
    }
    EACH (n, pending) {
        if (n->steers || steps_its_pointer(n))
            continue;
        n->steers = true;
        g_ptr_array_extend(pending, n->sources, NULL, NULL);
        g_ptr_array_extend(pending, n->flaggers, NULL, NULL);
    }
}

static void mark_regions(graph *g)
{
    const listing *l = g->listing;
    g_autofree bool *is_outer = g_new0(bool, l->loop_count + 1);
    g_autofree bool *is_joined = g_new0(bool, l->count + 1);
    g_autofree bool *is_called = g_new0(bool, l->count + 1);
    for (size_t i = 0; i < l->loop_count; i++)
        if (l->loops[i].parent != NONE)
            is_outer[l->loops[i].parent] = true;
    for (size_t i = 0; i < l->count; i++) {
        const listing_entry *entry = &l->entries[i];
        flow way = entry->decoded ? entry->decoded->flow : FLOW_NEXT;
        is_joined[i + 1] |= way != FLOW_NEXT && way != FLOW_CALL;
        if (entry->destination != NONE)
            (way == FLOW_CALL ? is_called : is_joined)[entry->destination] = true;
    }

    int block = 0, function = 0;
    for (node *n = g->nodes; n < g->nodes + g->count; n++) {
        function = is_called[n->entry] ? n->entry : function;
        block = is_called[n->entry] || is_joined[n->entry] ? n->entry : block;
        n->function = function;
        n->region = n->loop != NONE && !is_outer[n->loop] ? l->loops[n->loop].head : block;
    }
}

graph *graph_new(explanation *e)
{
    graph *g = g_new(graph, 1);
    *g = (graph){e, e->listing, g_new0(node, e->listing->count), e->listing->count,
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t i = 0; i < g->count; i++)
        describe_node(g, (int)i);
    for (node *n = g->nodes; n < g->nodes + g->count; n++)
        for (size_t i = 0; i < n->effects.count; i++)
            link_operand(g, n, i);
    for (node *n = g->nodes; n < g->nodes + g->count; n++)
        n->on_stack = lies_in_frame(g, n);
    mark_steering(g);
    mark_regions(g);
    return g;
}

void graph_free(graph *g)
{
    for (node *n = g->nodes; n < g->nodes + g->count; n++) {
        nodes *sets[] = {n->sources, n->users, n->addressers, n->maskers, n->flaggers, n->readers};
        for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
            g_ptr_array_unref(sets[i]);
        for (unsigned i = 0; i < n->input_count; i++)
            g_ptr_array_unref(n->inputs[i].producers);
    }
    g_hash_table_unref(g->open_groups);
    g_free(g->nodes);
    g_free(g);
}
