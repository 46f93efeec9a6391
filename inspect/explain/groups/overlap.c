/* Finds where code compares pointers into different arrays, which it does only to see whether they overlap.
 */
#include "inspect/explain/groups/groups.h"

#include <string.h>

/* The general registers, a bit each, from whose values on entry a value comes by adding and copying alone. */
typedef uint32_t roots;

typedef struct {
    const graph *graph;
    roots *of;    /* for each entry's result, or what it stores */
    roots sizes;  /* that are multiplied or scaled somewhere, and so are no pointers */
    roots loaded; /* through which data is read */
    roots stored;
} pointers;

static roots roots_of_register(const pointers *p, const node *n, const operand *o, const nodes *producers)
{
    if (o->bank != BANK_GENERAL || is_stack_pointer(p->graph, o))
        return 0;
    roots found = 0;
    bool is_incoming = n->function == 0;
    EACH (producer, producers) {
        if (!producer->result || producer->result->start != o->start)
            continue;
        found |= p->of[producer->entry];
        is_incoming &= is_stepped(producer);
    }
    return found | (roots)is_incoming << (o->start - REGISTER_LOCATION(general)) / sizeof(uint64_t);
}

static roots roots_of_input(const pointers *p, const node *n, unsigned index)
{
    return roots_of_register(p, n, n->inputs[index].operand, n->inputs[index].producers);
}

static roots roots_of_slot(const pointers *p, const node *n)
{
    roots found = 0;
    for (const node *other = p->graph->nodes; n->on_stack && other < p->graph->nodes + p->graph->count;
         other++)
        if (other->operation == OPERATION_STORE && other->on_stack && other->function == n->function &&
            other->memory->start == n->memory->start)
            found |= p->of[other->entry];
    return found;
}

/* The last register of `[a + 4*b]`, or of `add x0, x1, x2, lsl #2`. */
static bool is_scaled(const node *n, unsigned index)
{
    return index + 1 == n->input_count && !n->memory &&
           (strchr(n->instruction->text, '*') || strstr(n->instruction->text, "lsl"));
}

static roots derive(pointers *p, const node *n)
{
    bool multiplies = n->operation == OPERATION_MULTIPLY || n->operation == OPERATION_MULTIPLY_ADD ||
                      n->operation == OPERATION_SHIFT_LEFT || n->operation == OPERATION_SHIFT_RIGHT;
    bool passes_on = n->operation == OPERATION_ADD || n->operation == OPERATION_MOVE ||
                     n->operation == OPERATION_LOAD || n->operation == OPERATION_STORE;
    roots found = passes_on && n->operation != OPERATION_STORE ? roots_of_slot(p, n) : 0;
    for (unsigned i = 0; i < n->input_count; i++) {
        bool is_addend = n->operation == OPERATION_MULTIPLY_ADD && i == 2;
        if (!is_addend && (multiplies || is_scaled(n, i)))
            p->sizes |= roots_of_input(p, n, i);
        else if (is_addend || passes_on)
            found |= roots_of_input(p, n, i);
    }
    return found;
}

/* The one pointer among them, or 0. */
static roots only_pointer(const pointers *p, roots found)
{
    found &= ~p->sizes;
    return found & (found - 1) ? 0 : found;
}

static void trace_pointers(pointers *p)
{
    const graph *g = p->graph;
    for (bool changed = true; changed;) {
        changed = false;
        for (const node *n = g->nodes; n < g->nodes + g->count; n++) {
            roots found = derive(p, n);
            changed |= (found & ~p->of[n->entry]) != 0;
            p->of[n->entry] |= found;
        }
    }
    for (const node *n = g->nodes; n < g->nodes + g->count; n++)
        if (n->memory && !n->on_stack && address_base(n))
            *(n->memory->use & USE_WRITTEN ? &p->stored : &p->loaded) |=
                only_pointer(p, roots_of_register(p, n, address_base(n), n->addressers));
}

static bool relates_two_arrays(const pointers *p, const node *n)
{
    bool subtracts = n->operation == OPERATION_ADD && !is_addition(n);
    if ((n->operation != OPERATION_COMPARE && !subtracts) || n->input_count + n->on_stack != 2)
        return false;
    roots a = only_pointer(p, roots_of_input(p, n, 0));
    roots b = only_pointer(p, n->on_stack ? roots_of_slot(p, n) : roots_of_input(p, n, 1));
    return a != b && ((a & p->stored && b & p->loaded) || (b & p->stored && a & p->loaded));
}

static bool only_decides(const node *n)
{
    return (!n->memory || n->on_stack) && n->operation != OPERATION_STORE && n->operation != OPERATION_CALL &&
           !is_stepped(n) && !n->is_vector;
}

/* With all that carries its outcome to a branch. Null if it leads to an address instead. */
static nodes *with_decision(node *n)
{
    g_autoptr(nodes) members = nodes_of(n);
    EACH (member, members)
        EACH (reader, member->readers) {
            if (nodes_have(reader->addressers, member))
                return NULL;
            nodes_add(members, only_decides(reader) ? reader : NULL);
        }
    return n->steers ? g_steal_pointer(&members) : NULL;
}

void find_overlap_checks(graph *g)
{
    g_autofree roots *of = g_new0(roots, g->count);
    pointers p = {g, .of = of};
    trace_pointers(&p);
    for (node *n = g->nodes; n < g->nodes + g->count; n++) {
        g_autoptr(nodes) members = !n->grouped && relates_two_arrays(&p, n) ? with_decision(n) : NULL;
        if (members)
            add_group(g, n->loop == NONE ? g->nodes : &g->nodes[g->listing->loops[n->loop].head], members,
                      (caption){"overlap-check", "a run-time check that the matrices do not overlap",
                                "If a store could change an input, only scalar code would give the source's "
                                "result. Declaring the pointers `restrict` removes the check."});
    }
}
