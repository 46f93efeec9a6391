/* What decides which work is done: the masks of a tail, and loop control. */
#include "inspect/explain/groups/groups.h"

static bool builds_mask(const node *n)
{
    return n->operation != OPERATION_MODE && n->operation != OPERATION_CALL && !is_gather(n);
}

static bool is_constant(const node *n)
{
    return n->operation == OPERATION_CONSTANT || n->operation == OPERATION_ZERO;
}

/* Whether a mask follows from a count, as opposed to being fixed or following from the data. */
static bool follows_count(node *masker)
{
    /* A window that slides over a table of ones and zeros. */
    if (masker->operation == OPERATION_LOAD)
        return masker->addressers->len > 0 && !masker->on_stack && masker->result->bank == BANK_VECTOR;
    g_autoptr(nodes) slice = nodes_of(masker);
    bool counts = false;
    EACH (n, slice) {
        bool compares_data =
            n->is_float && (n->operation == OPERATION_MASK || n->operation == OPERATION_ARITHMETIC);
        if (compares_data || is_product(n) ||
            (n->memory && n->addressers->len && !n->on_stack && n->is_vector))
            return false;
        for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
            if (in->operand->bank == BANK_GENERAL)
                counts |= !nodes_all(in->producers, is_constant);
            else
                EACH (producer, in->producers)
                    nodes_add(slice, builds_mask(producer) && !is_constant(producer) ? producer : NULL);
        }
    }
    return counts;
}

static bool is_fixed_tail(const node *n, const node *masker)
{
    return n->seen && n->seen->ever_partial && n->memory && !is_gather(n) &&
           (masker->operation == OPERATION_LOAD || is_constant(masker) ||
            nodes_all(masker->sources, is_constant));
}

/* Adds what has no other use than to make the mask. */
static void add_private_sources(nodes *members)
{
    EACH (member, members)
        EACH (source, member->sources) {
            bool is_private = source->region == member->region && builds_mask(source) && !is_stepped(source);
            EACH (reader, source->readers)
                is_private &= nodes_have(members, reader);
            nodes_add(members, is_private ? source : NULL);
        }
}

void find_tail(graph *g, node *n)
{
    static const caption captions[] = {
        [ISA_X86] = {"masked-tail", "a masked tail",
                     "The size need not be a whole number of vectors. A mask switches off the lanes past the "
                     "end, which are then neither read nor written."},
        [ISA_A64] = {
            "predicated-tail", "a predicated tail",
            "The size need not be a whole number of vectors. A predicate switches off the lanes past "
            "the end, so the same code serves for the last, partial vector."}};
    if (!builds_mask(n) || !n->result)
        return;
    /* A mask may also work through others that are derived from it. */
    g_autoptr(nodes) masks = nodes_of(n->result->bank == BANK_GENERAL ? NULL : n);
    g_autoptr(nodes) governed = nodes_of(NULL);
    EACH (mask, masks)
        EACH (reader, mask->readers) {
            if (reader->operation == OPERATION_MASK && n->result->bank == BANK_MASK)
                nodes_add(masks, follows_count(reader) ? reader : NULL);
            else if (nodes_have(reader->maskers, mask) && (follows_count(n) || is_fixed_tail(reader, n)))
                nodes_add(governed, reader);
        }
    if (governed->len == 0)
        return;
    g_autoptr(nodes) members = nodes_of(n);
    add_private_sources(members);
    EACH (user, governed)
        if ((user->operation == OPERATION_LOAD || user->operation == OPERATION_STORE) &&
            nodes_have(user->maskers, n))
            nodes_add(members, user);
    add_group(g, n, members, captions[g->listing->isa]);
}

bool is_stepped(const node *n)
{
    if (n->operation != OPERATION_ADD || n->loop == NONE || n->is_float || !nodes_have(n->sources, n))
        return false;
    EACH (source, n->sources)
        if (source != n && source->loop == n->loop && source->operation != OPERATION_CONSTANT &&
            !source->on_stack)
            return false;
    return !n->memory || n->on_stack;
}

static bool decides_loop(const graph *g, const node *n)
{
    const listing *l = g->listing;
    int destination = l->entries[n->entry].destination;
    if (n->operation != OPERATION_BRANCH || destination == NONE)
        return false;
    bool leaves = !listing_loop_holds(l, n->loop, destination) || (size_t)n->entry + 1 == g->count ||
                  !listing_loop_holds(l, n->loop, n->entry + 1);
    return listing_begins_pass(l, n->loop, destination) || (leaves && n->instruction->flow == FLOW_BRANCH);
}

/* A counter can also come round by way of a second register: `add b, a, 1` and then `mov a, b`. */
static node *copy_that_steps(const node *n)
{
    if (n->operation != OPERATION_ADD || n->is_vector || n->memory || n->input_count != 1)
        return NULL;
    EACH (source, n->sources)
        if (is_copy(source) && source->loop == n->loop && maker(source->inputs) == n)
            return source;
    return NULL;
}

void find_loop_control(graph *g, node *n)
{
    node *copy = copy_that_steps(n);
    if (n->loop == NONE || !(((is_stepped(n) || copy) && n->steers) || decides_loop(g, n)))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    nodes_add(members, copy);
    EACH (flagger, n->flaggers)
        nodes_add(members, n->operation == OPERATION_BRANCH && flagger->loop == n->loop ? flagger : NULL);
    axis over = g->explanation->loops ? g->explanation->loops[n->loop].over : AXIS_NONE;
    static const char *const names[] = {[AXIS_NONE] = "loop control",
                                        [AXIS_I] = "loop control: on to the next i",
                                        [AXIS_J] = "loop control: on to the next j",
                                        [AXIS_K] = "loop control: on to the next k"};
    add_group(g, &g->nodes[g->listing->loops[n->loop].head], members,
              (caption){"loop-control", names[over], NULL});
}
