/* Flattens a meaning into its terms. A node remembers a short result, so a growing sum is never walked twice.
 */
#include "inspect/label/meaning_node.h"

#include <string.h>

enum { MOST_REMEMBERED = 8 };

typedef struct {
    const meaning *node;
    multiplier times;
} pending;

static strand *strand_at(const GArray *strands, size_t i) { return &g_array_index(strands, strand, i); }
static GArray *strands_new(void) { return g_array_new(FALSE, FALSE, sizeof(strand)); }

static int compare_keys(const int64_t *differences, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    }
    return 0;
}

static int compare_leaves(const meaning *a, const meaning *b)
{
    if (!a || !b || a->kind != b->kind)
        return (a ? a->kind : -1) - (b ? b->kind : -1);
    if (a->kind == MEANING_LOADED)
        return (a->address > b->address) - (a->address < b->address);
    const int64_t keys[] = {(int64_t)a->cell.matrix - b->cell.matrix, a->cell.index - b->cell.index};
    return compare_keys(keys, G_N_ELEMENTS(keys));
}

static void append_product(GArray *out, const meaning *a, const meaning *b, multiplier times)
{
    /* Nothing tells which of two loaded values is A's but the order that they came in. */
    const bool swap = a->kind == MEANING_CELL && compare_leaves(a, b) > 0;
    strand s = {.factors = {swap ? b : a, swap ? a : b}, .times = times};
    a = s.factors[0];
    b = s.factors[1];
    if (meanings_make_own_term(a, b))
        s = (strand){
            .times = times, .row = a->row, .column = b->column, .first = b->row, .last = b->row, .step = 1};
    g_array_append_val(out, s);
}

static void append_series(GArray *out, const meaning *series, multiplier times)
{
    for (uint32_t i = 0; i < series->terms; i++)
        append_product(out, meaning_of_loaded(series->pool, series_address(series, 0, i)),
                       meaning_of_loaded(series->pool, series_address(series, 1, i)),
                       multiplier_product(times, series->times));
}

/* Walks down to leaves, products and nodes that remember their strands. */
static void walk(const meaning *m, void (*multiply)(GArray *, const meaning *, multiplier), GArray *out)
{
    g_autoptr(GArray) stack = NULL;
    for (pending p = {m, {1, 0, 0}};;) {
        const meaning *node = p.node;
        if (node->strands) {
            for (size_t i = 0; i < node->strand_count; i++) {
                strand s = node->strands[i];
                s.times = multiplier_product(s.times, p.times);
                s.again = false;
                g_array_append_val(out, s);
            }
        } else if (node->form == NODE_SCALE) {
            p = (pending){node->left, multiplier_product(p.times, node->times)};
            continue;
        } else if (node->form == NODE_ADD) {
            if (!stack)
                stack = g_array_new(FALSE, FALSE, sizeof(pending));
            g_array_append_vals(stack, &(pending){node->right, p.times}, 1);
            p.node = node->left;
            continue;
        } else if (node->form == NODE_PRODUCT) {
            multiply(out, node, p.times);
        } else if (node->form == NODE_SERIES) {
            append_series(out, node, p.times);
        } else {
            g_array_append_vals(out, &(strand){.factors = {node}, .times = p.times}, 1);
        }
        if (!stack || stack->len == 0)
            return;
        p = g_array_index(stack, pending, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
    }
}

/* Neither side holds a product, so this nests once. */
static void multiply_out(GArray *out, const meaning *node, multiplier times)
{
    if (node->left->form == NODE_LEAF && node->right->form == NODE_LEAF) {
        append_product(out, node->left, node->right, times);
        return;
    }
    g_autoptr(GArray) left = strands_new(), right = strands_new();
    walk(node->left, multiply_out, left);
    walk(node->right, multiply_out, right);
    for (size_t i = 0; i < left->len; i++) {
        for (size_t j = 0; j < right->len; j++) {
            const strand *x = strand_at(left, i), *y = strand_at(right, j);
            append_product(out, x->factors[0], y->factors[0],
                           multiplier_product(times, multiplier_product(x->times, y->times)));
        }
    }
}

/* Zero for strands that can differ only in k and count. */
static int compare_families(const strand *a, const strand *b)
{
    const int64_t keys[] = {
        !!a->factors[0] - !!b->factors[0],
        !a->factors[1] - !b->factors[1],
        compare_leaves(a->factors[0], b->factors[0]),
        compare_leaves(a->factors[1], b->factors[1]),
        (int64_t)a->row - b->row,
        (int64_t)a->column - b->column,
        b->times.alphas - a->times.alphas,
        a->times.betas - b->times.betas,
    };
    return compare_keys(keys, G_N_ELEMENTS(keys));
}

static int compare_for_merging(gconstpointer one, gconstpointer other)
{
    const strand *a = one, *b = other;
    const int64_t keys[] = {compare_families(a, b), (int64_t)a->first - b->first};
    return compare_keys(keys, G_N_ELEMENTS(keys));
}

static int compare_for_printing(gconstpointer one, gconstpointer other)
{
    const strand *a = one, *b = other;
    const int64_t keys[] = {compare_families(a, b), b->times.count - a->times.count, a->again - b->again,
                            (int64_t)a->first - b->first};
    return compare_keys(keys, G_N_ELEMENTS(keys));
}

bool strands_go_together(const strand *a, const strand *b)
{
    return !a->factors[0] && compare_families(a, b) == 0 && a->times.count == b->times.count &&
           a->again == b->again;
}

static void split_into_terms(GArray *strands)
{
    for (size_t i = 0, count = strands->len; i < count; i++) {
        strand s = *strand_at(strands, i);
        strand_at(strands, i)->last = s.first;
        for (const uint32_t last = s.last; s.first < last;) {
            s.last = s.first += s.step;
            g_array_append_val(strands, s);
        }
    }
}

static bool any_interleave(const GArray *sorted)
{
    for (size_t i = 1; i < sorted->len; i++) {
        const strand *before = strand_at(sorted, i - 1), *s = strand_at(sorted, i);
        if (s->first <= before->last && !s->factors[0] && compare_families(before, s) == 0)
            return true;
    }
    return false;
}

/* Afterwards no term is in two strands, and none has a count of 0. */
static void merge_equal_terms(GArray *strands)
{
    g_array_sort(strands, compare_for_merging);
    if (any_interleave(strands)) {
        split_into_terms(strands);
        g_array_sort(strands, compare_for_merging);
    }
    guint kept = 0;
    for (size_t i = 0; i < strands->len;) {
        strand s = *strand_at(strands, i);
        for (i++; i < strands->len && compare_for_merging(&s, strand_at(strands, i)) == 0; i++)
            s.times.count += strand_at(strands, i)->times.count;
        if (s.times.count)
            *strand_at(strands, kept++) = s;
    }
    g_array_set_size(strands, kept);
}

/* An overlap reads best as C[0][0]{k=0..15} + C[0][0]{k=12..15}. */
static void part_double_terms(GArray *strands)
{
    for (size_t i = 0, count = strands->len; i < count; i++) {
        strand *s = strand_at(strands, i);
        if (s->times.count == 2) {
            s->times.count = 1;
            strand second = *s;
            second.again = true;
            g_array_append_val(strands, second);
        }
    }
}

static bool extend(strand *s, const strand *next)
{
    const uint32_t gap = next->first - s->last;
    if (!strands_go_together(s, next) || (s->first != s->last && s->step != gap) ||
        (next->first != next->last && next->step != gap))
        return false;
    s->step = gap;
    s->last = next->last;
    return true;
}

static void join_progressions(GArray *strands)
{
    g_array_sort(strands, compare_for_printing);
    guint kept = 0;
    for (size_t i = 0; i < strands->len; i++) {
        if (kept == 0 || !extend(strand_at(strands, kept - 1), strand_at(strands, i)))
            *strand_at(strands, kept++) = *strand_at(strands, i);
    }
    g_array_set_size(strands, kept);
}

const strand *meaning_strands(const meaning *m, GArray *room, size_t *count)
{
    if (m->strands) {
        *count = m->strand_count;
        return m->strands;
    }
    g_array_set_size(room, 0);
    walk(m, multiply_out, room);
    merge_equal_terms(room);
    part_double_terms(room);
    join_progressions(room);
    *count = room->len;
    /* Sums of loaded values are short here, and a memo would outlast their collection. */
    if (room->len > 0 && room->len <= MOST_REMEMBERED && meaning_pool_scene(m->pool)->known) {
        const size_t bytes = room->len * sizeof(strand);
        meaning *node = (meaning *)m; /* a memo changes nothing that can be seen */
        node->strands = memcpy(meaning_pool_allocate(m->pool, bytes), room->data, bytes);
        node->strand_count = (uint8_t)room->len;
    }
    return (const strand *)room->data;
}

static const meaning *element_of(meaning_pool *pool, matrix_id id, size_t row, size_t column)
{
    const strides step = meaning_pool_scene(pool)->matrices[id].step;
    return meaning_of_cell(pool, (factor){id, (ptrdiff_t)(row * step.row + column * step.column)});
}

/* A foreign product goes by the k of its A; what has no k comes last. */
static int64_t k_of(const meaning_term *t)
{
    const meaning *a = t->factors[0];
    return t->factors[1] && a->is_element && a->cell.matrix == MATRIX_A ? a->column : INT64_MAX;
}

static int compare_k(gconstpointer a, gconstpointer b) { return (k_of(a) > k_of(b)) - (k_of(a) < k_of(b)); }

GArray *meaning_terms(const meaning *m)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(meaning_term));
    if (!m || (m->kind != MEANING_CELL && m->kind != MEANING_LOADED && m->kind != MEANING_SUM) ||
        meaning_is_long(m))
        return terms;
    g_autoptr(GArray) strands = strands_new();
    walk(m, multiply_out, strands);
    merge_equal_terms(strands);
    split_into_terms(strands);
    for (size_t i = 0; i < strands->len; i++) {
        const strand *s = strand_at(strands, i);
        meaning_term t = {{s->factors[0], s->factors[1]}, s->times.count, s->times.alphas, s->times.betas};
        if (!s->factors[0]) {
            t.factors[0] = element_of(m->pool, MATRIX_A, s->row, s->first);
            t.factors[1] = element_of(m->pool, MATRIX_B, s->first, s->column);
        }
        g_array_append_val(terms, t);
    }
    g_array_sort(terms, compare_k);
    return terms;
}
