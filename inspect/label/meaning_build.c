/* Makes meanings as nodes of a shared graph, and answers what a node itself knows. */
#include "inspect/label/meaning_node.h"

enum { BLOCK_BYTES = 1 << 20 };
/* A sum that keeps being added to itself doubles each time; past these it is called unknown. */
enum { MAX_WEIGHT = 1 << 22, MAX_POWER = 100 };

struct meaning_pool {
    const scene *where;
    GHashTable *leaves;
    GPtrArray *blocks;
    size_t used; /* of the last block */
    meaning alpha, beta, unknown;
};

static guint hash_leaf(gconstpointer key)
{
    const meaning *m = key;
    const uint64_t place =
        m->kind == MEANING_LOADED ? m->address : (uint64_t)m->cell.index * 4 + m->cell.matrix;
    return (guint)((place * 4 + m->kind) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static gboolean same_leaf(gconstpointer one, gconstpointer other)
{
    const meaning *a = one, *b = other;
    if (a->kind != b->kind)
        return false;
    if (a->kind == MEANING_LOADED)
        return a->address == b->address;
    return a->cell.matrix == b->cell.matrix && a->cell.index == b->cell.index;
}

meaning_pool *meaning_pool_new(const scene *where)
{
    meaning_pool *pool = g_new(meaning_pool, 1);
    *pool = (meaning_pool){
        .where = where,
        .leaves = g_hash_table_new(hash_leaf, same_leaf),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .used = BLOCK_BYTES,
        .alpha = {.pool = pool, .kind = MEANING_SCALAR, .weight = 1, .times = {1, 1, 0}},
        .beta = {.pool = pool, .kind = MEANING_SCALAR, .weight = 1, .times = {1, 0, 1}},
        .unknown = {.pool = pool, .kind = MEANING_UNKNOWN},
    };
    return pool;
}

void meaning_pool_free(meaning_pool *pool)
{
    if (!pool)
        return;
    g_hash_table_unref(pool->leaves);
    g_ptr_array_unref(pool->blocks);
    g_free(pool);
}

const scene *meaning_pool_scene(const meaning_pool *pool) { return pool->where; }

void *meaning_pool_allocate(meaning_pool *pool, size_t bytes)
{
    if (pool->used + bytes > BLOCK_BYTES) {
        g_ptr_array_add(pool->blocks, g_malloc(BLOCK_BYTES));
        pool->used = 0;
    }
    char *start = (char *)g_ptr_array_index(pool->blocks, pool->blocks->len - 1) + pool->used;
    pool->used += bytes;
    return start;
}

static meaning *keep(meaning_pool *pool, const meaning *node)
{
    meaning *kept = meaning_pool_allocate(pool, sizeof *kept);
    *kept = *node;
    kept->pool = pool;
    return kept;
}

static const meaning *intern(meaning_pool *pool, const meaning *leaf)
{
    meaning *m = g_hash_table_lookup(pool->leaves, leaf);
    if (m)
        return m;
    m = keep(pool, leaf);
    m->weight = m->degree = 1;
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

static const meaning *unscaled(const meaning *m) { return m->form == NODE_SCALE ? m->left : m; }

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
        return keep(pool, &node);
    if (node.times.count == 1 && node.times.alphas == 0 && node.times.betas == 0)
        return x->left;
    node.kind = MEANING_SUM;
    node.form = NODE_SCALE;
    node.left = unscaled(x);
    return keep(pool, &node);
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
                    .weight = (uint32_t)weight};
    const bool swapped = meanings_make_own_term(unscaled(y), unscaled(x));
    const meaning *a = unscaled(swapped ? y : x), *b = unscaled(swapped ? x : y);
    if (meanings_make_own_term(a, b)) {
        node.is_own = true;
        node.row = a->row;
        node.column = b->column;
        node.first_k = node.last_k = a->column;
        node.products = 1;
    }
    return keep(pool, &node);
}

const meaning *meaning_add(meaning_pool *pool, const meaning *x, const meaning *y)
{
    if (!x || !y)
        return x ? x : y;
    if (!has_terms(x) || !has_terms(y) || x->weight + y->weight > MAX_WEIGHT)
        return &pool->unknown;
    const meaning node = {
        .kind = MEANING_SUM,
        .form = NODE_ADD,
        .left = x,
        .right = y,
        .degree = MAX(x->degree, y->degree),
        .weight = x->weight + y->weight,
        .is_own = x->is_own && y->is_own && x->row == y->row && x->column == y->column,
        .row = x->row,
        .column = x->column,
        .first_k = MIN(x->first_k, y->first_k),
        .last_k = MAX(x->last_k, y->last_k),
        .products = x->products + y->products,
    };
    return keep(pool, &node);
}

const meaning *meaning_subtract(meaning_pool *pool, const meaning *x, const meaning *y)
{
    return meaning_add(pool, x, meaning_scale(pool, y, -1, 0, 0));
}

const meaning *meaning_piece(meaning_pool *pool, const meaning *whole)
{
    if (!whole || whole->kind == MEANING_PIECE || whole->kind == MEANING_UNKNOWN)
        return whole;
    return keep(pool, &(meaning){.kind = MEANING_PIECE, .left = whole});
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
