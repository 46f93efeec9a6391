/* Gathers and what it takes to feed them: addresses, the multiplies behind those, and masks. */
#include "inspect/explain/groups/groups.h"

bool is_gather(const node *n) { return n->operation == OPERATION_GATHER; }

static bool is_gather_or_scatter(const node *n) { return is_gather(n) || n->operation == OPERATION_SCATTER; }

static bool is_half_shift(const node *n, operation direction)
{
    return n && n->operation == direction && n->element_bytes == 8 && n->input_count == 1 &&
           immediate(n) == 32;
}

static bool is_half_multiply(const node *n)
{
    return n && n->operation == OPERATION_WIDE_MULTIPLY && n->element_bytes == 8 && n->input_count > 0;
}

static bool is_wide_add(const node *n) { return n && is_addition(n) && n->element_bytes == 8; }

static bool has_factor(const node *multiply, const input *value)
{
    for (unsigned i = 0; i < multiply->input_count; i++)
        if (same_value(&multiply->inputs[i], value))
            return true;
    return false;
}

/* If `cross` is high(a) * b where `low` is a * b, the shift that takes the high half. */
static node *high_half_for(const node *cross, const node *low)
{
    for (unsigned i = 0; is_half_multiply(cross) && i < cross->input_count; i++) {
        node *shift = maker(&cross->inputs[i]);
        if (is_half_shift(shift, OPERATION_SHIFT_RIGHT) && has_factor(low, shift->inputs) &&
            (cross->input_count == 1 ? low->memory != NULL : has_factor(low, &cross->inputs[i == 0])))
            return shift;
    }
    return NULL;
}

/* Adds the cross products that the shift moves up, if they belong with the product of the low halves. */
static bool add_cross_products(const node *shift, const node *low, nodes *members)
{
    node *top = maker(shift->inputs);
    bool is_pair = is_wide_add(top) && top->input_count == 2;
    node *crosses[] = {is_pair ? maker(&top->inputs[0]) : top, is_pair ? maker(&top->inputs[1]) : top};
    if (!high_half_for(crosses[0], low) || !high_half_for(crosses[1], low))
        return false;
    nodes_add(members, top);
    for (size_t i = 0; i < G_N_ELEMENTS(crosses); i++) {
        node *high = high_half_for(crosses[i], low);
        nodes_add(members, crosses[i]);
        nodes_add(members, high->loop == shift->loop ? high : NULL);
    }
    return true;
}

/* Compilers reorder additions, so other terms may come between the two parts of the product. */
static bool add_low_product(node *sum, const node *shift, nodes *members, unsigned depth)
{
    for (unsigned i = 0; i < sum->input_count; i++) {
        node *term = maker(&sum->inputs[i]);
        if (is_half_multiply(term)
                ? add_cross_products(shift, term, members)
                : depth && is_wide_add(term) && add_low_product(term, shift, members, depth - 1)) {
            nodes_add(members, term);
            return true;
        }
    }
    return false;
}

/* a * b = low(a) * low(b) + ((high(a) * low(b) + low(a) * high(b)) << 32) */
void find_wide_multiply(graph *g, node *n)
{
    enum { MAX_OTHER_TERMS = 3 };
    if (!is_half_shift(n, OPERATION_SHIFT_LEFT))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    node *sum = n;
    for (int i = 0; i <= MAX_OTHER_TERMS && (sum = nodes_find(sum->users, is_wide_add)); i++) {
        nodes_add(members, sum);
        if (!add_low_product(sum, n, members, MAX_OTHER_TERMS))
            continue;
        g_autofree char *reason = g_strconcat(
            "The target has no fast 64-bit vector multiply (vpmullq), so each lane, on its own, multiplies "
            "the low 32 bits, then shifts the high 32 down, multiplies them, shifts back and adds.",
            n->seen && (n->seen->content == CONTENT_ZERO)
                ? " In this run the high halves were zero throughout, so they added nothing."
                : "",
            NULL);
        add_group(g, n, members, (caption){"wide-multiply", "a 64-bit multiply made of 32-bit ones", reason});
        return;
    }
}

/* All ones, or a copy of another mask. A comparison of two values is a real condition. */
static bool is_refill(const node *n)
{
    if (n->operation == OPERATION_CONSTANT || n->operation == OPERATION_MOVE)
        return true;
    if (n->operation != OPERATION_MASK && n->operation != OPERATION_ARITHMETIC)
        return false;
    if (n->input_count == 2)
        return same_value(&n->inputs[0], &n->inputs[1]);
    return !n->memory &&
           (n->input_count == 0 || (n->input_count == 1 && n->inputs->operand->bank == BANK_MASK));
}

/* Whether the instructions make a mask from nothing else, and only for gathers to copy. */
static bool is_fixed_pattern(const nodes *steps)
{
    EACH (step, steps) {
        EACH (source, step->sources)
            if (!nodes_have(steps, source))
                return false;
        EACH (reader, step->readers)
            if (!is_refill(reader) && !is_gather_or_scatter(reader))
                return false;
    }
    return true;
}

void find_gather_mask(graph *g, node *n)
{
    if (!is_gather_or_scatter(n) || !n->mask || !(n->mask->use & USE_WRITTEN))
        return;
    const char *what = is_gather(n) ? "gather" : "scatter";
    g_autofree char *name = g_strdup_printf("refilling a %s's mask", what);
    g_autofree char *ahead = g_strdup_printf("making the mask that each %s gets a copy of", what);
    g_autofree char *reason =
        g_strdup_printf("A %s %s the lanes whose mask bit is set and clears the mask as it "
                        "goes, so each one needs it refilled.",
                        what, is_gather(n) ? "loads" : "stores");
    EACH (masker, n->maskers) {
        if (!is_refill(masker) || !nodes_all(masker->readers, is_gather_or_scatter))
            continue;
        add_alone(g, masker, (caption){"gather-mask", name, reason});
        g_autoptr(nodes) pattern = nodes_of(masker);
        nodes_add_sources(pattern, is_refill);
        if (is_fixed_pattern(pattern))
            add_group(g, pattern->pdata[pattern->len - 1], pattern, (caption){"mask-setup", ahead, NULL});
    }
}

static bool computes_index_vector(const node *n)
{
    bool is_table = n->operation == OPERATION_LOAD && n->addressers->len == 0;
    return n->result && n->result->bank == BANK_VECTOR && (!n->is_float || is_table || is_copy(n)) &&
           !is_gather(n) && n->operation != OPERATION_MODE && (n->operation != OPERATION_LOAD || is_table);
}

void find_address_vectors(graph *g, node *n)
{
    if (!is_gather_or_scatter(n))
        return;
    g_autoptr(nodes) slice = nodes_of(NULL);
    EACH (addresser, n->addressers)
        nodes_add(slice, computes_index_vector(addresser) ? addresser : NULL);
    nodes_add_sources(slice, computes_index_vector);

    const char *what = is_gather(n) ? "gather" : "scatter";
    g_autofree char *name = g_strdup_printf("address vectors for a %s", what);
    g_autofree char *ahead = g_strdup_printf("setting up a %s's address vectors", what);
    EACH (step, slice) {
        if (step->loop != n->loop)
            add_alone(g, step,
                      (caption){"address-setup", ahead,
                                "Starting indexes, strides and bases are put in vectors ahead of the loop."});
        else if (!is_stepped(step) || nodes_have(n->addressers, step))
            add_alone(g, step,
                      (caption){"address-vectors", name,
                                "The elements are not side by side in memory, so each lane needs its own "
                                "address. These lanes hold indexes, offsets and pointers, not the matrix's "
                                "values."});
    }
}

void find_gather(graph *g, node *n)
{
    if (!is_gather(n))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    /* Zeroing the destination frees the gather from waiting for its old value. */
    EACH (source, n->sources)
        if (source->operation == OPERATION_ZERO && source->region == n->region && source->readers->len == 1)
            nodes_add(members, source);
    g_autofree char *name = g_strdup_printf("gathering %s", elements_of(n) ? elements_of(n) : "elements");
    add_group(g, n, members,
              (caption){"gather", name,
                        "One load for each lane, from that lane's address: far slower than loading "
                        "neighbours."});
}
