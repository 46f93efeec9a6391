/* What a follower has seen: follow.c and masks.c note it, and fate.c and loss.c judge it. */
#ifndef INSPECT_WHY_FOLLOWER_H
#define INSPECT_WHY_FOLLOWER_H

#include "inspect/why/fate.h"

typedef struct {
    moment at, set;
    const char *name; /* null if nothing was masked */
} masking;

/* A holding with one of the element's own terms in it. */
typedef struct {
    const holding *holding;
    ptrdiff_t k;    /* of the term that it brings in, K for C's old value; -1 if it only passes terms on */
    moment erased;  /* none while it is still there */
    masking masked; /* the first instruction that would have taken it, but for a mask */
    bool obscured;  /* it went into something that could not be explained */
} carrier;

/* Of A[row][k] and B[k][column], in that order. */
typedef struct {
    const holding *seen[2]; /* the latest copy outside its matrix, or else the element once read */
    masking load[2], multiply;
    bool obscured;
} factor_pair;

struct follower {
    const labeller *labeller;
    const scene *scene;
    size_t row, column;
    location address;
    moment store;
    size_t formed;
    factor_pair *pairs;     /* by k */
    GPtrArray *carriers;    /* oldest first */
    GPtrArray *present;     /* those not yet erased */
    GHashTable *carrier_of; /* by holding */
    GHashTable *places;     /* source_place by instruction */
    GHashTable *setters;    /* the moment of the last write, by a mask's or vector's location */
};

static inline moment moment_of_event(const event *e) { return (moment){e->step, e->instruction, e->place}; }
moment moment_of_holding(const follower *f, const holding *h);

location cell_location(const scene *where, factor cell);
/* Whether the cell is A[row][k] or B[k][column]. */
bool follower_needs(const follower *f, factor cell, size_t *k);
bool follower_cell_at(const follower *f, location at, factor *cell);
/* The k of the element's own term with these factors, K for C's old value; -1 if it is foreign. */
ptrdiff_t follower_k_of(const follower *f, const term *t);

/* The cell of which the holding is a copy, scaled or not. */
bool holding_factor(const holding *h, factor *cell);
/* Whether it was made by multiplying two cells. They come in the order of the matrices, and `from` has their
 * holdings. */
bool holding_product(const holding *h, term *pair, const holding *from[2]);
/* Whether that step leaves such a holding in the operand. */
bool operand_multiplies(const labelled_operand *o, uint64_t step);
/* Its sources from this index on pass their terms into it. */
unsigned holding_first_addend(const holding *h);

/* Notes what the step's masks kept from being loaded, multiplied, added or stored. */
void masks_watch(follower *f, const labelled_step *step);

#endif
