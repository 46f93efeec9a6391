/* Makes meanings as nodes of a shared graph, and answers what a node itself knows. */
#include "inspect/label/meaning_node.h"

/* A sum that keeps being added to itself doubles each time; past these it is called unknown. */
enum { MAX_WEIGHT = 1 << 22, MAX_POWER = 100 };

static const meaning *intern(meaning_pool *pool, const meaning *leaf)
{
    meaning *m = g_hash_table_lookup(pool->leaves, leaf);
    if (m)
        return m;
    m = meaning_keep(pool, leaf);
    m->weight = m->terms = m->degree = m->parts = 1;
    size_t row, column;
    if (m->kind != MEANING_LOADED &&
        staged_element(&pool->where->matrices[m->cell.matrix], m->cell.index, &row, &column)) {
        m->is_element = true;
        m->row = (uint32_t)row;
        m->column = (uint32_t)column;
        m->is_own = m->kind == MEANING_CELL && m->cell.matrix == MATRIX_C;
        m->first_k = UINT32_MAX;
    }
    g_hash_table_add(pool->leaves, m);
    return m;
}

const meaning *meaning_of_cell(meaning_pool *pool, factor cell)
{
    return intern(pool, &(meaning){.kind = MEANING_CELL, .cell = cell});
}

const meaning *meaning_of_address(meaning_pool *pool, factor cell)
{
    return intern(pool, &(meaning){.kind = MEANING_ADDRESS, .cell = cell});
}

const meaning *meaning_of_loaded(meaning_pool *pool, uint64_t address)
{
    return intern(pool, &(meaning){.kind = MEANING_LOADED, .address = address});
}

const meaning *meaning_alpha(meaning_pool *pool) { return &pool->alpha; }
const meaning *meaning_beta(meaning_pool *pool) { return &pool->beta; }
const meaning *meaning_unknown(meaning_pool *pool) { return &pool->unknown; }

static bool has_terms(const meaning *m)
{
    return m->kind == MEANING_CELL || m->kind == MEANING_LOADED || m->kind == MEANING_SUM;
}

const meaning *meaning_scale(meaning_pool *pool, const meaning *x, int count, unsigned alphas, unsigned betas)
{
    if (!x || count == 0)
        return NULL;
    if (count == 1 && alphas == 0 && betas == 0)
        return x;
    const uint64_t weight = x->weight * (uint64_t)ABS((int64_t)count);
    if ((!has_terms(x) && x->kind != MEANING_SCALAR) || weight > MAX_WEIGHT ||
        x->times.alphas + alphas > MAX_POWER || x->times.betas + betas > MAX_POWER)
        return &pool->unknown;

    meaning node = *x;
    node.strands = NULL;
    node.is_element = false;
    node.weight = (uint32_t)weight;
    node.times = (multiplier){count, (uint8_t)alphas, (uint8_t)betas};
    if (x->form == NODE_SCALE || x->kind == MEANING_SCALAR)
        node.times = multiplier_product(node.times, x->times);
    if (x->kind == MEANING_SCALAR)
        return meaning_keep(pool, &node);
    if (node.times.count == 1 && node.times.alphas == 0 && node.times.betas == 0)
        return x->left;
    node.kind = MEANING_SUM;
    node.form = NODE_SCALE;
    node.left = meaning_unscaled(x);
    return meaning_keep(pool, &node);
}

const meaning *meaning_product(meaning_pool *pool, const meaning *x, const meaning *y)
{
    if (!x || !y)
        return NULL;
    if (x->kind == MEANING_SCALAR)
        return meaning_scale(pool, y, x->times.count, x->times.alphas, x->times.betas);
    if (y->kind == MEANING_SCALAR)
        return meaning_scale(pool, x, y->times.count, y->times.alphas, y->times.betas);
    const uint64_t weight = (uint64_t)x->weight * y->weight;
    if (!has_terms(x) || !has_terms(y) || x->degree + y->degree > 2 || weight > MAX_WEIGHT)
        return &pool->unknown;

    meaning node = {.kind = MEANING_SUM,
                    .form = NODE_PRODUCT,
                    .left = x,
                    .right = y,
                    .degree = 2,
                    .weight = (uint32_t)weight,
                    .terms = x->terms * y->terms,
                    .parts = (uint8_t)(x->parts + y->parts - 1)};
    const bool swapped = meanings_make_own_term(meaning_unscaled(y), meaning_unscaled(x));
    const meaning *a = meaning_unscaled(swapped ? y : x), *b = meaning_unscaled(swapped ? x : y);
    if (meanings_make_own_term(a, b)) {
        node.is_own = true;
        node.row = a->row;
        node.column = b->column;
        node.first_k = node.last_k = a->column;
        node.products = 1;
    }
    return meaning_keep(pool, &node);
}

const meaning *meaning_add(meaning_pool *pool, const meaning *x, const meaning *y)
{
    if (!x || !y)
        return x ? x : y;
    if (!has_terms(x) || !has_terms(y) || x->weight + y->weight > MAX_WEIGHT)
        return &pool->unknown;
    if (!pool->where->known)
        return meaning_add_loaded(pool, x, y);
    const meaning node = {
        .kind = MEANING_SUM,
        .form = NODE_ADD,
        .left = x,
        .right = y,
        .degree = MAX(x->degree, y->degree),
        .weight = x->weight + y->weight,
        .terms = x->terms + y->terms,
        .is_own = x->is_own && y->is_own && x->row == y->row && x->column == y->column,
        .row = x->row,
        .column = x->column,
        .first_k = MIN(x->first_k, y->first_k),
        .last_k = MAX(x->last_k, y->last_k),
        .products = x->products + y->products,
    };
    return meaning_keep(pool, &node);
}

const meaning *meaning_piece(meaning_pool *pool, const meaning *whole)
{
    if (!whole || whole->kind == MEANING_PIECE || whole->kind == MEANING_UNKNOWN)
        return whole;
    return meaning_keep(pool, &(meaning){.kind = MEANING_PIECE, .left = whole});
}

meaning_kind meaning_kind_of(const meaning *m) { return m->kind; }
factor meaning_cell(const meaning *m) { return m->cell; }
uint64_t meaning_address(const meaning *m) { return m->address; }
const meaning *meaning_whole(const meaning *m) { return m->left; }

bool meaning_is_own_sum(const meaning *m, own_sum *out)
{
    if (!m || !m->is_own || m->products == 0)
        return false;
    *out = (own_sum){m->row, m->column, m->first_k, m->last_k, m->products};
    return true;
}
