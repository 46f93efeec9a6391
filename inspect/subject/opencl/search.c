/* Takes the size that the __local arrays suggest if it gives whole sums, and else the smallest that does.
 * A faulty kernel may give them with none: then only a size that nothing else rivals is taken. */
#include "inspect/subject/opencl/search.h"

#include <math.h>

enum { MOST_ITEMS = 1024, MOST_HANGS = 2, MOST_CRASHES = 8, USUAL_SIDE = 16, USUAL_LENGTH = 64 };

static bool has_patience(const prober *p) { return p->hangs < MOST_HANGS && p->crashes < MOST_CRASHES; }

static bool is_allowed(const prober *p, const tiling *t)
{
    return tiling_items(t) && tiling_items(t) <= MIN(MOST_ITEMS, p->subject->program->opencl->most_items);
}

static bool measure(prober *p, tiling *t, bool needs_whole, GError **error)
{
    if (p->clues.reads_grid && p->clues.dimensions == 2 && !tiling_measure_grid(p, t, error))
        return false;
    return t->is_solid || tiling_measure(p, t, needs_whole, error);
}

/* What the source suggests; its first size is 0 if nothing. */
static tiling suggested(const clues *c)
{
    bool is_plane = c->has_local_id[0] && c->has_local_id[1];
    size_t root = (size_t)sqrt((double)c->array_length), side = c->tile_side;
    if (!side && c->array_length)
        side = !is_plane ? c->array_length : root * root == c->array_length ? root : 0;
    else if (!side && c->reads_local_size)
        side = is_plane ? USUAL_SIDE : USUAL_LENGTH;
    if (!c->has_local_id[0] && !c->has_local_id[1])
        return (tiling){0};
    return (tiling){.local = {c->has_local_id[0] ? side : 1, c->has_local_id[1] ? side : 1, 1}};
}

/* Where an item does several elements, a group that is too large also gives whole sums. */
static bool is_plain(const tiling *t) { return t->is_solid && t->width * t->height <= tiling_items(t); }

static int by_items(const void *left, const void *right)
{
    const tiling *a = left, *b = right;
    return (tiling_items(a) > tiling_items(b)) - (tiling_items(a) < tiling_items(b));
}

static GArray *list_candidates(const prober *p)
{
    const clues *c = &p->clues;
    bool is_side[MOST_ITEMS + 1] = {0};
    for (size_t side = 1; side <= MOST_ITEMS; side *= 2)
        is_side[side] = true;
    for (size_t i = 0; i < c->constant_count; i++) {
        for (size_t j = 0; j <= c->constant_count; j++) {
            size_t divisor = j < c->constant_count ? c->constants[j] : 1;
            if (c->constants[i] % divisor == 0 && c->constants[i] / divisor <= MOST_ITEMS)
                is_side[c->constants[i] / divisor] = true;
        }
    }
    GArray *candidates = g_array_new(false, false, sizeof(tiling));
    for (size_t x = 1; x <= MOST_ITEMS; x++) {
        for (size_t y = 1; is_side[x] && y <= (c->dimensions > 1 ? MOST_ITEMS : 1); y++) {
            tiling t = {.local = {x, y, 1}};
            if (is_side[y] && is_allowed(p, &t) && MAX(x, y) <= p->side / 2)
                g_array_append_val(candidates, t);
        }
    }
    g_array_sort(candidates, by_items);
    return candidates;
}

/* Stops at the first with whole sums, or without `needs_whole` at the second that is solid. */
static bool scan(prober *p, bool needs_whole, tiling *first, unsigned *count, GError **error)
{
    g_autoptr(GArray) candidates = list_candidates(p);
    *count = 0;
    for (guint i = 0; i < candidates->len && *count < 2U - needs_whole && has_patience(p); i++) {
        tiling t = g_array_index(candidates, tiling, i);
        if (!measure(p, &t, needs_whole, error))
            return false;
        if ((needs_whole ? t.is_whole : t.is_solid) && ++*count == 1)
            *first = t;
    }
    return true;
}

/* A kernel that dies in its first group dies however the others are laid out. */
static void assume_item_per_element(const prober *p, tiling *t)
{
    bool is_flat = p->clues.dimensions == 1;
    t->steps[0] = is_flat ? STEP_FLAT : STEP_ALONG;
    t->steps[1] = is_flat ? STEP_NOWHERE : STEP_ACROSS;
    t->width = t->local[0];
    t->height = t->local[1];
    t->line = p->side;
    t->is_solid = true;
}

static bool measure_only(prober *p, const size_t *local, tiling *out, GError **error)
{
    *out = (tiling){.local = {local[0], local[1], local[2]}};
    if (!measure(p, out, false, error))
        return false;
    if (!out->returned)
        assume_item_per_element(p, out);
    return true;
}

bool search_tiling(prober *p, const size_t *given, tiling *out, GError **error)
{
    if (given || !p->clues.has_groups)
        return measure_only(p, given ? given : (size_t[]){1, 1, 1}, out, error);
    tiling guess = suggested(&p->clues);
    if (is_allowed(p, &guess) &&
        !measure_only(p, (size_t[]){guess.local[0], guess.local[1], 1}, &guess, error))
        return false;
    *out = guess;
    if (guess.is_whole && is_plain(&guess))
        return true;

    unsigned count;
    if (!scan(p, true, out, &count, error))
        return false;
    if (count || is_plain(&guess))
        return true;
    if (!scan(p, false, out, &count, error))
        return false;
    if (count != 1 || !has_patience(p))
        *out = (tiling){0};
    return true;
}
