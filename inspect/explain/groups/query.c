/* Sets of nodes, and the questions about values that every recogniser asks. */
#include "inspect/explain/groups/graph.h"

#include <string.h>

nodes *nodes_of(node *first)
{
    nodes *set = g_ptr_array_new();
    nodes_add(set, first);
    return set;
}

bool nodes_have(const nodes *set, const node *n)
{
    for (guint i = 0; i < set->len; i++)
        if (set->pdata[i] == n)
            return true;
    return false;
}

void nodes_add(nodes *set, node *n)
{
    if (n && !nodes_have(set, n))
        g_ptr_array_add(set, n);
}

void nodes_add_all(nodes *set, const nodes *more)
{
    EACH (n, more)
        nodes_add(set, n);
}

node *nodes_find(const nodes *set, node_test *test)
{
    EACH (n, set)
        if (test(n))
            return n;
    return NULL;
}

bool nodes_all(const nodes *set, node_test *test)
{
    EACH (n, set)
        if (!test(n))
            return false;
    return set->len > 0;
}

void nodes_add_sources(nodes *set, node_test *test)
{
    EACH (n, set)
        EACH (source, n->sources)
            if (test(source))
                nodes_add(set, source);
}

unsigned operand_bytes(const operand *o) { return o ? o->lanes * o->lane_bytes : 0; }

const operand *address_base(const node *n)
{
    for (size_t i = 0; i < n->effects.count; i++)
        if (n->effects.operands[i].use & USE_ADDRESS)
            return &n->effects.operands[i];
    return NULL;
}

/* The class also holds subtraction and negation. */
bool is_addition(const node *n)
{
    return n->operation == OPERATION_ADD && !strstr(n->instruction->mnemonic, "sub") &&
           !strstr(n->instruction->mnemonic, "neg");
}

bool is_copy(const node *n)
{
    return n->operation == OPERATION_MOVE && !n->memory && n->input_count == 1 && n->result &&
           n->result->bank == n->inputs[0].operand->bank;
}

const input *original(const input *in)
{
    enum { MAX_COPIES = 8 }; /* copies can form a ring */
    for (int i = 0; i < MAX_COPIES && in->producers->len == 1 && is_copy(in->producers->pdata[0]); i++)
        in = ((node *)in->producers->pdata[0])->inputs;
    return in;
}

node *maker(const input *in)
{
    const nodes *producers = original(in)->producers;
    return producers->len == 1 ? producers->pdata[0] : NULL;
}

/* A subscript moves an operand's start within its register. */
static size_t register_of(const operand *o)
{
    return o->bank == BANK_VECTOR ? (o->start - REGISTER_LOCATION(vector)) / MAX_VECTOR_BYTES
                                  : location_offset(o->start);
}

bool same_value(const input *a, const input *b)
{
    a = original(a);
    b = original(b);
    if (register_of(a->operand) != register_of(b->operand) || a->producers->len != b->producers->len)
        return false;
    EACH (n, a->producers)
        if (!nodes_have(b->producers, n))
            return false;
    return true;
}

int64_t immediate(const node *n)
{
    const char *last = n->instruction ? strrchr(n->instruction->text, ',') : NULL;
    if (!last)
        return -1;
    last += strspn(last, ", #");
    return g_ascii_isdigit(*last) ? g_ascii_strtoll(last, NULL, 0) : -1;
}

bool lies_in(const graph *g, const node *n, int loop)
{
    return loop == NONE || listing_loop_holds(g->listing, loop, n->entry);
}
