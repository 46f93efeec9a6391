/* What the readers of listings and the analyses share. Private to this folder. */
#ifndef INSPECT_EXPLAIN_LISTING_INTERNALS_H
#define INSPECT_EXPLAIN_LISTING_INTERNALS_H

#include "inspect/explain/listing.h"

enum { MOST_ENTRIES = 50000 };

typedef struct {
    bool is_cut_off;            /* the next entry does not follow it in memory */
    unsigned shared_head_depth; /* of the loop with several ways in that it is a head of, or 0 */
    effects effects;
    GArray **producers, *consumers; /* of int; null for none */
} entry_facts;

struct listing_internals {
    decoder *decoder;
    GArray *entries, *facts, *loops;
    GStringChunk *strings;
    GPtrArray *blocks;      /* other memory that lives as long as the listing */
    GHashTable *by_address; /* gives the entry plus 1 */
    bool is_movable;        /* the loader chooses its addresses */
    uint64_t bias;
};

listing *listing_new(const char *name, isa which, GError **error);
/* Returns its index. It has no destination yet. */
int listing_add(listing *l, const instruction *decoded, const char *text, source_place source);
const char *listing_keep(listing *l, const char *text);
/* Once entries and destinations are final: finds all else. */
void listing_finish(listing *l);

static inline entry_facts *facts_of(const listing *l, int entry)
{
    return &g_array_index(l->internals->facts, entry_facts, entry);
}

static inline flow flow_at(const listing *l, int entry)
{
    return l->entries[entry].decoded ? l->entries[entry].decoded->flow : FLOW_NEXT;
}

/* The entry that can run next without a branch being taken, or NONE. */
static inline int entry_after(const listing *l, int entry)
{
    bool stops = flow_at(l, entry) == FLOW_JUMP || flow_at(l, entry) == FLOW_RETURN;
    return stops || facts_of(l, entry)->is_cut_off || (size_t)entry + 1 == l->count ? NONE : entry + 1;
}

void listing_find_loops(listing *l);
void listing_trace_registers(listing *l);

/* Gives entries the lines and spelling of the assembly file that they were built from, where that is known.
 */
void listing_adopt_assembly(listing *l, const char *path);

#endif
