/* Finds the instructions of one pass, and counts them by kind. */
#include "inspect/explain/summary/pass.h"

#include <string.h>

enum { NOMINAL_VECTOR_BYTES = 64, MOST_MOVES = 4 };

const operand *pass_operand(const pass *p, int entry, bank in_bank, unsigned uses)
{
    effects fx = listing_effects(p->e->listing, entry);
    for (size_t i = 0; i < fx.count; i++) {
        if (fx.operands[i].bank == in_bank && fx.operands[i].use & uses)
            return &fx.operands[i];
    }
    return NULL;
}

bool pass_is_scalable(const pass *p, int entry)
{
    const operand *result = pass_operand(p, entry, BANK_VECTOR, USE_WRITTEN);
    return p->e->listing->isa == ISA_A64 && result &&
           result->lanes * result->lane_bytes == NOMINAL_VECTOR_BYTES;
}

size_t pass_lane_extent(const pass *p)
{
    shape size = p->e->scene.size;
    const size_t extents[] = {[AXIS_I] = size.m, [AXIS_J] = size.n, [AXIS_K] = size.k};
    return p->seen && !p->counts.tiles ? extents[p->e->sightings[p->multiply].along] : 0;
}

bool pass_address_is_fixed(const pass *p, int entry)
{
    const listing *l = p->e->listing;
    effects fx = listing_effects(l, entry);
    for (size_t i = 0; i < fx.count; i++) {
        if (!(fx.operands[i].use & USE_ADDRESS))
            continue;
        for (const int *from = listing_producers(l, entry, i); *from != NONE; from++) {
            if (listing_loop_holds(l, p->loop, *from))
                return false;
        }
    }
    return true;
}

bool pass_is_fed_by(const pass *p, int entry, unsigned parts)
{
    effects fx = listing_effects(p->e->listing, entry);
    for (size_t i = 0; i < fx.count; i++) {
        if (!(fx.operands[i].use & USE_READ) || fx.operands[i].bank == BANK_FLAGS)
            continue;
        for (const int *from = listing_producers(p->e->listing, entry, i); *from != NONE; from++) {
            if (p->parts[*from] & parts)
                return true;
        }
    }
    return false;
}

bool operation_moves_data(operation op)
{
    return op == OPERATION_MOVE || op == OPERATION_BROADCAST || op == OPERATION_SHUFFLE ||
           op == OPERATION_INSERT || op == OPERATION_EXTRACT || op == OPERATION_CONVERT;
}

static bool is_stack_pointer(const operand *o)
{
    return o->bank == BANK_GENERAL && (strcmp(o->name, "rsp") == 0 || strcmp(o->name, "sp") == 0);
}

/* Such as `mov rbp, rsp`, or `add x29, sp, #16`. */
static bool copies_stack_pointer(const pass *p, int entry)
{
    const operand *from = pass_operand(p, entry, BANK_GENERAL, USE_READ);
    return from && is_stack_pointer(from) && !pass_operand(p, entry, BANK_MEMORY, USE_READ | USE_WRITTEN);
}

static bool addresses_stack(const pass *p, int entry)
{
    const operand *base = pass_operand(p, entry, BANK_GENERAL, USE_ADDRESS);
    if (!base || is_stack_pointer(base))
        return base != NULL;
    const listing *l = p->e->listing;
    const int *from = listing_producers(l, entry, (size_t)(base - listing_effects(l, entry).operands));
    return from[0] != NONE && from[1] == NONE && copies_stack_pointer(p, from[0]);
}

/* A local array that the loop walks through is in the stack too, but is no spill. */
static bool is_spill(const pass *p, int entry)
{
    bool in_stack = p->seen ? p->e->sightings[entry].touches_stack : addresses_stack(p, entry);
    return in_stack && pass_address_is_fixed(p, entry);
}

static unsigned memory_parts(const pass *p, int entry)
{
    operation op = pass_operation(p, entry);
    if (op == OPERATION_GATHER || op == OPERATION_CALL || op == OPERATION_PREFETCH)
        return 0;
    unsigned parts = (pass_operand(p, entry, BANK_MEMORY, USE_READ) ? PART_LOAD : 0) |
                     (pass_operand(p, entry, BANK_MEMORY, USE_WRITTEN) ? PART_STORE : 0);
    return parts && is_spill(p, entry) ? parts | PART_SPILL : parts;
}

static bool reads_stream(const pass *p, int entry)
{
    return pass_operation(p, entry) == OPERATION_GATHER ||
           (p->parts[entry] & PART_LOAD && !pass_address_is_fixed(p, entry));
}

/* Whether an input is, within so many moves, something that each pass loads afresh. */
static bool takes_stream(const pass *p, int entry, unsigned moves)
{
    if (reads_stream(p, entry))
        return true;
    effects fx = listing_effects(p->e->listing, entry);
    for (size_t i = 0; moves && i < fx.count; i++) {
        if (!(fx.operands[i].use & USE_READ))
            continue;
        for (const int *from = listing_producers(p->e->listing, entry, i); *from != NONE; from++) {
            if (p->parts[*from] &&
                takes_stream(p, *from, operation_moves_data(pass_operation(p, *from)) ? moves - 1 : 0))
                return true;
        }
    }
    return false;
}

static bool is_multiplication(operation op)
{
    return op == OPERATION_MULTIPLY || op == OPERATION_WIDE_MULTIPLY || op == OPERATION_MULTIPLY_ADD ||
           op == OPERATION_OUTER_PRODUCT;
}

static bool was_seen_forming_terms(const explanation *e, int entry)
{
    const sighting *s = &e->sightings[entry];
    return is_multiplication(e->descriptions[entry].operation) &&
           (s->content == CONTENT_PRODUCT || s->content == CONTENT_SUM);
}

static bool forms_terms(const pass *p, int entry)
{
    const description *d = &p->e->descriptions[entry];
    if (p->seen)
        return was_seen_forming_terms(p->e, entry);
    return is_multiplication(d->operation) &&
           (d->is_float || d->operation == OPERATION_OUTER_PRODUCT || takes_stream(p, entry, MOST_MOVES));
}

/* Of all that it writes, so a tile's are its cells. 0 if that takes a vector length which is not known. */
static unsigned lanes_of(const pass *p, int entry)
{
    const description *d = &p->e->descriptions[entry];
    if (!d->is_vector && d->operation != OPERATION_OUTER_PRODUCT)
        return 1;
    if (p->seen && p->e->sightings[entry].lanes)
        return p->e->sightings[entry].lanes;

    effects fx = listing_effects(p->e->listing, entry);
    unsigned bytes = 0;
    bool is_scalable = false;
    for (size_t i = 0; i < fx.count; i++) {
        const operand *o = &fx.operands[i];
        if (o->use & USE_WRITTEN && (o->bank == BANK_VECTOR || o->bank == BANK_ZA)) {
            bytes += o->lanes * o->lane_bytes;
            is_scalable = p->e->listing->isa == ISA_A64 && o->lanes * o->lane_bytes == NOMINAL_VECTOR_BYTES;
        }
    }
    if (is_scalable)
        bytes = bytes * p->e->vector_bytes / NOMINAL_VECTOR_BYTES;
    if (d->operation == OPERATION_OUTER_PRODUCT)
        bytes = bytes * p->e->vector_bytes / NOMINAL_VECTOR_BYTES;
    return d->element_bytes ? bytes / d->element_bytes : 0;
}

static void count_multiply(pass *p, int entry)
{
    pass_counts *c = &p->counts;
    unsigned lanes = lanes_of(p, entry);
    unsigned useful = p->seen ? MIN(p->e->sightings[entry].useful_lanes, lanes) : 0;
    unsigned terms = useful ? useful : lanes;
    c->multiply_adds++;
    c->terms += terms;
    p->lanes_in_all += lanes;
    if (p->seen)
        p->terms_seen += terms * p->e->sightings[entry].executions;
    if (p->multiply == NONE || lanes > c->lanes) {
        p->multiply = entry;
        c->lanes = lanes;
    }
    c->useful_lanes = MAX(c->useful_lanes, useful);
}

static void count(pass *p, int entry)
{
    pass_counts *c = &p->counts;
    operation op = pass_operation(p, entry);
    c->instructions++;
    c->loads += (p->parts[entry] & PART_LOAD) != 0;
    c->stores += (p->parts[entry] & PART_STORE) != 0;
    c->spills += (p->parts[entry] & PART_SPILL) != 0;
    c->gathers += op == OPERATION_GATHER;
    c->shuffles += op == OPERATION_SHUFFLE || op == OPERATION_INSERT || op == OPERATION_EXTRACT;
    if (forms_terms(p, entry)) {
        p->parts[entry] |= PART_MULTIPLY;
        count_multiply(p, entry);
    }
}

/* Where a loop has branches, a pass is the way that its multiplies mostly go. */
static void find_entries(pass *p)
{
    const listing *l = p->e->listing;
    const listing_loop *loop = &l->loops[p->loop];
    uint64_t most = 0;
    for (int i = loop->first; p->seen && i <= loop->last; i++) {
        if (l->entries[i].loop == p->loop && was_seen_forming_terms(p->e, i))
            most = MAX(most, p->e->sightings[i].executions);
    }
    for (int i = loop->first; i <= loop->last; i++) {
        if (l->entries[i].loop == p->loop &&
            (!p->seen || 2 * p->e->sightings[i].executions >= MAX(most, 1))) {
            g_array_append_val(p->entries, i);
            p->parts[i] = (uint8_t)(PART_PRESENT | memory_parts(p, i));
        }
    }
}

pass *pass_new(const explanation *e, int loop, bool seen)
{
    pass *p = g_new(pass, 1);
    *p = (pass){.e = e,
                .loop = loop,
                .seen = seen,
                .entries = g_array_new(FALSE, FALSE, sizeof(int)),
                .parts = g_new0(uint8_t, e->listing->count),
                .multiply = NONE};
    find_entries(p);
    for (size_t i = 0; i < p->entries->len; i++)
        count(p, pass_entry(p, i));
    pass_follow_sums(p);
    return p;
}

void pass_free(pass *p)
{
    if (!p)
        return;
    g_array_unref(p->entries);
    g_free(p->parts);
    g_free(p);
}
