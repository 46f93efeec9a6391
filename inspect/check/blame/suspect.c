/* One rule for each way in which a term goes wrong, tried from the cause towards the consequence. */
#include "inspect/check/blame/suspect.h"

#include <math.h>

const fate *first_of(const GArray *fates, fate_kind kind)
{
    const fate *first = NULL;
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++)
        first = t->kind == kind && (!first || t->at.step < first->at.step) ? t : first;
    return first;
}

static const hop *last_hop(const GArray *leg, hop_kind kind)
{
    for (guint i = leg->len; i-- > 0;) {
        if (g_array_index(leg, hop, i).kind == kind)
            return &g_array_index(leg, hop, i);
    }
    return NULL;
}

static bool is_needed(const course *c, factor cell)
{
    const finding *f = c->inquest->finding;
    size_t row, column;
    return cell.matrix <= MATRIX_B &&
           staged_element(&c->scene->matrices[cell.matrix], cell.index, &row, &column) &&
           (cell.matrix == MATRIX_A ? row == f->row : column == f->column);
}

static bool came_by(const fate *t, uint64_t load)
{
    for (size_t side = 0; side < 2 && t->kind == FATE_ARRIVED; side++) {
        const hop *h = last_hop(t->legs[side], HOP_LOAD);
        if (h && h->at.step == load)
            return true;
    }
    return false;
}

/* A load may rightly serve several products, and then only the pairing is at fault. */
static bool serves_only_once(uint64_t load, const GArray *fates)
{
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        if (came_by(t, load))
            return false;
    }
    return true;
}

/* Whether the load feeds another multiply too, which forms the foreign term for the element that owns it. */
static bool serves_owner(const course *c, uint64_t load, const fate *foreign, uint64_t multiply)
{
    size_t at[2][2];
    for (size_t side = 0; side < 2; side++) {
        const factor cell = foreign->term.factors[side];
        if (cell.matrix != side ||
            !staged_element(&c->scene->matrices[side], cell.index, &at[side][0], &at[side][1]))
            return false;
    }
    const size_t k = at[MATRIX_A][1];
    g_autoptr(course) again = k == at[MATRIX_B][0]
                                  ? course_start(c->inquest, &c->inquest->finding->trial, COURSE_WITH_HISTORY)
                                  : NULL;
    if (!again)
        return false;
    g_autoptr(follower) watcher =
        follower_new(again->labeller, again->scene, at[MATRIX_A][0], at[MATRIX_B][1]);
    while (course_next(again))
        follower_watch(watcher, &again->step);
    g_autoptr(GArray) fates = follower_fates(watcher, again->is_whole);
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        if (came_by(t, load) && (size_t)t->k == k && t->legs[LEG_TERM]->len)
            return g_array_index(t->legs[LEG_TERM], hop, 0).at.step != multiply;
    }
    return false;
}

/* The wrong factor's load, if the right one was never read, or else the multiply. */
static suspect suspect_mismatch(const course *c, const GArray *fates, const fate *missing, GHashTable *loaded)
{
    suspect multiply = {.step = missing->at.step, .deed = "multiplies the wrong pair"};
    const factor wrong = missing->culprit;
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        const size_t side =
            t->term.factors[1].matrix == wrong.matrix && t->term.factors[1].index == wrong.index;
        if (t->kind != FATE_FOREIGN || t->term.factor_count != 2 || !t->legs[side]->len ||
            t->term.factors[side].matrix != wrong.matrix || t->term.factors[side].index != wrong.index)
            continue;
        const hop *load = &g_array_index(t->legs[side], hop, 0);
        multiply.copy = last_hop(t->legs[side], HOP_COPY);
        if (load->kind == HOP_LOAD && serves_only_once(load->at.step, fates) &&
            (!g_hash_table_contains(loaded, cell_key(missing->term.factors[side])) ||
             (!multiply.copy && !is_needed(c, wrong))) &&
            !serves_owner(c, load->at.step, t, multiply.step))
            return (suspect){.step = load->at.step, .deed = "loads the wrong factor"};
        break;
    }
    return multiply;
}

static suspect suspect_loss(const GArray *fates)
{
    static const struct {
        fate_kind kind;
        const char *deed;
    } losses[] = {{FATE_MASKED, "has the term's lane switched off"},
                  {FATE_ERASED, "overwrites a sum that holds the term"},
                  {FATE_LEFT_OUT, "goes on without the term"}};
    suspect first = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++) {
        const fate *t = first_of(fates, losses[i].kind);
        if (t && t->at.step && (!first.step || t->at.step < first.step))
            first = (suspect){.step = t->at.step, .deed = losses[i].deed};
    }
    return first;
}

/* A term that changed lanes before it was left out was in a reduction, which then ended too soon. */
static suspect suspect_reduction(const GArray *fates)
{
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        if (t->kind == FATE_LEFT_OUT && t->last && t->last->made == MADE_BY_SUM && t->legs[LEG_TERM]->len &&
            t->last->lane != g_array_index(t->legs[LEG_TERM], hop, 0).holding->lane)
            return (suspect){.step = t->last->step,
                             .deed = "ends a reduction with the term still in another lane"};
    }
    return (suspect){0};
}

/* If other terms arrived, the store was right, and a neighbour has merely taken this one by mistake. */
static suspect suspect_misplacing(const GArray *fates)
{
    const fate *t = first_of(fates, FATE_MISPLACED);
    return (suspect){.step = t && !first_of(fates, FATE_ARRIVED) ? t->at.step : 0,
                     .deed = "stores the element's sum in another place"};
}

static suspect suspect_surplus(const GArray *fates)
{
    const fate *repeated = first_of(fates, FATE_REPEATED), *foreign = first_of(fates, FATE_FOREIGN);
    if (repeated)
        return (suspect){.step = repeated->at.step, .deed = "brings the term in again"};
    return (suspect){.step = foreign ? foreign->at.step : 0, .deed = "is where the foreign terms come in"};
}

/* A term with the wrong coefficient: its last scaling, or the store if it had none. */
static suspect suspect_scale(const course *c, const GArray *fates)
{
    const trial *shown = &c->inquest->finding->trial;
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        const double due = t->k >= 0 ? shown->alpha : c->scene->update == UPDATE_BLAS ? shown->beta : 1;
        if (t->kind != FATE_ARRIVED || fabs(t->term.coefficient - due) <= 1e-6 * fabs(due))
            continue;
        const hop *scale = last_hop(t->legs[LEG_TERM], HOP_SCALE);
        return scale ? (suspect){.step = scale->at.step, .deed = "is the last to scale the term"}
                     : (suspect){.step = t->at.step, .deed = "stores the wrongly scaled sum"};
    }
    return (suspect){0};
}

suspect suspect_among(const course *c, const GArray *fates, GHashTable *loaded)
{
    const fate *mismatched = first_of(fates, FATE_MISMATCHED);
    if (mismatched)
        return suspect_mismatch(c, fates, mismatched, loaded);
    const suspect suspects[] = {suspect_reduction(fates), suspect_loss(fates), suspect_misplacing(fates),
                                suspect_surplus(fates), suspect_scale(c, fates)};
    for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
        if (suspects[i].step)
            return suspects[i];
    }
    return (suspect){0};
}
