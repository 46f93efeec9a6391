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

typedef enum {
    NODE_LEAF,
    NODE_PRODUCT,
    NODE_ADD,
    NODE_SCALE,
    /* These two keep sums small where the matrices are not known. */
    NODE_SERIES, /* `terms` products of loaded values, whose addresses step evenly from `starts` */
    NODE_OMITTED /* `terms` terms, of which nothing more is kept */
} node_form;

struct meaning {
    meaning_pool *pool;
    union {
        struct {
            const meaning *left, *right;
        };
        factor cell;
        uint64_t address;
        uint64_t starts[2];
        meaning *next_spare;
    };
    const strand *strands; /* remembered once asked for, if they are few; else null */
    multiplier times;      /* of a scalar, NODE_SCALE or NODE_SERIES */
    uint32_t weight;       /* the sum of its terms' counts, if none cancelled */
    uint32_t terms;        /* how many they are, if none merged */
    union {
        struct {
            uint32_t row, column; /* of an element, or of the one that an own sum belongs to */
        };
        int32_t steps[2]; /* of a series, in bytes */
    };
    uint32_t first_k, last_k, products;
    uint8_t kind, form, degree, strand_count;
    uint8_t parts; /* how many leaves, products and series it is made of, if the matrices are not known */
    bool is_marked;
    bool is_element;
    bool is_own; /* holds only products and the old value of C[row][column] */
};

struct meaning_pool {
    const scene *where;
    GHashTable *leaves;
    meaning alpha, beta, unknown;

    GPtrArray *nodes; /* in blocks */
    meaning *spare;
    size_t made, survivors; /* since the last collection, and of it */
    GPtrArray *to_mark;

    GPtrArray *memos; /* blocks of remembered strands */
    size_t used;      /* of the last of them */
};

static inline const scene *meaning_pool_scene(const meaning_pool *pool) { return pool->where; }
/* Lasts as long as the pool. */
void *meaning_pool_allocate(meaning_pool *pool, size_t bytes);
void meaning_pool_grow(meaning_pool *pool);

static inline meaning *meaning_keep(meaning_pool *pool, const meaning *node)
{
    if (!pool->spare)
        meaning_pool_grow(pool);
    meaning *kept = pool->spare;
    pool->spare = kept->next_spare;
    pool->made++;
    *kept = *node;
    kept->pool = pool;
    return kept;
}

static inline const meaning *meaning_unscaled(const meaning *m)
{
    return m->form == NODE_SCALE ? m->left : m;
}

/* x + y where the matrices are not known, in a size that is bounded however much is added. */
const meaning *meaning_add_loaded(meaning_pool *pool, const meaning *x, const meaning *y);

static inline uint64_t series_address(const meaning *series, unsigned side, uint32_t k)
{
    return series->starts[side] + (uint64_t)((int64_t)series->steps[side] * k);
}

/* Such a sum of loaded values is printed as it was built up, with no sorting or merging of its terms. */
static inline bool meaning_is_long(const meaning *m)
{
    enum { MOST_SORTED = 4 };
    return !m->pool->where->known && m->terms > MOST_SORTED;
}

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
