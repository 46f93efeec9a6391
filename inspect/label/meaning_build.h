/* Makes meanings, each in constant time. Null is zero throughout. What is no sum of products of at most two
 * factors comes out unknown, as does arithmetic on an address, a piece or something unknown. */
#ifndef INSPECT_LABEL_MEANING_BUILD_H
#define INSPECT_LABEL_MEANING_BUILD_H

#include "inspect/label/meaning.h"

/* Owns every meaning that is made from it. */
typedef struct meaning_pool meaning_pool;

/* The scene stays the caller's, and must know its matrices before the first cell is made. */
meaning_pool *meaning_pool_new(const scene *where);
void meaning_pool_free(meaning_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(meaning_pool, meaning_pool_free)

/* Only where the matrices are not known: when a collection is due, mark every meaning that is still held, and
 * collect the rest. */
bool meaning_pool_is_due(const meaning_pool *pool);
void meaning_mark(const meaning *m);
void meaning_pool_collect(meaning_pool *pool);

/* These are interned: the same arguments give the same pointer. */
const meaning *meaning_of_cell(meaning_pool *pool, factor cell);
const meaning *meaning_of_address(meaning_pool *pool, factor cell);
const meaning *meaning_of_loaded(meaning_pool *pool, uint64_t address);
const meaning *meaning_alpha(meaning_pool *pool);
const meaning *meaning_beta(meaning_pool *pool);
const meaning *meaning_unknown(meaning_pool *pool);

/* Either side may be alpha or beta, which scales the other, or a sum of bare cells. */
const meaning *meaning_product(meaning_pool *pool, const meaning *x, const meaning *y);
const meaning *meaning_add(meaning_pool *pool, const meaning *x, const meaning *y);
/* x * count * alpha^alphas * beta^betas */
const meaning *meaning_scale(meaning_pool *pool, const meaning *x, int count, unsigned alphas,
                             unsigned betas);
const meaning *meaning_piece(meaning_pool *pool, const meaning *whole);

#endif
