/* One pass of a loop: its instructions, and the part that each plays in the product. */
#ifndef INSPECT_EXPLAIN_SUMMARY_PASS_H
#define INSPECT_EXPLAIN_SUMMARY_PASS_H

#include "inspect/explain/summary.h"

typedef enum {
    PART_PRESENT = 1,
    PART_MULTIPLY = 2, /* of elements, not of indexes */
    PART_CARRY = 4,    /* adds terms, or moves a value that holds some */
    PART_LOAD = 8,     /* other than a gather */
    PART_STORE = 16,
    PART_SPILL = 32 /* to or from a fixed place in the stack */
} part;

typedef struct {
    const explanation *e;
    int loop;
    bool seen;       /* the run formed terms here; if not, its sightings are not used */
    GArray *entries; /* of int: the loop's own, less those that most passes went round */
    uint8_t *parts;  /* for each of the listing's entries */
    int multiply;    /* the widest, or NONE */
    pass_counts counts;
    unsigned lanes_in_all; /* of its multiplies, whether in use or not */
    uint64_t terms_seen;   /* in the whole run */
    bool slow_sums;        /* an accumulator waits for more than an integer addition */
    bool sums_by_lane;     /* vectors of products join an accumulator one lane at a time */
} pass;

/* With `seen`, by what the run showed; otherwise by data flow alone. */
pass *pass_new(const explanation *e, int loop, bool seen);
void pass_free(pass *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pass, pass_free)

static inline int pass_entry(const pass *p, size_t i) { return g_array_index(p->entries, int, i); }
static inline operation pass_operation(const pass *p, int entry)
{
    return p->e->descriptions[entry].operation;
}

/* The first operand in that bank with any of those uses, or null. */
const operand *pass_operand(const pass *p, int entry, bank in_bank, unsigned uses);
/* Whether it writes an SVE register. */
bool pass_is_scalable(const pass *p, int entry);
/* The size of the product along which the lanes of its multiplies run, or 0 if the run did not show one. */
size_t pass_lane_extent(const pass *p);
/* Whether no pass changes the registers that form its address. */
bool pass_address_is_fixed(const pass *p, int entry);
/* Whether one of its inputs comes from an instruction of the pass that has one of those parts. */
bool pass_is_fed_by(const pass *p, int entry, unsigned parts);
/* Whether it only changes where or how a value is held. */
bool operation_moves_data(operation op);

/* Marks what carries terms, and counts the accumulators and tiles. */
void pass_follow_sums(pass *p);

#endif
