/* Which writes reach which reads. Each written register is followed, byte by byte, until it is overwritten.
 */
#include "inspect/explain/listing/internals.h"

#include <string.h>

/* A register, and a bit for each of its bytes. ZA is one, with a bit for each of its eight 64-bit tiles. */
typedef struct {
    location home; /* 0 for memory */
    uint64_t bits;
} part;

typedef struct {
    int entry;
    uint64_t bits;
} arrival;

typedef struct {
    listing *listing;
    part **parts;  /* for each operand of each entry */
    arrival *seen; /* for each entry; here `entry` holds the number of the walk */
    int walks;
    GArray *pending;
} walker;

enum { ZA_TILES = 8, PART_BYTES = 64 };

static bool chooses_slice(effects e)
{
    bool has_za = false, has_selector = false;
    for (size_t i = 0; i < e.count; i++) {
        has_za |= e.operands[i].bank == BANK_ZA;
        has_selector |= e.operands[i].bank == BANK_GENERAL && e.operands[i].use & USE_ADDRESS;
    }
    return has_za && has_selector;
}

/* Which slice a register chooses is not known, so it may be any of its tile, or of the array. */
static part za_part(const operand *o, effects e)
{
    size_t row = (o->start - REGISTER_LOCATION(za)) / MAX_VECTOR_BYTES, period = ZA_TILES;
    if (chooses_slice(e))
        period = g_ascii_isdigit(o->name[2]) ? CLAMP(o->lane_bytes, 1, ZA_TILES) : 1;
    part p = {REGISTER_LOCATION(za), 0};
    for (size_t tile = row % period; tile < ZA_TILES; tile += period)
        p.bits |= UINT64_C(1) << tile;
    return p;
}

static uint64_t byte_bits(uint64_t first, uint64_t count)
{
    if (first >= PART_BYTES)
        return 0;
    return (count >= PART_BYTES ? UINT64_MAX : (UINT64_C(1) << count) - 1) << first;
}

static part part_of(const operand *o, effects e)
{
    if (o->bank == BANK_MEMORY || !o->lanes)
        return (part){0};
    if (o->bank == BANK_ZA)
        return za_part(o, e);
    if (o->bank != BANK_VECTOR) {
        location base = o->bank == BANK_MASK ? REGISTER_LOCATION(mask) : REGISTER_LOCATION(general);
        size_t size = o->bank == BANK_MASK ? MAX_VECTOR_BYTES / 8 : sizeof(uint64_t);
        return (part){o->start < base ? o->start : o->start - (o->start - base) % size, 1};
    }
    part p = {o->start - (o->start - REGISTER_LOCATION(vector)) % MAX_VECTOR_BYTES, 0};
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (operand_active(o, lane) || o->use & (USE_ADDRESS | USE_GOVERNING))
            p.bits |= byte_bits(operand_location(o, lane) - p.home, o->lane_bytes);
    }
    return p;
}

static uint64_t cleared_bits(const operand *o, part p)
{
    if (o->bank != BANK_VECTOR)
        return 0;
    return byte_bits(operand_location(o, o->lanes - 1) + o->lane_bytes - p.home, o->cleared_bytes);
}

/* `xor eax, eax` names a register whose value it does not need. */
static bool ignores_inputs(const instruction *in, effects e)
{
    const char *m = in->mnemonic;
    if (!strstr(m, "xor") && !g_str_has_prefix(m, "kxnor") && !g_str_equal(m, "eor") &&
        !g_str_equal(m, "sub"))
        return false;
    const operand *first = NULL;
    unsigned reads = 0;
    for (const operand *o = e.operands; o < e.operands + e.count; o++) {
        if (o->use & USE_GOVERNING || (o->use & USE_READ && first && o->start != first->start))
            return false;
        first = o->use & USE_READ ? o : first;
        reads += (o->use & USE_READ) != 0;
    }
    return reads == 2 && !strchr(in->text, '#');
}

/* Lists end with NONE. */
static void add_once(GArray **list, int entry)
{
    if (!*list) {
        *list = g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(*list, (int[]){NONE}, 1);
    }
    guint at = (*list)->len - 1;
    while (at > 0 && g_array_index(*list, int, at - 1) > entry)
        at--;
    if (at == 0 || g_array_index(*list, int, at - 1) != entry)
        g_array_insert_val(*list, at, entry);
}

/* Notes the entry's reads of the value, and returns what it leaves of it. */
static uint64_t pass_through(const walker *w, int writer, part value, int entry)
{
    entry_facts *f = facts_of(w->listing, entry);
    uint64_t left = value.bits;
    for (size_t i = 0; i < f->effects.count; i++) {
        const operand *o = &f->effects.operands[i];
        part p = w->parts[entry][i];
        if (p.home != value.home)
            continue;
        if (o->use & ~(unsigned)USE_WRITTEN && p.bits & value.bits &&
            !ignores_inputs(w->listing->entries[entry].decoded, f->effects)) {
            add_once(&f->producers[i], writer);
            add_once(&facts_of(w->listing, writer)->consumers, entry);
        }
        if (o->use & USE_WRITTEN && !(o->bank == BANK_ZA && chooses_slice(f->effects)))
            left &= ~(p.bits | cleared_bits(o, p));
    }
    return left;
}

static void arrive(walker *w, int entry, uint64_t bits)
{
    if (entry == NONE)
        return;
    if (w->seen[entry].entry != w->walks)
        w->seen[entry] = (arrival){w->walks, 0};
    arrival fresh = {entry, bits & ~w->seen[entry].bits};
    w->seen[entry].bits |= bits;
    if (fresh.bits)
        g_array_append_val(w->pending, fresh);
}

/* A call's result replaces the first register of each kind, on both ISAs. */
static void go_on(walker *w, int entry, part value)
{
    bool holds_result = value.home == REGISTER_LOCATION(general) || value.home == REGISTER_LOCATION(vector);
    if (!holds_result || flow_at(w->listing, entry) != FLOW_CALL)
        arrive(w, entry_after(w->listing, entry), value.bits);
    arrive(w, w->listing->entries[entry].destination, value.bits);
}

static void follow(walker *w, int writer, part value)
{
    w->walks++;
    go_on(w, writer, value);
    while (w->pending->len) {
        arrival at = g_array_index(w->pending, arrival, w->pending->len - 1);
        g_array_set_size(w->pending, w->pending->len - 1);
        go_on(w, at.entry,
              (part){value.home, pass_through(w, writer, (part){value.home, at.bits}, at.entry)});
    }
}

/* A tile is many operands, but one walk. */
static void follow_writes(walker *w, int writer)
{
    effects e = listing_effects(w->listing, writer);
    part value = {0};
    for (size_t i = 0; i < e.count; i++) {
        part p = w->parts[writer][i];
        if (!p.home || !(e.operands[i].use & USE_WRITTEN))
            continue;
        if (value.home && value.home != p.home)
            follow(w, writer, value);
        value = (part){p.home, p.bits | (value.home == p.home ? value.bits : 0)};
    }
    if (value.home)
        follow(w, writer, value);
}

void listing_trace_registers(listing *l)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (int entry = 0; entry < (int)l->count; entry++) {
        effects e = listing_effects(l, entry);
        part *row = g_new(part, e.count);
        for (size_t i = 0; i < e.count; i++)
            row[i] = part_of(&e.operands[i], e);
        g_ptr_array_add(parts, row);
    }
    g_autofree arrival *seen = g_new0(arrival, l->count);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(arrival));
    walker w = {l, (part **)parts->pdata, seen, 0, pending};
    for (int entry = 0; entry < (int)l->count; entry++)
        follow_writes(&w, entry);
}

static const int *members(const GArray *list)
{
    static const int nobody = NONE;
    return list ? &g_array_index(list, int, 0) : &nobody;
}

const int *listing_producers(const listing *l, int entry, size_t index)
{
    const entry_facts *f = facts_of(l, entry);
    return members(index < f->effects.count ? f->producers[index] : NULL);
}

const int *listing_consumers(const listing *l, int entry) { return members(facts_of(l, entry)->consumers); }
