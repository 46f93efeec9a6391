/* Holds a listing's entries, whichever reader made them. */
#include "inspect/explain/listing/internals.h"

#include <string.h>

enum { ARM_VECTOR_BYTES = 64 };

static void clear_facts(gpointer data)
{
    entry_facts *f = data;
    for (size_t i = 0; i < f->effects.count; i++) {
        g_free((gpointer)f->effects.operands[i].addresses);
        g_clear_pointer(&f->producers[i], g_array_unref);
    }
    g_free((gpointer)f->effects.operands);
    g_free((gpointer)f->producers);
    g_clear_pointer(&f->consumers, g_array_unref);
}

listing *listing_new(const char *name, isa which, GError **error)
{
    decoder *d = decoder_new(which, error);
    if (!d)
        return NULL;
    listing *l = g_new(listing, 1);
    *l = (listing){.name = g_strdup(name),
                   .isa = which,
                   .notes = g_ptr_array_new_with_free_func(g_free),
                   .internals = g_new(struct listing_internals, 1)};
    *l->internals = (struct listing_internals){
        .decoder = d,
        .entries = g_array_new(FALSE, TRUE, sizeof(listing_entry)),
        .facts = g_array_new(FALSE, TRUE, sizeof(entry_facts)),
        .loops = g_array_new(FALSE, TRUE, sizeof(listing_loop)),
        .strings = g_string_chunk_new(4096),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .by_address = g_hash_table_new(g_int64_hash, g_int64_equal),
    };
    g_array_set_clear_func(l->internals->facts, clear_facts);
    return l;
}

void listing_free(listing *l)
{
    if (!l)
        return;
    struct listing_internals *own = l->internals;
    g_hash_table_unref(own->by_address);
    g_ptr_array_unref(own->blocks);
    g_string_chunk_free(own->strings);
    g_array_unref(own->loops);
    g_array_unref(own->facts);
    g_array_unref(own->entries);
    decoder_free(own->decoder);
    g_free(own);
    g_ptr_array_unref(l->notes);
    g_free(l->name);
    g_free(l);
}

const char *listing_keep(listing *l, const char *text)
{
    return text ? g_string_chunk_insert(l->internals->strings, text) : NULL;
}

int listing_add(listing *l, const instruction *decoded, const char *text, source_place source)
{
    listing_entry added = {.line = (int)l->count + 1,
                           .text = listing_keep(l, text),
                           .source = source,
                           .decoded = decoded,
                           .destination = NONE,
                           .loop = NONE};
    g_array_append_val(l->internals->entries, added);
    l->entries = &g_array_index(l->internals->entries, listing_entry, 0);
    g_array_set_size(l->internals->facts, (guint)++l->count);
    return (int)l->count - 1;
}

/* A predicate that serves as a counter has its own way to say "all". */
static void switch_lanes_on(registers *r, const instruction *in)
{
    memset(r->mask, 0xff, sizeof r->mask);
    for (size_t p = 8; in->isa == ISA_A64 && p < 16 && strstr(in->text, " pn"); p++) {
        memset(r->mask[p], 0, sizeof r->mask[p]);
        r->mask[p][0] = 0x01;
        r->mask[p][1] = 0x80;
    }
}

static void keep_effects(entry_facts *f, effects e)
{
    operand *operands = g_memdup2(e.operands, e.count * sizeof *operands);
    for (size_t i = 0; i < e.count; i++)
        operands[i].addresses = g_memdup2(operands[i].addresses, operands[i].lanes * sizeof(uint64_t));
    f->effects = (effects){operands, e.count, e.complete};
    f->producers = g_new0(GArray *, e.count);
}

void listing_finish(listing *l)
{
    g_autofree registers *r = g_new0(registers, 1);
    r->isa = l->isa;
    r->vector_bytes = ARM_VECTOR_BYTES;
    r->streaming = r->za_on = l->isa == ISA_A64;
    r->streaming_bytes = r->za_on ? ARM_VECTOR_BYTES : 0;
    memset(r->vector, 0xff, sizeof r->vector);
    for (int i = 0; i < (int)l->count; i++) {
        const instruction *in = l->entries[i].decoded;
        if (!in)
            continue;
        r->pc = in->pc;
        switch_lanes_on(r, in);
        keep_effects(facts_of(l, i), decoder_effects(l->internals->decoder, in, r));
        g_hash_table_insert(l->internals->by_address, (gpointer)&in->pc, GINT_TO_POINTER(i + 1));
    }
    listing_find_loops(l);
    listing_trace_registers(l);
}

void listing_runs_at(const listing *l, uint64_t pc)
{
    if (l->internals->is_movable && l->entries[0].decoded)
        l->internals->bias = pc - l->entries[0].decoded->pc;
}

int listing_find(const listing *l, uint64_t pc)
{
    pc -= l->internals->bias;
    return GPOINTER_TO_INT(g_hash_table_lookup(l->internals->by_address, &pc)) - 1;
}

bool listing_loop_holds(const listing *l, int loop, int entry)
{
    int at = entry == NONE || loop == NONE ? NONE : l->entries[entry].loop;
    while (at != NONE && at != loop)
        at = l->loops[at].parent;
    return at != NONE;
}

effects listing_effects(const listing *l, int entry) { return facts_of(l, entry)->effects; }
