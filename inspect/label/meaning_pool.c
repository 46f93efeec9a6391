/* Gives meanings their memory, and takes it back from those that nothing holds any more. */
#include "inspect/label/meaning_node.h"

enum { MEMO_BYTES = 1 << 20, BLOCK_NODES = 1 << 10, LEAST_BETWEEN_COLLECTIONS = 1 << 15 };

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
        .nodes = g_ptr_array_new_with_free_func(g_free),
        .to_mark = g_ptr_array_new(),
        .memos = g_ptr_array_new_with_free_func(g_free),
        .used = MEMO_BYTES,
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
    g_ptr_array_unref(pool->nodes);
    g_ptr_array_unref(pool->to_mark);
    g_ptr_array_unref(pool->memos);
    g_free(pool);
}

void *meaning_pool_allocate(meaning_pool *pool, size_t bytes)
{
    if (pool->used + bytes > MEMO_BYTES) {
        g_ptr_array_add(pool->memos, g_malloc(MEMO_BYTES));
        pool->used = 0;
    }
    char *start = (char *)g_ptr_array_index(pool->memos, pool->memos->len - 1) + pool->used;
    pool->used += bytes;
    return start;
}

/* Returns how many were marked. */
static size_t sweep_block(meaning_pool *pool, meaning *block)
{
    size_t marked = 0;
    for (size_t i = BLOCK_NODES; i-- > 0;) {
        meaning *m = &block[i];
        if (m->is_marked) {
            m->is_marked = false;
            marked++;
        } else {
            m->next_spare = pool->spare;
            pool->spare = m;
        }
    }
    return marked;
}

void meaning_pool_grow(meaning_pool *pool)
{
    meaning *block = g_new0(meaning, BLOCK_NODES);
    g_ptr_array_add(pool->nodes, block);
    sweep_block(pool, block);
}

bool meaning_pool_is_due(const meaning_pool *pool)
{
    return pool->made > LEAST_BETWEEN_COLLECTIONS + pool->survivors;
}

void meaning_mark(const meaning *m)
{
    /* Scalars and the unknown may lie in the pool itself, where no sweep would clear a mark. */
    while (m && m->kind != MEANING_UNKNOWN && m != &m->pool->alpha && m != &m->pool->beta) {
        GPtrArray *to_mark = m->pool->to_mark;
        const bool is_new = !m->is_marked, has_two = m->form == NODE_ADD || m->form == NODE_PRODUCT;
        ((meaning *)m)->is_marked = true;
        if (is_new && has_two)
            g_ptr_array_add(to_mark, (gpointer)m->right);
        if (is_new && (has_two || m->form == NODE_SCALE || m->kind == MEANING_PIECE))
            m = m->left;
        else
            m = to_mark->len ? g_ptr_array_steal_index_fast(to_mark, to_mark->len - 1) : NULL;
    }
}

static gboolean is_unmarked(gpointer leaf, G_GNUC_UNUSED gpointer value, G_GNUC_UNUSED gpointer data)
{
    return !((const meaning *)leaf)->is_marked;
}

void meaning_pool_collect(meaning_pool *pool)
{
    g_hash_table_foreach_remove(pool->leaves, is_unmarked, NULL);
    pool->spare = NULL;
    pool->made = pool->survivors = 0;
    for (guint i = pool->nodes->len; i-- > 0;)
        pool->survivors += sweep_block(pool, g_ptr_array_index(pool->nodes, i));
}
