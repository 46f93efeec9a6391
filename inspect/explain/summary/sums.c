/* Follows a pass's products into its accumulators: the sums that stay in registers from pass to pass. */
#include "inspect/explain/summary/pass.h"

static bool adds(operation op)
{
    return op == OPERATION_ADD || op == OPERATION_REDUCE || op == OPERATION_MULTIPLY_ADD;
}

/* Adds to `reached` all that the entry's result flows into, by additions and moves within the pass. */
static void spread(const pass *p, int start, GHashTable *reached)
{
    g_autoptr(GArray) todo = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(todo, start);
    for (size_t i = 0; i < todo->len; i++) {
        for (const int *to = listing_consumers(p->e->listing, g_array_index(todo, int, i)); *to != NONE;
             to++) {
            operation op = pass_operation(p, *to);
            if (p->parts[*to] && (adds(op) || operation_moves_data(op)) &&
                g_hash_table_add(reached, &p->parts[*to]))
                g_array_append_val(todo, *to);
        }
    }
}

/* An accumulator is a cycle in the data flow. */
static void count_accumulators(pass *p)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        const description *d = &p->e->descriptions[entry];
        if (!(p->parts[entry] & PART_CARRY) || !adds(d->operation) ||
            g_hash_table_contains(counted, &p->parts[entry]) || pass_operand(p, entry, BANK_ZA, USE_WRITTEN))
            continue;
        g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
        spread(p, entry, reached);
        if (!g_hash_table_contains(reached, &p->parts[entry]))
            continue;
        spread(p, entry, counted);
        p->counts.accumulators++;
        p->slow_sums |= d->is_float || d->operation == OPERATION_MULTIPLY_ADD;
        p->sums_by_lane |= d->is_float && p->e->descriptions[p->multiply].is_vector &&
                           (!d->is_vector || d->operation == OPERATION_REDUCE);
    }
}

/* With e-byte elements there are e tiles, and tile t starts at row t. */
static void count_tiles(pass *p)
{
    unsigned used = 0;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        const operand *slice = pass_operand(p, entry, BANK_ZA, USE_WRITTEN);
        if (slice && pass_operation(p, entry) == OPERATION_OUTER_PRODUCT) {
            used |= 1u << (slice->start - REGISTER_LOCATION(za)) / MAX_VECTOR_BYTES % slice->lane_bytes;
            p->counts.tiles = slice->lane_bytes;
        }
    }
    p->counts.tiles_used = (unsigned)__builtin_popcount(used);
    p->counts.accumulators += p->counts.tiles_used;
}

void pass_follow_sums(pass *p)
{
    g_autoptr(GHashTable) carriers = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        if (p->parts[entry] & PART_MULTIPLY && g_hash_table_add(carriers, &p->parts[entry]))
            spread(p, entry, carriers);
    }
    for (size_t i = 0; i < p->entries->len; i++) {
        uint8_t *parts = &p->parts[pass_entry(p, i)];
        if (g_hash_table_contains(carriers, parts))
            *parts |= PART_CARRY;
    }
    count_accumulators(p);
    count_tiles(p);
}
