/* Finds a tuple's index by hashing, and prints each as it is first met. */
#include "inspect/report/viewer/tuples.h"

#include "inspect/base/digits.h"

void numbers_append_json(GString *to, const numbers *list)
{
    g_string_append_c(to, '[');
    for (size_t i = 0; i < list->count; i++) {
        const int64_t item = list->items[i];
        if (i)
            g_string_append_c(to, ',');
        if (item < 0)
            g_string_append_c(to, '-');
        digits_append(to, item < 0 ? -(uint64_t)item : (uint64_t)item);
    }
    g_string_append_c(to, ']');
}

typedef struct {
    const int64_t *items;
    size_t count;
    int64_t index, kept[];
} tuple;

static guint hash_tuple(gconstpointer key)
{
    const tuple *t = key;
    uint64_t hash = t->count;
    for (size_t i = 0; i < t->count; i++)
        hash = (hash + (uint64_t)t->items[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(hash >> 32);
}

static gboolean tuples_are_equal(gconstpointer left, gconstpointer right)
{
    const tuple *a = left, *b = right;
    return a->count == b->count && (!a->count || memcmp(a->items, b->items, a->count * sizeof(int64_t)) == 0);
}

tuples tuples_new(void)
{
    return (tuples){g_hash_table_new_full(hash_tuple, tuples_are_equal, g_free, NULL), g_string_new(NULL)};
}

void tuples_clear(tuples *t)
{
    g_hash_table_unref(t->indexes);
    g_string_free(t->json, TRUE);
}

int64_t tuples_index(tuples *t, const int64_t *items, size_t count)
{
    const tuple *known = g_hash_table_lookup(t->indexes, &(tuple){.items = items, .count = count});
    if (known)
        return known->index;
    tuple *made = g_malloc(sizeof *made + count * sizeof *items);
    *made = (tuple){made->kept, count, g_hash_table_size(t->indexes)};
    for (size_t i = 0; i < count; i++)
        made->kept[i] = items[i];
    g_hash_table_add(t->indexes, made);
    if (made->index)
        g_string_append_c(t->json, ',');
    numbers_append_json(t->json, &(numbers){.items = made->kept, .count = count});
    return made->index;
}

int64_t tuples_take(tuples *t, numbers *stack, size_t start)
{
    const size_t count = stack->count - start;
    stack->count = start;
    return tuples_index(t, count ? stack->items + start : NULL, count);
}
