/* Follows one element's terms through a stream of labelled steps, and tells what became of each. */
#ifndef INSPECT_WHY_FATE_H
#define INSPECT_WHY_FATE_H

#include "inspect/label/labeller.h"

/* An executed instruction. All is 0 where there is none to name. */
typedef struct {
    uint64_t step;
    const instruction *instruction;
    source_place place;
} moment;

typedef enum { HOP_LOAD, HOP_MOVE, HOP_COPY, HOP_SCALE, HOP_MULTIPLY, HOP_ADD, HOP_STORE } hop_kind;

/* One stop on a term's way. Later passes through the same instruction are counted into the first. */
typedef struct {
    hop_kind kind; /* a copy is to memory, a store to C */
    moment at;
    const holding *holding; /* what was written, and where */
    uint64_t times, last_step;
} hop;

/* Each says what `at` is. */
typedef enum {
    FATE_ARRIVED,          /* the last store */
    FATE_REPEATED,         /* the second multiply, or the addition of two copies */
    FATE_FOREIGN,          /* its multiply; for another element's term, where it met this one's */
    FATE_NEVER_LOADED,     /* none; `culprit` is the factor */
    FATE_NEVER_MULTIPLIED, /* none */
    FATE_MISMATCHED,       /* where one of its factors was multiplied by `culprit` instead */
    FATE_MASKED,           /* the load, multiply, addition or store whose lane was off */
    FATE_ERASED,           /* what overwrote or zeroed `last` */
    FATE_LEFT_OUT,         /* where the element's other terms went on without `last` */
    FATE_MISPLACED,        /* the store of `last` to another cell of C, `culprit` */
    FATE_NEVER_STORED,     /* none: the element was not written */
    FATE_UNKNOWN
} fate_kind;

enum { LEG_FIRST_FACTOR, LEG_SECOND_FACTOR, LEG_TERM, LEG_COUNT };

typedef struct {
    term term;   /* with the coefficient that it arrived with in run 0: 0 if it is missing */
    ptrdiff_t k; /* -1 for C's old value and for foreign terms */
    fate_kind kind;
    moment at;
    factor culprit;
    const holding *last; /* the furthest that a missing term got, if it was ever formed */
    const char *mask;    /* "k1", "p0" */
    moment mask_set;
    /* Arrays of hop, which may be empty: each factor's up to the multiply, and the term's from there on. */
    GArray *legs[LEG_COUNT];
    const holding *found[2]; /* a factor's copy that was made before the stream began */
} fate;

/* An empty array of fate, which owns their legs. */
GArray *fates_new(void);
/* Appends an unknown fate. The pointer is valid until the next is added. */
fate *fates_add(GArray *fates, term t, ptrdiff_t k);

typedef struct follower follower;

/* The labeller needs history, and the scene must be known. The follower and its fates point into the labeller
 * and its source, so free them first. Several followers can watch one stream. */
follower *follower_new(const labeller *l, const scene *where, size_t row, size_t column);
void follower_free(follower *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(follower, follower_free)

void follower_watch(follower *f, const labelled_step *step);
/* The latest write to the element. */
moment follower_store(const follower *f);
/* What the element holds now. */
const holding *follower_result(const follower *f);
/* Whether that is known to be a sum of terms, or nothing. */
bool follower_is_explained(const follower *f);
/* How often one of the element's own products has been formed so far. */
size_t follower_formed(const follower *f);

/* An array of fate: the products that belong, by k; C's old value if it belongs; then the foreign terms.
 * Unless the stream was the `whole` call, no term is said never to have been loaded, multiplied or stored. */
GArray *follower_fates(const follower *f, bool whole);

#endif
