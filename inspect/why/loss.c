/* A term that was formed is followed to its furthest copy; for any other, its factors tell. */
#include "inspect/why/loss.h"

typedef struct {
    const follower *follower;
    bool whole;
    stop **formed;           /* by k: the origin that got furthest */
    const stop **mismatched; /* by k: a foreign product of the element that has one of its factors */
    GHashTable *went_on;     /* by step: a stop made then, on the way to the element */
} inquiry;

static void blame_mask(fate *t, const masking *m)
{
    t->kind = FATE_MASKED;
    t->at = m->at;
    t->mask = m->name;
    t->mask_set = m->set;
}

static void explain_formed(const inquiry *q, stop *origin, fate *t)
{
    const follower *f = q->follower;
    const holding *last = origin->end->holding;
    const carrier *c = g_hash_table_lookup(f->carrier_of, last);
    const stop *beside = g_hash_table_lookup(q->went_on, GSIZE_TO_POINTER(last->step));
    const bool is_home = last->at == f->address;
    route_fill_legs(f, origin, t);
    t->last = last;
    if (c->obscured || (is_home && !c->erased.step))
        return;
    if (c->masked.name) {
        blame_mask(t, &c->masked);
    } else if (!is_home && follower_cell_at(f, last->at, &t->culprit) && t->culprit.matrix == MATRIX_C) {
        t->kind = q->whole ? FATE_MISPLACED : FATE_UNKNOWN;
        t->at = q->whole ? moment_of_holding(f, last) : t->at;
    } else if (!f->store.step) {
        t->kind = q->whole ? FATE_NEVER_STORED : FATE_UNKNOWN;
    } else if (!is_home && beside && beside->holding->operand == last->operand) {
        t->kind = FATE_LEFT_OUT;
        t->at = moment_of_holding(f, beside->next->holding);
    } else if (c->erased.step && c->erased.step <= f->store.step) {
        t->kind = FATE_ERASED;
        t->at = c->erased;
    } else if (q->whole) {
        t->kind = FATE_LEFT_OUT;
        t->at = f->store;
    }
}

static void explain_unformed(const inquiry *q, fate *t)
{
    const follower *f = q->follower;
    const factor_pair *p = &f->pairs[t->k];
    const stop *instead = q->mismatched[t->k];
    if (instead) {
        const term pair = route_term(instead);
        const factor first = pair.factors[0], own = t->term.factors[0];
        t->kind = FATE_MISMATCHED;
        t->at = moment_of_holding(f, instead->holding);
        t->culprit = pair.factors[first.matrix == own.matrix && first.index == own.index];
        return;
    }
    if (p->obscured || !q->whole)
        return;
    if (p->multiply.name) {
        blame_mask(t, &p->multiply);
        return;
    }
    t->kind = FATE_NEVER_MULTIPLIED;
    for (size_t i = 0; i < 2; i++) {
        route_fill_factor(f, p->seen[i], t->legs[i]);
        if (!p->seen[i] && !p->load[i].name && t->kind != FATE_NEVER_LOADED) {
            t->kind = FATE_NEVER_LOADED;
            t->culprit = t->term.factors[i];
        }
    }
    for (size_t i = 0; i < 2 && t->kind == FATE_NEVER_MULTIPLIED; i++) {
        if (!p->seen[i])
            blame_mask(t, &p->load[i]);
    }
}

static void find_formed(inquiry *q, const route *onward)
{
    for (guint i = 0; i < onward->origins->len; i++) {
        stop *s = g_ptr_array_index(onward->origins, i);
        const carrier *c = g_hash_table_lookup(q->follower->carrier_of, s->holding);
        stop **best = &q->formed[c->k];
        if (!*best || route_is_further(q->follower, s->end->holding, (*best)->end->holding))
            *best = s;
    }
}

/* A's factor speaks first: under a wrong stride, B's may be that of another k. */
static void find_mismatched(inquiry *q, const route *arrived)
{
    for (size_t side = 0; side < 2; side++) {
        for (guint i = 0; i < arrived->origins->len; i++) {
            const stop *s = g_ptr_array_index(arrived->origins, i);
            const term t = route_term(s);
            size_t k;
            if (t.factor_count == 2 && follower_k_of(q->follower, &t) < 0 &&
                follower_needs(q->follower, t.factors[side], &k) && !q->mismatched[k])
                q->mismatched[k] = s;
        }
    }
}

static void find_went_on(inquiry *q, const route *arrived)
{
    for (guint i = 0; i < q->follower->carriers->len; i++) {
        const carrier *c = g_ptr_array_index(q->follower->carriers, i);
        stop *s = g_hash_table_lookup(arrived->stop_of, c->holding);
        if (s && s->next && s->next->holding->step != s->holding->step)
            g_hash_table_insert(q->went_on, GSIZE_TO_POINTER(s->holding->step), s);
    }
}

void loss_explain(const follower *f, const route *arrived, bool whole, GArray *fates)
{
    const size_t depth = f->scene->size.k;
    g_auto(route) onward = route_onward(f);
    g_autofree stop **formed = g_new0(stop *, depth + 1);
    g_autofree const stop **mismatched = g_new0(const stop *, depth);
    g_autoptr(GHashTable) went_on = g_hash_table_new(NULL, NULL);
    inquiry q = {f, whole, formed, mismatched, went_on};
    find_formed(&q, &onward);
    find_mismatched(&q, arrived);
    find_went_on(&q, arrived);
    for (guint i = 0; i < fates->len; i++) {
        fate *t = &g_array_index(fates, fate, i);
        if (t->kind != FATE_UNKNOWN || t->term.coefficient != 0)
            continue;
        stop *origin = formed[t->k < 0 ? depth : (size_t)t->k];
        if (origin) {
            explain_formed(&q, origin, t);
        } else if (t->k >= 0) {
            explain_unformed(&q, t);
        } else if (whole) {
            t->kind = FATE_NEVER_LOADED;
            t->culprit = t->term.factors[0];
        }
    }
}

void loss_follow(const follower *f, GArray *fates)
{
    const size_t depth = f->scene->size.k;
    g_auto(route) onward = route_onward(f);
    g_autofree stop **formed = g_new0(stop *, depth + 1);
    find_formed(&(inquiry){.follower = f, .formed = formed}, &onward);
    for (guint i = 0; i < fates->len; i++) {
        fate *t = &g_array_index(fates, fate, i);
        stop *origin = formed[t->k < 0 ? depth : (size_t)t->k];
        if (origin) {
            route_fill_legs(f, origin, t);
            t->last = origin->end->holding;
        }
    }
}
