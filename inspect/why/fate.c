/* Holds what the element has at the end against what belongs there, and gives each term its way. */
#include "inspect/why/loss.h"

#include <math.h>

static void fate_clear(void *data)
{
    fate *t = data;
    for (size_t i = 0; i < LEG_COUNT; i++)
        g_array_unref(t->legs[i]);
}

GArray *fates_new(void)
{
    GArray *fates = g_array_new(FALSE, FALSE, sizeof(fate));
    g_array_set_clear_func(fates, fate_clear);
    return fates;
}

fate *fates_add(GArray *fates, term t, ptrdiff_t k)
{
    fate fresh = {.term = t, .k = k, .kind = FATE_UNKNOWN};
    for (size_t i = 0; i < LEG_COUNT; i++)
        fresh.legs[i] = g_array_new(FALSE, FALSE, sizeof(hop));
    g_array_append_val(fates, fresh);
    return &g_array_index(fates, fate, fates->len - 1);
}

static factor element_of(const scene *where, matrix_id id, size_t row, size_t column)
{
    const strides step = where->matrices[id].step;
    return (factor){id, (ptrdiff_t)(row * step.row + column * step.column)};
}

static void add_expected(const follower *f, GArray *fates)
{
    const scene *s = f->scene;
    for (size_t k = 0; k < s->size.k; k++) {
        const term t = {{element_of(s, MATRIX_A, f->row, k), element_of(s, MATRIX_B, k, f->column)}, 2, 0};
        fates_add(fates, t, (ptrdiff_t)k);
    }
    if (s->update == UPDATE_ADD || (s->update == UPDATE_BLAS && s->beta[0] != 0))
        fates_add(fates, (term){{element_of(s, MATRIX_C, f->row, f->column)}, 1, 0}, -1);
}

/* False if the holding is not known to be a sum of terms. */
static bool add_present(const follower *f, const holding *result, GArray *fates)
{
    if (!result || !result->meaning)
        return true;
    if (meaning_kind_of(result->meaning) != MEANING_SUM && meaning_kind_of(result->meaning) != MEANING_CELL)
        return false;
    const guint expected = fates->len;
    g_autoptr(GArray) terms = meaning_terms(result->meaning);
    for (guint i = 0; i < terms->len; i++) {
        const meaning_term *m = &g_array_index(terms, meaning_term, i);
        term t = {.factor_count = m->factors[1] ? 2 : 1};
        for (size_t j = 0; j < t.factor_count; j++) {
            if (meaning_kind_of(m->factors[j]) != MEANING_CELL)
                return false;
            t.factors[j] = meaning_cell(m->factors[j]);
        }
        const ptrdiff_t k = follower_k_of(f, &t);
        const bool belongs = k >= 0 && k < (ptrdiff_t)expected;
        fate *into = belongs ? &g_array_index(fates, fate, k) : fates_add(fates, t, -1);
        into->term.coefficient +=
            m->count * pow(f->scene->alpha[0], m->alphas) * pow(f->scene->beta[0], m->betas);
        if (belongs && into->kind == FATE_UNKNOWN && m->count <= 1) {
            into->kind = FATE_ARRIVED;
            into->at = f->store;
        } else {
            into->kind = belongs ? FATE_REPEATED : FATE_FOREIGN;
            into->at = (moment){0};
        }
    }
    return true;
}

/* Where two ways of one term meet again; null if it has only one. */
static const stop *meeting(const stop *origin)
{
    const stop *a = origin;
    while (a && !a->fork)
        a = a->next;
    const stop *b = a ? a->fork : NULL;
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    for (; a; a = a->next)
        g_hash_table_add(passed, (void *)a);
    while (b && !g_hash_table_contains(passed, b))
        b = b->next;
    return b;
}

static bool belongs_elsewhere(const scene *where, const term *t)
{
    size_t row, column, k[2];
    return t->factor_count == 1 ||
           (t->factors[0].matrix == MATRIX_A && t->factors[1].matrix == MATRIX_B &&
            staged_element(&where->matrices[MATRIX_A], t->factors[0].index, &row, &k[0]) &&
            staged_element(&where->matrices[MATRIX_B], t->factors[1].index, &k[1], &column) && k[0] == k[1]);
}

static const stop *entrance(const follower *f, const stop *origin, const fate *t)
{
    const stop *s = origin;
    if (t->kind == FATE_REPEATED) {
        const stop *met = meeting(origin);
        return met ? met : origin;
    }
    while (belongs_elsewhere(f->scene, &t->term) && s->next &&
           !(s->holding->step && g_hash_table_contains(f->carrier_of, s->holding) &&
             s->holding->made != MADE_BY_COPY && s->holding->made != MADE_BY_PRODUCT))
        s = s->next;
    return s;
}

/* A term that came in more than once is shown by its last coming. */
static void add_ways(const follower *f, const route *arrived, GArray *fates)
{
    g_autoptr(GHashTable) pending = g_hash_table_new(term_hash, term_equal);
    for (guint i = 0; i < fates->len; i++) {
        fate *t = &g_array_index(fates, fate, i);
        if (t->kind != FATE_UNKNOWN)
            g_hash_table_insert(pending, &t->term, t);
    }
    for (guint i = arrived->origins->len; i-- > 0;) {
        stop *origin = g_ptr_array_index(arrived->origins, i);
        const term brought = route_term(origin);
        fate *t = g_hash_table_lookup(pending, &brought);
        if (!t)
            continue;
        g_hash_table_remove(pending, &brought);
        route_fill_legs(f, origin, t);
        if (t->kind != FATE_ARRIVED)
            t->at = moment_of_holding(f, entrance(f, origin, t)->holding);
    }
}

bool follower_is_explained(const follower *f)
{
    g_autoptr(GArray) fates = fates_new();
    return add_present(f, follower_result(f), fates);
}

GArray *follower_fates(const follower *f, bool whole)
{
    GArray *fates = fates_new();
    add_expected(f, fates);
    const holding *result = follower_result(f);
    if (!add_present(f, result, fates)) {
        g_array_set_size(fates, 0);
        add_expected(f, fates);
        loss_follow(f, fates);
        return fates;
    }
    g_auto(route) arrived = route_to(result);
    add_ways(f, &arrived, fates);
    loss_explain(f, &arrived, whole, fates);
    return fates;
}
