/* An excerpt starts with unknown pointers, predicates and slice indexes, and gem5 never gives SP. The records
 * of memory and ZA show what they must have been. */
#include "inspect/tarmac/infer.h"

#include <string.h>

enum { COUNTER_INVERTED = 0x8000 };

static bool is_store(const operand *o) { return !(o->use & USE_READ); }

static size_t mask_number(const operand *o) { return (o->start - REGISTER_LOCATION(mask)) / (MAX_LANES / 8); }

static void decode(inference *n)
{
    n->effects = decoder_effects(n->decoder, n->instruction, &n->machine->state);
}

static operand *edit(inference *n)
{
    if (n->effects.operands != (const void *)n->operands->data) {
        g_array_set_size(n->operands, 0);
        g_array_append_vals(n->operands, n->effects.operands, (guint)n->effects.count);
        n->effects.operands = (const void *)n->operands->data;
    }
    return (void *)n->operands->data;
}

static void leave_out(inference *n, bank which)
{
    operand *all = edit(n);
    size_t kept = 0;
    for (size_t i = 0; i < n->effects.count; i++) {
        if (all[i].bank != which)
            all[kept++] = all[i];
    }
    n->effects.count = kept;
    n->effects.complete = false;
    n->is_unplaced = true;
}

static const operand *first_of(const effects *e, bank which)
{
    for (size_t i = 0; i < e->count; i++) {
        if (e->operands[i].bank == which)
            return &e->operands[i];
    }
    return NULL;
}

/* An unknown register that forms an address in that bank. */
static const operand *unknown_pointer(const inference *n, const operand *into)
{
    for (size_t i = 0; into && i < n->effects.count; i++) {
        const operand *o = &n->effects.operands[i];
        if (o->use & USE_ADDRESS && o->position == into->position && !machine_knows(n->machine, o))
            return o;
    }
    return NULL;
}

static bool has_slice(const tarmac_group *g, const operand *o)
{
    for (size_t i = 0; i < g->write_count; i++) {
        const tarmac_target *t = &g->writes[i].target;
        if (t->offset == location_offset(o->start) && (t->cell_bytes != 0) == (o->stride != o->lane_bytes))
            return true;
    }
    return false;
}

/* Tries each value of the index until the slices written are those recorded. It stays unknown, as only its
 * remainder shows. */
static bool find_slices(inference *n, const operand *selector)
{
    uint64_t *index = &n->machine->state.general[(selector->start - REGISTER_LOCATION(general)) / 8];
    for (*index = 0; *index < n->machine->state.streaming_bytes; ++*index) {
        decode(n);
        size_t written = 0, recorded = 0;
        for (size_t i = 0; i < n->effects.count; i++) {
            const operand *o = &n->effects.operands[i];
            written += o->bank == BANK_ZA && o->use & USE_WRITTEN;
            recorded += o->bank == BANK_ZA && o->use & USE_WRITTEN && has_slice(n->group, o);
        }
        if (!written || recorded == written)
            return written;
    }
    return false;
}

/* False if no lane is active. */
static bool lowest_lane(const effects *e, uint64_t *lowest)
{
    bool is_found = false;
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane++) {
            if (!operand_active(o, lane))
                continue;
            *lowest = is_found ? MIN(*lowest, operand_location(o, lane)) : operand_location(o, lane);
            is_found = true;
            if (!o->addresses)
                break;
        }
    }
    return is_found;
}

/* A gather's records come in the order of its lanes. */
static bool place_lanes(inference *n, operand *memory)
{
    const memory_span *span = n->group->spans, *end = span + n->group->span_count;
    unsigned used = 0;
    for (unsigned lane = 0; lane < memory->lanes; lane++) {
        n->addresses[lane] = span < end ? span->address + used : 0;
        if (!operand_active(memory, lane))
            continue;
        if (span == end)
            return false;
        used += memory->lane_bytes;
        if (used >= span->count) {
            span++;
            used = 0;
        }
    }
    memory->addresses = n->addresses;
    return span == end;
}

/* Moves the access so that its lowest active lane lies at the lowest recorded address. */
static bool place_memory(inference *n, bool has_open_predicate)
{
    const tarmac_group *g = n->group;
    const operand *memory = first_of(&n->effects, BANK_MEMORY);
    uint64_t lowest = 0, recorded = UINT64_MAX;
    if (!memory || !lowest_lane(&n->effects, &lowest))
        return true;
    bool is_known = !unknown_pointer(n, memory);
    if (!g->span_count || g->is_damaged)
        return is_known;
    if (is_known && (has_open_predicate || group_find(g, is_store(memory), lowest)))
        return true;

    for (size_t i = 0; i < g->span_count; i++)
        recorded = MIN(recorded, g->spans[i].address);
    operand *all = edit(n);
    for (operand *o = all; o < all + n->effects.count; o++) {
        if (o->bank == BANK_MEMORY && o->addresses)
            return is_known || place_lanes(n, o);
        if (o->bank == BANK_MEMORY)
            o->start += recorded - lowest;
    }
    return true;
}

static void set_counter(uint8_t *mask, unsigned value)
{
    memset(mask, 0, MAX_LANES / 8);
    mask[0] = (uint8_t)value;
    mask[1] = (uint8_t)(value >> 8);
}

/* Switches on just the lanes that reached memory. */
static void learn_predicate(inference *n, size_t number, bool is_counter)
{
    machine *m = n->machine;
    uint8_t *mask = m->state.mask[number];
    unsigned total = 0, on = 0, bytes = 1;
    memset(mask, 0, sizeof m->state.mask[0]);
    for (size_t i = 0; i < n->effects.count; i++) {
        const operand *o = &n->effects.operands[i];
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane++, total++) {
            bytes = m->state.vector_bytes / o->lanes;
            if (!group_find(n->group, is_store(o), operand_location(o, lane)))
                continue;
            mask[lane * bytes / 8] |= (uint8_t)(1U << lane * bytes % 8);
            on++;
        }
    }
    if (is_counter)
        set_counter(mask, on == total ? COUNTER_INVERTED | bytes : (2 * on + 1) * bytes);
    memset(m->known + offsetof(registers, mask) + number * sizeof m->state.mask[0], 1,
           sizeof m->state.mask[0]);
    m->learnt_predicates |= 1U << number;
}

/* Takes unknown predicates as all on, and returns the number of one that the accesses can show, or -1. */
static int open_predicates(inference *n, bool *is_counter)
{
    machine *m = n->machine;
    const operand *memory = first_of(&n->effects, BANK_MEMORY);
    /* A broadcast has one access, however many lanes are on. */
    bool can_learn = memory && memory->stride && n->group->span_count && !n->group->is_damaged;
    int open = -1;
    for (size_t i = 0; i < n->effects.count; i++) {
        const operand *o = &n->effects.operands[i];
        if (o->bank != BANK_MASK || !(o->use & USE_GOVERNING) ||
            (machine_knows(m, o) && !(can_learn && m->learnt_predicates >> mask_number(o) & 1)))
            continue;
        open = (int)mask_number(o);
        *is_counter = g_str_has_prefix(o->name, "pn");
        memset(m->state.mask[open], 0xff, sizeof m->state.mask[0]);
        if (*is_counter)
            set_counter(m->state.mask[open], COUNTER_INVERTED | 1);
    }
    if (open >= 0)
        decode(n);
    return can_learn ? open : -1;
}

void infer_effects(inference *n)
{
    decode(n);
    n->is_unplaced = false;
    const operand *selector = unknown_pointer(n, first_of(&n->effects, BANK_ZA));
    bool has_slices = !selector || find_slices(n, selector), is_counter = false;
    int open = open_predicates(n, &is_counter);
    bool has_memory = place_memory(n, open >= 0);
    if (open >= 0 && has_memory) {
        learn_predicate(n, (size_t)open, is_counter);
        decode(n);
        has_memory = place_memory(n, false);
    }
    if (!has_slices)
        leave_out(n, BANK_ZA);
    if (!has_memory)
        leave_out(n, BANK_MEMORY);
}
