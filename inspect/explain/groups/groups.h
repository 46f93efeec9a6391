/* The recognisers. Each is shown every instruction that is not yet in a group, and starts from there. */
#ifndef INSPECT_EXPLAIN_GROUPS_GROUPS_H
#define INSPECT_EXPLAIN_GROUPS_GROUPS_H

#include "inspect/explain/groups/graph.h"

typedef struct {
    const char *kind, *name, *reason;
} caption;

/* Takes the members that are still free. Groups of one name whose anchors share a region become one. */
void add_group(graph *g, const node *anchor, const nodes *members, caption c);
void add_alone(graph *g, node *n, caption c);

/* "A" or "B" if the run saw the node yield that matrix's elements; else null. */
const char *elements_of(const node *n);

/* Of the matrices' numbers, as opposed to indexes. */
bool is_product(const node *n);
/* A multiply-add, or the addition of a product. */
bool is_summing(const node *n);
/* Whether a product flows into the node through registers. */
bool carries_products(node *n);
/* Whether scalar code, `members` with the product `n` among them, takes up where a vector loop leaves off. */
bool is_remainder(const graph *g, const node *n, const nodes *members);
bool is_gather(const node *n);
/* A counter, pointer or vector of indexes that a loop advances by a fixed amount. */
bool is_stepped(const node *n);

typedef void recogniser(graph *g, node *n);

recogniser find_mode_change, find_za_handover, find_saved_register, find_restored_register, find_spill;
recogniser find_wide_multiply, find_gather_mask, find_address_vectors, find_gather;
recogniser find_lane_by_lane, find_register_transposition, find_joined_halves;
recogniser find_horizontal_sum, find_pairwise_sums, find_ordered_sum, find_merged_sums;
recogniser find_scaled_sums, find_cleared_sums;
recogniser find_outer_product, find_vector_products, find_scalar_products;
recogniser find_za_transposition, find_za_store, find_stored_sums, find_packing;
recogniser find_tail, find_loop_control;

/* This one looks at the whole listing. */
void find_overlap_checks(graph *g);

#endif
