/* Keeps a pointer to a holding for each byte, and reuses the holdings that no byte points to. */
#include "inspect/label/follow/shadow.h"

enum { PAGE_BYTES = 128, CACHED_PAGES = 256, BLOCK_HOLDINGS = 512, MOST_TRIMMED_PAGES = 4096 };

typedef struct {
    uint64_t number, fetched_at; /* by the count of misses in the cache */
    held *slots[PAGE_BYTES];
} page;

struct shadow {
    bool history, keeps_sources;
    GHashTable *pages;
    page *cached[CACHED_PAGES];
    uint64_t misses;
    GPtrArray *blocks, *long_sources;
    held *spare, *retired;
    held erased; /* stands in the slots of what was overwritten with nothing of interest */
    held *register_slots[sizeof(registers)];
};

shadow *shadow_new(bool history)
{
    shadow *s = g_new0(shadow, 1);
    s->history = s->keeps_sources = history;
    s->long_sources = g_ptr_array_new_with_free_func(g_free);
    s->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    s->blocks = g_ptr_array_new_with_free_func(g_free);
    return s;
}

void shadow_keep_sources(shadow *s) { s->keeps_sources = true; }

void shadow_free(shadow *s)
{
    g_ptr_array_unref(s->long_sources);
    g_hash_table_unref(s->pages);
    g_ptr_array_unref(s->blocks);
    g_free(s);
}

static void retire(shadow *s, held *h)
{
    if (s->history || h->is_retired)
        return;
    h->is_retired = true;
    h->next = s->retired;
    s->retired = h;
}

static void add_block(shadow *s)
{
    held *block = g_new0(held, BLOCK_HOLDINGS);
    g_ptr_array_add(s->blocks, block);
    for (size_t i = 0; i < BLOCK_HOLDINGS; i++)
        block[i].next = i + 1 < BLOCK_HOLDINGS ? &block[i + 1] : NULL;
    s->spare = block;
}

held *shadow_make(shadow *s, const holding *const *sources, unsigned count)
{
    if (!s->spare)
        add_block(s);
    held *h = s->spare;
    s->spare = h->next;
    h->is_retired = false;
    h->references = 0;
    h->public.source_count = s->keeps_sources ? count : 0;
    h->public.sources = NULL;
    if (h->public.source_count) {
        const holding **kept = h->few_sources;
        if (count > G_N_ELEMENTS(h->few_sources))
            g_ptr_array_add(s->long_sources, kept = g_new(const holding *, count));
        for (unsigned i = 0; i < count; i++)
            kept[i] = sources[i];
        h->public.sources = kept;
    }
    retire(s, h);
    return h;
}

void shadow_sweep(shadow *s)
{
    if (!s->history && s->long_sources->len)
        g_ptr_array_set_size(s->long_sources, 0);
    while (s->retired) {
        held *h = s->retired;
        s->retired = h->next;
        h->is_retired = false;
        if (!h->references) {
            h->next = s->spare;
            s->spare = h;
        }
    }
}

static held **memory_slot(shadow *s, location at, bool creates)
{
    uint64_t number = at / PAGE_BYTES;
    size_t line = (number ^ number >> 8 ^ number >> 29) % CACHED_PAGES;
    page *found = s->cached[line];
    if (!found || found->number != number) {
        found = g_hash_table_lookup(s->pages, &number);
        if (!found && !creates)
            return NULL;
        if (!found) {
            found = g_new0(page, 1);
            found->number = number;
            g_hash_table_insert(s->pages, &found->number, found);
        }
        found->fetched_at = ++s->misses;
        s->cached[line] = found;
    }
    return &found->slots[at % PAGE_BYTES];
}

/* A faulty kernel's address may have the top bit set too. */
static bool in_registers(location at, unsigned bytes)
{
    return location_is_register(at) && location_offset(at) + bytes <= sizeof(registers);
}

static inline held *held_at(shadow *s, location at)
{
    if (in_registers(at, 1))
        return s->register_slots[location_offset(at)];
    held **slot = memory_slot(s, at, false);
    return slot ? *slot : NULL;
}

static G_GNUC_NO_INLINE part any_part(shadow *s, location at, unsigned most_bytes)
{
    held *h = held_at(s, at);
    if (!h || h == &s->erased) {
        unsigned empty = 1;
        while (empty < most_bytes && held_at(s, at + empty) == h)
            empty++;
        return (part){.bytes = (uint8_t)empty};
    }
    unsigned skipped = (unsigned)(at - h->public.at), bytes = MIN(most_bytes, h->bytes - skipped);
    if (h->references != h->bytes) {
        unsigned intact = 1;
        while (intact < bytes && held_at(s, at + intact) == h)
            intact++;
        bytes = intact;
    }
    return (part){h, (uint8_t)(h->offset + skipped), (uint8_t)bytes};
}

/* Nearly every call is for a value that lies intact in a register. */
part shadow_part(shadow *s, location at, unsigned most_bytes)
{
    held *h = in_registers(at, 1) ? s->register_slots[location_offset(at)] : NULL;
    if (h && h->public.at == at && h->references == h->bytes)
        return (part){h, h->offset, (uint8_t)MIN(most_bytes, h->bytes)};
    return any_part(s, at, most_bytes);
}

bool shadow_is_touched(shadow *s, location at) { return held_at(s, at) != NULL; }

static void fill_slots(shadow *s, held **slots, unsigned count, held *h)
{
    for (unsigned i = 0; i < count; i++) {
        held *old = slots[i];
        if (old && old != &s->erased && --old->references == 0)
            retire(s, old);
        slots[i] = h;
    }
}

static void fill(shadow *s, location at, unsigned bytes, held *h)
{
    if (in_registers(at, bytes)) {
        fill_slots(s, &s->register_slots[location_offset(at)], bytes, h);
        return;
    }
    while (bytes) {
        unsigned count = MIN(bytes, PAGE_BYTES - (unsigned)(at % PAGE_BYTES));
        held **slots = memory_slot(s, at, true);
        fill_slots(s, slots, count, h);
        at += count;
        bytes -= count;
    }
}

void shadow_put(shadow *s, held *h)
{
    h->references += h->bytes;
    fill(s, h->public.at, h->bytes, h);
}

void shadow_erase(shadow *s, location at, unsigned bytes) { fill(s, at, bytes, &s->erased); }

static gboolean drop_if_stale(G_GNUC_UNUSED gpointer number, gpointer value, gpointer data)
{
    shadow *s = data;
    page *p = value;
    if (p->fetched_at + MOST_TRIMMED_PAGES / 2 > s->misses)
        return false;
    fill_slots(s, p->slots, PAGE_BYTES, NULL);
    return true;
}

void shadow_trim(shadow *s, meaning_pool *pool)
{
    if (s->history)
        return;
    if (g_hash_table_size(s->pages) > MOST_TRIMMED_PAGES) {
        for (size_t line = 0; line < CACHED_PAGES; line++) {
            if (s->cached[line])
                s->cached[line]->fetched_at = s->misses;
        }
        g_hash_table_foreach_remove(s->pages, drop_if_stale, s);
    }
    if (!meaning_pool_is_due(pool))
        return;
    for (guint i = 0; i < s->blocks->len; i++) {
        const held *block = g_ptr_array_index(s->blocks, i);
        for (const held *h = block; h < block + BLOCK_HOLDINGS; h++) {
            if (h->references) {
                meaning_mark(h->public.meaning);
                meaning_mark(h->whole.meaning);
            }
        }
    }
    meaning_pool_collect(pool);
}
