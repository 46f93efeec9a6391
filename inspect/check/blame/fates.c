/* Picks, from what became of an element's terms, the step at which it first went wrong. */
#include "inspect/check/blame/rules.h"
#include "inspect/why/fate.h"

#include <math.h>

typedef struct {
    uint64_t step;
    const char *deed;
} suspect;

static const fate *fate_at(const GArray *fates, guint i) { return &g_array_index(fates, fate, i); }

static const fate *first_of(const GArray *fates, fate_kind kind)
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

/* A load may rightly serve several products, and then only the pairing is at fault. */
static bool serves_only_once(uint64_t load, const GArray *fates)
{
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        for (size_t side = 0; side < 2 && t->kind == FATE_ARRIVED; side++) {
            const hop *h = last_hop(t->legs[side], HOP_LOAD);
            if (h && h->at.step == load)
                return false;
        }
    }
    return true;
}

static void *key_of(factor cell) { return GSIZE_TO_POINTER((size_t)cell.index * MATRIX_COUNT + cell.matrix); }

/* The wrong factor's load, if the right one was never read, or else the multiply. */
static suspect suspect_mismatch(const course *c, const GArray *fates, const fate *missing,
                                GHashTable *loaded)
{
    const suspect multiply = {missing->at.step, "multiplies the wrong pair"};
    const factor wrong = missing->culprit;
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        const size_t side = t->term.factors[1].matrix == wrong.matrix && t->term.factors[1].index == wrong.index;
        if (t->kind != FATE_FOREIGN || t->term.factor_count != 2 || !t->legs[side]->len ||
            t->term.factors[side].matrix != wrong.matrix || t->term.factors[side].index != wrong.index)
            continue;
        const hop *load = &g_array_index(t->legs[side], hop, 0);
        const bool is_packed = last_hop(t->legs[side], HOP_COPY) != NULL;
        if (load->kind == HOP_LOAD && serves_only_once(load->at.step, fates) &&
            (!g_hash_table_contains(loaded, key_of(missing->term.factors[side])) || (!is_packed && !is_needed(c, wrong))))
            return (suspect){load->at.step, "loads the wrong factor"};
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
                  {FATE_LEFT_OUT, "goes on without the term"},
                  {FATE_MISPLACED, "stores the element's sum in another place"}};
    suspect first = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++) {
        const fate *t = first_of(fates, losses[i].kind);
        if (t && t->at.step && (!first.step || t->at.step < first.step))
            first = (suspect){t->at.step, losses[i].deed};
    }
    return first;
}

static suspect suspect_surplus(const GArray *fates)
{
    const fate *repeated = first_of(fates, FATE_REPEATED), *foreign = first_of(fates, FATE_FOREIGN);
    if (repeated)
        return (suspect){repeated->at.step, "brings the term in again"};
    return (suspect){foreign ? foreign->at.step : 0, "is where the foreign terms come in"};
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
        return scale ? (suspect){scale->at.step, "is the last to scale the term"}
                     : (suspect){t->at.step, "stores the wrongly scaled sum"};
    }
    return (suspect){0};
}

static bool blame_undone(const course *c, const GArray *fates, moment store)
{
    const finding *f = c->inquest->finding;
    work undone = {WORK_STORE, {f->row, f->column, 0}};
    if (!store.step)
        return blame_loop(c, undone, false);
    for (const fate *t = fate_at(fates, 0); t < fate_at(fates, 0) + fates->len; t++) {
        if (t->kind != FATE_NEVER_LOADED && t->kind != FATE_NEVER_MULTIPLIED)
            continue;
        if (t->k < 0)
            return course_blame(c, store.step, "overwrites the element's old value");
        undone.at[2] = (size_t)t->k;
        undone.kind = t->kind == FATE_NEVER_MULTIPLIED   ? WORK_MULTIPLY
                      : t->culprit.matrix == MATRIX_A ? WORK_LOAD_A
                                                      : WORK_LOAD_B;
        const fate *arrived = first_of(fates, FATE_ARRIVED);
        return blame_loop(c, undone, arrived && arrived->k >= 0);
    }
    return false;
}

static size_t line_of(const course *c, uint64_t address)
{
    const staged_matrix *m = &c->scene->matrices[MATRIX_C];
    return (address - m->address) / element_size(c->scene->type) / MAX(m->step.row, m->step.column);
}

/* A mask that rightly ends one row also covers the start of the next, so that does not count. */
static bool store_is_masked(const course *c, uint64_t address)
{
    const effects *e = &c->step.event->effects;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        for (unsigned lane = 0; o->bank == BANK_MEMORY && o->use & USE_WRITTEN && lane < o->lanes; lane++) {
            if (!operand_active(o, lane) && operand_location(o, lane) == address &&
                line_of(c, operand_location(o, 0)) == line_of(c, address))
                return true;
        }
    }
    return false;
}

static void note_loads(const course *c, GHashTable *loaded)
{
    const effects *e = &c->step.event->effects;
    const size_t bytes = element_size(c->scene->type);
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        for (size_t at = 0; o->bank == BANK_MEMORY && o->use & USE_READ && at < (size_t)o->lanes * o->lane_bytes;
             at += bytes) {
            const unsigned lane = (unsigned)(at / o->lane_bytes);
            factor cell;
            if (operand_active(o, lane) && course_cell(c, operand_location(o, lane) + at % o->lane_bytes, &cell))
                g_hash_table_add(loaded, key_of(cell));
        }
    }
}

bool blame_terms(inquest *q)
{
    const finding *f = q->finding;
    g_autoptr(course) c = f->has_element ? course_start(q, &f->trial, COURSE_WITH_HISTORY) : NULL;
    if (!c)
        return false;
    g_autoptr(follower) watcher = follower_new(c->labeller, c->scene, f->row, f->column);
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
    const uint64_t address = course_address(c, MATRIX_C, f->row, f->column);
    uint64_t masked_store = 0;
    while (course_next(c)) {
        follower_watch(watcher, &c->step);
        note_loads(c, loaded);
        masked_store = !masked_store && store_is_masked(c, address) ? c->step.event->step : masked_store;
    }
    /* Until the call ends, a term that seems lost may yet arrive. */
    if (!c->is_whole)
        return false;
    const moment store = follower_store(watcher);
    if (!store.step && course_blame(c, masked_store, "has the element's lane switched off"))
        return true;

    g_autoptr(GArray) fates = follower_fates(watcher, true);
    const fate *mismatched = first_of(fates, FATE_MISMATCHED);
    const suspect suspects[] = {mismatched ? suspect_mismatch(c, fates, mismatched, loaded) : (suspect){0},
                                suspect_loss(fates), store.step ? suspect_surplus(fates) : (suspect){0},
                                store.step ? suspect_scale(c, fates) : (suspect){0}};
    for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
        if (course_blame(c, suspects[i].step, suspects[i].deed))
            return true;
    }
    return blame_undone(c, fates, store);
}
