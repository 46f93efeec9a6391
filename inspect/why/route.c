/* Works out ways from the holdings' sources. A sum of K terms is K deep, so nothing here recurses. */
#include "inspect/why/route.h"

static void stop_free(void *data)
{
    stop *s = data;
    g_clear_pointer(&s->hops, g_array_unref);
    g_free(s);
}

static route route_new(void)
{
    return (route){g_hash_table_new_full(NULL, NULL, NULL, stop_free), g_ptr_array_new()};
}

void route_clear(route *r)
{
    g_clear_pointer(&r->stop_of, g_hash_table_unref);
    g_clear_pointer(&r->origins, g_ptr_array_unref);
}

static stop *add_stop(route *r, const holding *h, stop *next)
{
    stop *s = g_new(stop, 1);
    *s = (stop){.holding = h, .next = next, .end = next ? next->end : s};
    g_hash_table_insert(r->stop_of, (void *)h, s);
    return s;
}

static int by_step(const void *a, const void *b)
{
    const uint64_t first = (*(stop *const *)a)->holding->step, second = (*(stop *const *)b)->holding->step;
    return (first > second) - (first < second);
}

route route_to(const holding *result)
{
    route r = route_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    if (result)
        g_ptr_array_add(pending, add_stop(&r, result, NULL));
    while (pending->len) {
        stop *s = g_ptr_array_steal_index(pending, pending->len - 1);
        const holding *h = s->holding;
        const unsigned first = holding_first_addend(h);
        if (first || (!h->source_count && h->meaning && meaning_kind_of(h->meaning) == MEANING_CELL))
            g_ptr_array_add(r.origins, s);
        for (unsigned i = first; i < h->source_count; i++) {
            stop *known = g_hash_table_lookup(r.stop_of, h->sources[i]);
            if (known)
                known->fork = s;
            else if (h->sources[i])
                g_ptr_array_add(pending, add_stop(&r, h->sources[i], s));
        }
    }
    g_ptr_array_sort(r.origins, by_step);
    return r;
}

static bool is_in_c(const follower *f, location at)
{
    factor cell;
    return follower_cell_at(f, at, &cell) && cell.matrix == MATRIX_C;
}

bool route_is_further(const follower *f, const holding *a, const holding *b)
{
    const int lead = (a->at == f->address) + is_in_c(f, a->at) - (b->at == f->address) - is_in_c(f, b->at);
    return lead ? lead > 0 : a->step >= b->step;
}

route route_onward(const follower *f)
{
    route r = route_new();
    for (guint i = 0; i < f->carriers->len; i++) {
        const carrier *c = g_ptr_array_index(f->carriers, i);
        stop *s = add_stop(&r, c->holding, NULL);
        if (c->k >= 0)
            g_ptr_array_add(r.origins, s);
    }
    for (guint i = f->carriers->len; i-- > 0;) {
        const holding *h = ((const carrier *)g_ptr_array_index(f->carriers, i))->holding;
        stop *s = g_hash_table_lookup(r.stop_of, h);
        for (unsigned j = holding_first_addend(h); j < h->source_count; j++) {
            stop *source = g_hash_table_lookup(r.stop_of, h->sources[j]);
            if (source && route_is_further(f, s->end->holding, source->end->holding)) {
                source->next = s;
                source->end = s->end;
            }
        }
    }
    return r;
}

term route_term(const stop *origin)
{
    term pair;
    const holding *from[2];
    if (holding_product(origin->holding, &pair, from))
        return pair;
    return (term){{meaning_cell(origin->holding->meaning)}, 1, 0};
}

static hop_kind kind_of(const follower *f, const holding *h)
{
    if (!location_is_register(h->at))
        return is_in_c(f, h->at) ? HOP_STORE : HOP_COPY;
    if (h->made == MADE_BY_PRODUCT)
        return HOP_SCALE;
    if (h->made == MADE_BY_SUM || h->made == MADE_BY_MULTIPLY_ADD)
        return HOP_ADD;
    return h->source_count && h->sources[0] && !location_is_register(h->sources[0]->at) ? HOP_LOAD : HOP_MOVE;
}

static hop hop_to(const follower *f, const holding *h, hop_kind kind)
{
    return (hop){kind, moment_of_holding(f, h), h, 1, h->step};
}

static void prepend(const follower *f, GArray *hops, const holding *h)
{
    hop first = hop_to(f, h, kind_of(f, h));
    for (guint i = 0; i < hops->len; i++) {
        const hop *later = &g_array_index(hops, hop, i);
        if (later->at.instruction == first.at.instruction) {
            if (later->at.step == first.at.step)
                return;
            first.times += later->times;
            first.last_step = later->last_step;
            g_array_remove_index(hops, i);
            break;
        }
    }
    if (first.at.step)
        g_array_prepend_val(hops, first);
}

static const GArray *hops_after(const follower *f, stop *origin)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (stop *s = origin; s && !s->hops; s = s->next)
        g_ptr_array_add(pending, s);
    for (guint i = pending->len; i-- > 0;) {
        stop *s = g_ptr_array_index(pending, i);
        s->hops = s->next ? g_array_copy(s->next->hops) : g_array_new(FALSE, FALSE, sizeof(hop));
        if (s->next)
            prepend(f, s->hops, s->next->holding);
    }
    return origin->hops;
}

const holding *route_fill_factor(const follower *f, const holding *copy, GArray *leg)
{
    const holding *first = NULL;
    for (const holding *h = copy; h;) {
        prepend(f, leg, h);
        first = h;
        const holding *from = NULL;
        factor cell;
        for (unsigned i = 0; i < h->source_count && !from; i++)
            from = holding_factor(h->sources[i], &cell) ? h->sources[i] : NULL;
        h = from;
    }
    factor cell;
    const bool is_copy =
        first && !first->step && holding_factor(first, &cell) && first->at != cell_location(f->scene, cell);
    return is_copy ? first : NULL;
}

void route_fill_legs(const follower *f, stop *origin, fate *out)
{
    term pair;
    const holding *from[2];
    if (holding_product(origin->holding, &pair, from)) {
        const hop multiply = hop_to(f, origin->holding, HOP_MULTIPLY);
        for (size_t i = 0; i < 2; i++) {
            out->found[i] = route_fill_factor(f, from[i], out->legs[i]);
            const hop load = {HOP_LOAD, multiply.at, from[i], 1, multiply.last_step};
            if (!location_is_register(from[i]->at))
                g_array_append_val(out->legs[i], load);
        }
        g_array_append_val(out->legs[LEG_TERM], multiply);
    }
    const GArray *rest = hops_after(f, origin);
    g_array_append_vals(out->legs[LEG_TERM], rest->data, rest->len);
}
