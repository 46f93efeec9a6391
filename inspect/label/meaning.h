/* What a lane holds, in the terms of the matrices. Meanings are immutable, and sums share their parts. */
#ifndef INSPECT_LABEL_MEANING_H
#define INSPECT_LABEL_MEANING_H

#include "inspect/check/terms.h"
#include "inspect/event/event.h"

typedef enum {
    MEANING_CELL,    /* an element, padding or margin as it was on entry: `cell` */
    MEANING_ADDRESS, /* where `cell` lies */
    MEANING_SCALAR,  /* alpha or beta itself */
    MEANING_LOADED, /* what `address` held, if the matrices are not known; or a register, before an excerpt */
    MEANING_SUM,    /* one product, or several: see meaning_terms() */
    MEANING_PIECE,  /* a part or another form of something, such as a product's high half */
    MEANING_UNKNOWN /* depends on the matrices, but could not be explained */
} meaning_kind;

/* Null stands for nothing that depends on the matrices, or a zero. */
typedef struct meaning meaning;

typedef struct {
    const meaning *factors[2]; /* cells or loaded values; A's first. The second is null for a bare one. */
    int count;                 /* negative if subtracted */
    uint8_t alphas, betas;     /* how often it was scaled by each */
} meaning_term;

meaning_kind meaning_kind_of(const meaning *m);
factor meaning_cell(const meaning *m);
uint64_t meaning_address(const meaning *m);
/* What a piece is a piece of. */
const meaning *meaning_whole(const meaning *m);
/* A GArray of meaning_term in the order of k, with equal terms merged. A cell is one term; null, an address,
 * a scalar, a piece, the unknown and a long sum of loaded values have none. */
GArray *meaning_terms(const meaning *m);

/* Whether it holds only terms of one element of C, and if so which, and the least and greatest k. They may be
 * scaled or repeated, and have that element's old value beside them; `terms` counts the products, repeats
 * too. Constant time. */
typedef struct {
    size_t row, column, first_k, last_k, terms;
} own_sum;
bool meaning_is_own_sum(const meaning *m, own_sum *out);

/* A meaning that concerns one element: a multiple of it as it was on entry, or of its own terms, or both. */
typedef struct {
    int count; /* 0 if that part is absent */
    uint8_t alphas, betas;
} scaling;
typedef struct {
    matrix_id matrix;
    size_t row, column;
    scaling cell, terms;
    size_t first_k, last_k, k_step; /* the step is 0 for a single term */
    bool is_uneven;                 /* an own sum of which no more is said: only the element is given */
} outline;
/* Unless `in_full`, an own sum of several terms is called uneven, which takes constant time. */
bool meaning_outline(const meaning *m, bool in_full, outline *out);

/* Appends the label: "A[3][5]", "C[0][2]{k=0..15}", "?". */
void meaning_print(GString *to, const scene *where, const meaning *m);
/* The same, but a long mixture ends in "+ 12 more", and a long list of k loses its middle. */
void meaning_print_brief(GString *to, const meaning *m);
/* Appends a row of lanes, brief and with its runs folded: "B[8..15][0]", "C[0][32..33]{k=0..1}, null x14". */
void meaning_print_lanes(GString *to, const scene *where, const meaning *const *lanes, size_t count);
/* Appends cells, given row by row, as one label if they fold into one: "C[0..15][32..33]{k=0..1}". */
bool meaning_print_block(GString *to, const scene *where, const meaning *const *cells, size_t rows,
                         size_t columns);

#endif
