/* Runs a follower over one stream, and squares what it saw with the element's terms. */
#include "inspect/why/way.h"

#include "inspect/why/follower.h"

/* An element that is summed in memory shows its pattern within a few stores. */
enum { TELLING_STORES = 4 };

typedef struct {
    size_t formed, stores;
    uint64_t first_formed, last_formed;
    bool has_multiplied, has_returned; /* the second, since the last multiply */
} headway;

/* Scaling by alpha, and the old value, may come after the last product. */
static bool is_finished(const holding *result, const element_terms *goal)
{
    own_sum sum;
    if (!result || !result->meaning || !meaning_is_own_sum(result->meaning, &sum) ||
        sum.terms + 1 < goal->terms->len || sum.terms > goal->terms->len)
        return false;
    g_autoptr(GHashTable) wanted = g_hash_table_new(term_hash, term_equal);
    for (guint i = 0; i < goal->terms->len; i++)
        g_hash_table_add(wanted, &g_array_index(goal->terms, term, i));
    g_autoptr(GArray) terms = meaning_terms(result->meaning);
    for (guint i = 0; i < terms->len; i++) {
        const meaning_term *m = &g_array_index(terms, meaning_term, i);
        term t = {.factor_count = m->factors[1] ? 2 : 1};
        for (size_t j = 0; j < t.factor_count; j++)
            t.factors[j] = meaning_cell(m->factors[j]);
        if (m->factors[1] && !m->alphas && goal->stage.trial.alpha != 1)
            return false;
        /* The old value may be there times a beta of 0. */
        if (!g_hash_table_remove(wanted, &t) && m->factors[1])
            return false;
    }
    return g_hash_table_size(wanted) == 0;
}

static bool has_seen_enough(const way *w, const way_bounds *bounds, headway *h)
{
    const size_t formed = follower_formed(w->follower);
    if (formed > h->formed) {
        h->first_formed = h->formed ? h->first_formed : w->steps;
        h->last_formed = w->steps;
        h->formed = formed;
    }
    if (formed && follower_store(w->follower).step == w->steps) {
        if (bounds->goal && is_finished(follower_result(w->follower), bounds->goal))
            return true;
        const uint64_t foreseen = (w->steps - h->first_formed) * w->source->scene.size.k / formed;
        if (++h->stores >= TELLING_STORES && bounds->reach && foreseen > bounds->reach)
            return true;
    }
    return (bounds->patience && w->steps - h->last_formed > bounds->patience) ||
           (bounds->deadline && g_get_monotonic_time() > bounds->deadline);
}

static void note_returns(headway *h, const labelled_step *step)
{
    for (size_t i = 0; i < step->count; i++) {
        if (operand_multiplies(&step->operands[i], step->event->step)) {
            h->has_multiplied = true;
            h->has_returned = false;
            return;
        }
    }
    h->has_returned |= h->has_multiplied && step->event->instruction->flow == FLOW_RETURN;
}

static bool lacks_terms(const follower *f)
{
    g_autoptr(GArray) fates = follower_fates(f, false);
    for (guint i = 0; i < fates->len; i++) {
        if (g_array_index(fates, fate, i).term.coefficient == 0)
            return true;
    }
    return false;
}

way *way_follow(event_source *source, const record_options *recording, size_t row, size_t column,
                way_bounds bounds, GError **error)
{
    g_autoptr(way) w = g_new(way, 1);
    *w = (way){.row = row, .column = column, .source = source, .labeller = labeller_new(source, true)};
    w->recording = recording ? *recording : w->recording;
    w->follower = follower_new(w->labeller, &source->scene, row, column);
    labelled_step step;
    headway h = {0};
    while ((w->state = labeller_next(w->labeller, &step, error)) == STREAM_GOING) {
        w->steps = step.event->step;
        follower_watch(w->follower, &step);
        if (bounds.may_be_cut)
            note_returns(&h, &step);
        if (has_seen_enough(w, &bounds, &h))
            break;
    }
    if (w->state == STREAM_FAILED)
        return NULL;
    if (bounds.may_be_cut && w->state == STREAM_ENDED && !h.has_returned && lacks_terms(w->follower))
        w->state = STREAM_TRUNCATED;
    w->fates = follower_fates(w->follower, way_is_whole(w));
    return g_steal_pointer(&w);
}

void way_free(way *w)
{
    if (!w)
        return;
    g_clear_pointer(&w->fates, g_array_unref);
    g_clear_pointer(&w->follower, follower_free);
    g_clear_pointer(&w->labeller, labeller_free);
    g_clear_pointer(&w->source, event_source_free);
    g_free(w->note);
    g_free(w);
}

bool way_is_unwritten(const way *w)
{
    const record_options *r = &w->recording;
    const bool ran_to_it =
        r->skips && r->skip_row == w->row && r->skip_column == w->column && !r->skip_further;
    return ran_to_it ? w->state == STREAM_ENDED && !w->steps
                     : way_is_whole(w) && !follower_store(w->follower).step;
}

static term old_value(const way *w)
{
    const strides step = w->source->scene.matrices[MATRIX_C].step;
    return (term){{{MATRIX_C, (ptrdiff_t)(w->row * step.row + w->column * step.column)}}, 1, 1};
}

element_terms *way_terms(const way *w)
{
    const scene *s = &w->source->scene;
    element_terms *e = g_new(element_terms, 1);
    *e = (element_terms){.row = w->row,
                         .column = w->column,
                         .terms = g_array_new(FALSE, FALSE, sizeof(term)),
                         .complete = way_is_whole(w) && follower_is_explained(w->follower)};
    e->stage.trial = (trial){.size = s->size,
                             .alpha = s->alpha[0],
                             .beta = s->update == UPDATE_BLAS ? s->beta[0] : s->update == UPDATE_ADD};
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++)
        e->stage.matrices[id] = s->matrices[id];
    const term old = old_value(w);
    if (way_is_unwritten(w))
        g_array_append_val(e->terms, old);
    for (guint i = 0; i < w->fates->len && !way_is_unwritten(w); i++) {
        const term *t = &g_array_index(w->fates, fate, i).term;
        if (t->coefficient != 0)
            g_array_append_vals(e->terms, t, 1);
    }
    return e;
}

static fate_kind agreed_kind(const way *w, const fate *t, term_status status, bool is_certain)
{
    const bool is_present = t->kind == FATE_ARRIVED || t->kind == FATE_REPEATED || t->kind == FATE_FOREIGN;
    if (status == TERM_MISSING)
        return is_present && is_certain ? FATE_UNKNOWN : t->kind;
    if (status != TERM_ARRIVED)
        return is_present ? t->kind : FATE_UNKNOWN;
    /* A sum that began before the recording has no label, but its later terms can still be followed. */
    const GArray *leg = t->legs[LEG_TERM];
    const bool reaches = leg->len && t->last && t->last == follower_result(w->follower);
    return t->kind == FATE_ARRIVED || reaches ? FATE_ARRIVED : FATE_UNKNOWN;
}

static void adopt(const way *w, fate *t, const fate *from, fate_kind kind)
{
    if (kind == from->kind) {
        t->at = from->at;
        t->culprit = from->culprit;
        t->last = from->last;
        t->mask = from->mask;
        t->mask_set = from->mask_set;
    } else if (kind == FATE_ARRIVED) {
        t->at = follower_store(w->follower);
    }
    t->kind = kind;
    for (size_t leg = 0; leg < LEG_COUNT; leg++)
        g_array_append_vals(t->legs[leg], from->legs[leg]->data, from->legs[leg]->len);
    t->found[0] = from->found[0];
    t->found[1] = from->found[1];
}

static void align_fates(way *w, const element_terms *e)
{
    g_autoptr(GArray) judged = terms_compare(e);
    g_autoptr(GArray) seen = g_steal_pointer(&w->fates);
    g_autoptr(GHashTable) by_term = g_hash_table_new(term_hash, term_equal);
    for (guint i = 0; i < seen->len; i++)
        g_hash_table_insert(by_term, &g_array_index(seen, fate, i).term, &g_array_index(seen, fate, i));
    const term old = old_value(w);
    w->fates = fates_new();
    for (guint i = 0; i < judged->len; i++) {
        const judged_term *j = &g_array_index(judged, judged_term, i);
        fate *t = fates_add(w->fates, j->term, j->k), *from = g_hash_table_lookup(by_term, &j->term);
        const bool is_old = term_equal(&j->term, &old);
        if (from && !(is_old && way_is_unwritten(w)))
            adopt(w, t, from, agreed_kind(w, from, j->status, e->complete));
        if (t->kind == FATE_UNKNOWN && way_is_unwritten(w))
            t->kind = is_old && j->status == TERM_ARRIVED ? FATE_ARRIVED : FATE_NEVER_STORED;
    }
}

static bool accounts_for_present(const way *w, const element_terms *e)
{
    for (guint i = 0; i < w->fates->len; i++) {
        const fate *t = &g_array_index(w->fates, fate, i);
        if (t->kind == FATE_UNKNOWN && t->term.coefficient != 0)
            return false;
    }
    return e->complete && follower_formed(w->follower) && follower_store(w->follower).step;
}

void way_reconcile(way *w, const element_terms *e)
{
    align_fates(w, e);
    if (way_is_whole(w) || !way_count_unknown(w) || !accounts_for_present(w, e))
        return;
    /* These steps make all that the element has, so they also tell of what it lacks. */
    g_array_unref(w->fates);
    w->fates = follower_fates(w->follower, true);
    align_fates(w, e);
}

size_t way_count_unknown(const way *w)
{
    size_t count = 0;
    for (guint i = 0; i < w->fates->len; i++)
        count += g_array_index(w->fates, fate, i).kind == FATE_UNKNOWN;
    return count;
}
