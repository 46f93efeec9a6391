/* How meanings are stored. For the meaning_*.c files alone. */
#ifndef INSPECT_LABEL_MEANING_NODE_H
#define INSPECT_LABEL_MEANING_NODE_H

#include "inspect/label/meaning_build.h"

typedef struct {
    int count;
    uint8_t alphas, betas;
} multiplier;

/* One term; or, with no factors, the terms of C[row][column] for k = first, first + step ... last. */
typedef struct {
    const meaning *factors[2];
    multiplier times;
    uint32_t row, column, first, last, step;
    bool again; /* the second helping of terms that were added twice */
} strand;

typedef enum { NODE_LEAF, NODE_PRODUCT, NODE_ADD, NODE_SCALE } node_form;

struct meaning {
    meaning_pool *pool;
    union {
        struct {
            const meaning *left, *right;
        };
        factor cell;
        uint64_t address;
    };
    const strand *strands; /* remembered once asked for, if they are few; else null */
    multiplier times;      /* of a scalar, or of NODE_SCALE */
    uint32_t weight;       /* the sum of its terms' counts, if none cancelled */
    uint32_t row, column;  /* of an element, or of the one that an own sum belongs to */
    uint32_t first_k, last_k, products;
    uint8_t kind, form, degree, strand_count;
    bool is_element;
    bool is_own; /* holds only products and the old value of C[row][column] */
};

const scene *meaning_pool_scene(const meaning_pool *pool);
void *meaning_pool_allocate(meaning_pool *pool, size_t bytes);

static inline multiplier multiplier_product(multiplier a, multiplier b)
{
    return (multiplier){a.count * b.count, (uint8_t)(a.alphas + b.alphas), (uint8_t)(a.betas + b.betas)};
}

static inline bool meanings_make_own_term(const meaning *a, const meaning *b)
{
    return a->is_element && b->is_element && a->cell.matrix == MATRIX_A && b->cell.matrix == MATRIX_B &&
           a->column == b->row;
}

/* The terms of a sum as few strands: own terms first, by element, multiplier and k. Valid until the next call
 * with that `room`, an array of strand. */
const strand *meaning_strands(const meaning *m, GArray *room, size_t *count);
/* Whether the two are printed in one pair of braces. */
bool strands_go_together(const strand *a, const strand *b);

#endif
