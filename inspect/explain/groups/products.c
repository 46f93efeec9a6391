/* The multiplying itself: outer products, vectors and scalars. */
#include "inspect/explain/groups/groups.h"

static bool reads_data(const node *n)
{
    return n->memory && n->memory->use & USE_READ && !n->on_stack && !n->steers;
}

static bool prepares_factor(const node *n)
{
    switch (n->operation) {
    case OPERATION_LOAD:
    case OPERATION_BROADCAST:
    case OPERATION_CONVERT:
    case OPERATION_MOVE: return !n->steers;
    default: return false;
    }
}

bool is_product(const node *n)
{
    if (n->operation == OPERATION_OUTER_PRODUCT)
        return true;
    if (n->steers || (n->operation != OPERATION_MULTIPLY && n->operation != OPERATION_WIDE_MULTIPLY &&
                      n->operation != OPERATION_MULTIPLY_ADD))
        return false;
    if (n->is_float || n->is_vector || reads_data(n))
        return true;
    g_autoptr(nodes) factors = nodes_of((node *)n);
    nodes_add_sources(factors, prepares_factor);
    return nodes_find(factors, reads_data) != NULL;
}

static bool is_bare_product(const node *n)
{
    return n && (n->operation == OPERATION_MULTIPLY || n->operation == OPERATION_WIDE_MULTIPLY) &&
           is_product(n);
}

bool is_summing(const node *n)
{
    if (n->operation != OPERATION_ADD)
        return is_product(n) && !is_bare_product(n);
    for (unsigned i = 0; i < n->input_count; i++)
        if (is_bare_product(maker(&n->inputs[i])))
            return true;
    return false;
}

static bool handles_data(const node *n) { return !n->steers && n->operation != OPERATION_CALL; }

bool carries_products(node *n)
{
    g_autoptr(nodes) slice = nodes_of(n);
    EACH (step, slice) {
        if (is_product(step))
            return true;
        EACH (source, step->sources)
            nodes_add(slice, handles_data(source) ? source : NULL);
    }
    return false;
}

/* The product, what fetches its factors nearby, and the addition that takes it. */
static nodes *product_with_helpers(node *n)
{
    nodes *members = nodes_of(n);
    EACH (member, members)
        EACH (source, member->sources)
            nodes_add(members, prepares_factor(source) && source->region == n->region ? source : NULL);
    if (is_bare_product(n))
        EACH (user, n->users)
            nodes_add(members, user->operation == OPERATION_ADD && user->region == n->region ? user : NULL);
    return members;
}

void find_outer_product(graph *g, node *n)
{
    if (n->operation != OPERATION_OUTER_PRODUCT)
        return;
    g_autoptr(nodes) members = product_with_helpers(n);
    add_group(g, n, members,
              (caption){"outer-product", "an outer product",
                        "Every lane of one vector times every lane of the other is added to a tile of ZA: "
                        "with a column of A and a row of B, a step of k for a whole block of C."});
}

/* Without AVX2 a scalar is spread by a shuffle that picks lane 0 throughout. */
static bool is_broadcast(const node *n)
{
    return n->operation == OPERATION_BROADCAST ||
           (n->operation == OPERATION_SHUFFLE && immediate(n) == 0 && n->input_count > 0 &&
            operand_bytes(n->result) == 16 && same_value(n->inputs, &n->inputs[n->input_count - 1]));
}

/* Also one that is built into the multiply: `[rax]{1to16}`, `v1.s[2]`. */
static bool has_broadcast_factor(const node *n)
{
    if (n->memory && n->memory->lanes == 1)
        return true;
    for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
        const operand *o = in->operand;
        bool is_indexed = o->bank == BANK_VECTOR && (o->lanes == 1 || o->stride > o->lane_bytes);
        if (is_indexed || nodes_all(original(in)->producers, is_broadcast))
            return true;
    }
    return false;
}

/* Scaling by alpha or beta also multiplies, but takes a finished sum. */
static bool forms_terms(const node *n)
{
    if (!is_product(n) || n->operation == OPERATION_OUTER_PRODUCT)
        return false;
    if (n->seen && n->seen->content != CONTENT_PRODUCT && n->seen->content != CONTENT_SUM &&
        n->seen->content != CONTENT_OTHER && n->seen->content != CONTENT_ZERO)
        return false;
    if (is_bare_product(n))
        return !nodes_find(n->sources, is_summing) && nodes_find(n->users, is_summing);
    return true;
}

void find_vector_products(graph *g, node *n)
{
    if (!n->is_vector || !forms_terms(n))
        return;
    g_autoptr(nodes) members = product_with_helpers(n);
    bool is_fused = n->operation == OPERATION_MULTIPLY_ADD;
    if (has_broadcast_factor(n))
        add_group(g, n, members,
                  (caption){"broadcast-fma", is_fused ? "broadcast and FMA" : "broadcast, multiply and add",
                            "One number, the same in every lane, multiplies a whole vector, and each lane "
                            "adds to a sum of its own."});
    else
        add_group(g, n, members,
                  (caption){"multiply-add", "multiplying and adding, lane by lane",
                            "Each lane multiplies its own pair of numbers and keeps its own running sum."});
}

void find_scalar_products(graph *g, node *n)
{
    if (n->is_vector || !forms_terms(n))
        return;
    g_autoptr(nodes) members = nodes_of(NULL);
    for (node *other = n; other < g->nodes + g->count; other++) {
        if (other->region != n->region || other->is_vector || !forms_terms(other))
            continue;
        g_autoptr(nodes) more = product_with_helpers(other);
        nodes_add_all(members, more);
    }
    if (is_remainder(g, n, members))
        add_group(g, n, members,
                  (caption){"scalar-remainder", "a scalar remainder",
                            "The vector loop takes only whole passes, so what is left over is done one "
                            "element at a time."});
    else if (n->loop != NONE)
        add_group(g, n, members,
                  (caption){"scalar-multiply-add", "multiplying and adding, one term at a time", NULL});
}
