/* Follows the terms of a finding's element through its call, and blames a step or a loop. */
#include "inspect/check/blame/rules.h"
#include "inspect/check/blame/suspect.h"
#include "inspect/subject/twin.h"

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
        undone.kind = t->kind == FATE_NEVER_MULTIPLIED ? WORK_MULTIPLY
                      : t->culprit.matrix == MATRIX_A  ? WORK_LOAD_A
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
        for (size_t at = 0;
             o->bank == BANK_MEMORY && o->use & USE_READ && at < (size_t)o->lanes * o->lane_bytes;
             at += bytes) {
            const unsigned lane = (unsigned)(at / o->lane_bytes);
            factor cell;
            if (operand_active(o, lane) &&
                course_cell(c, operand_location(o, lane) + at % o->lane_bytes, &cell))
                g_hash_table_add(loaded, cell_key(cell));
        }
    }
}

/* Where a tile is written one way and read another, either line may be the one to change. */
static void mention_tile(inquest *q, const hop *copy)
{
    g_autofree char *array = copy ? twin_local_array(q->subject, copy->holding->at) : NULL;
    if (!array || !copy->at.place.line)
        return;
    g_autofree char *earlier = q->finding->advice;
    q->finding->advice =
        g_strdup_printf("%s%sThe wrong factor comes from %s, written at line %d.", earlier ? earlier : "",
                        earlier ? " " : "", array, copy->at.place.line);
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
    const suspect found = suspect_among(c, fates, loaded);
    mention_tile(q, found.copy);
    return course_blame(c, found.step, found.deed) || blame_undone(c, fates, store);
}
