/* A listing as a graph of values, in which register names and the order of instructions no longer matter. */
#ifndef INSPECT_EXPLAIN_GROUPS_GRAPH_H
#define INSPECT_EXPLAIN_GROUPS_GRAPH_H

#include "inspect/explain/explanation.h"

/* A set of nodes, in the order in which they were added. */
typedef GPtrArray nodes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nodes, g_ptr_array_unref)

typedef struct {
    const operand *operand;
    nodes *producers; /* none if the value comes from before the listing */
} input;

enum { MAX_INPUTS = 6 };

typedef struct node {
    int entry, loop;
    int function; /* the entry at which it starts */
    int region;   /* shared by the instructions of an innermost loop, or else of a basic block */
    const instruction *instruction;
    operation operation;
    unsigned element_bytes;
    bool is_vector, is_float;
    const sighting *seen; /* null if it never ran */

    effects effects;
    const operand *result, *memory, *mask; /* each may be null */
    input inputs[MAX_INPUTS];              /* the registers read as data; a tile counts once */
    unsigned input_count;

    nodes *sources, *users;    /* by way of data */
    nodes *addressers;         /* what produces its address, or its slice number */
    nodes *maskers, *flaggers; /* what produces its mask, and the flags that it reads */
    nodes *readers;            /* of its result or flags, in any way */

    bool steers;   /* an address or a branch depends on it */
    bool on_stack; /* its memory lies at a fixed place in the frame */
    bool grouped;
} node;

typedef struct {
    explanation *explanation;
    const listing *listing;
    node *nodes;
    size_t count;
    GHashTable *open_groups; /* a group's entries, by its region and name */
} graph;

graph *graph_new(explanation *e);
void graph_free(graph *g);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(graph, graph_free)

/* Also visits the nodes that the body adds. */
#define EACH(name, set)                                                                        \
    for (guint name##_at = 0, name##_on = 1; name##_on && name##_at < (set)->len; name##_at++) \
        for (node * (name) = (name##_on = 0, (set)->pdata[name##_at]); !name##_on; name##_on = 1)

typedef bool node_test(const node *n);

nodes *nodes_of(node *first); /* which may be null */
bool nodes_have(const nodes *set, const node *n);
void nodes_add(nodes *set, node *n);
void nodes_add_all(nodes *set, const nodes *more);
node *nodes_find(const nodes *set, node_test *test);
/* False of an empty set. */
bool nodes_all(const nodes *set, node_test *test);
/* Adds the sources that pass the test, and theirs in turn. */
void nodes_add_sources(nodes *set, node_test *test);

unsigned operand_bytes(const operand *o);
bool is_stack_pointer(const graph *g, const operand *o);
const operand *address_base(const node *n); /* or null */
bool is_addition(const node *n);
bool is_copy(const node *n);
/* Looks through copies from register to register. */
const input *original(const input *in);
/* The only instruction that can have made the value, copies aside; else null. */
node *maker(const input *in);
bool same_value(const input *a, const input *b);
/* An instruction's last operand, if that is a number; else -1. */
int64_t immediate(const node *n);
/* Whether the node lies in that loop or one within it. Everything lies in NONE. */
bool lies_in(const graph *g, const node *n, int loop);

#endif
