/* A tile is what is stored between two multiplies. The first that lacks C[0][0] is the kernel's second. */
#include "inspect/why/pace.h"

#include "inspect/why/follower.h"

#include <string.h>

enum { MOST_CLEARINGS = 2, MOST_STEPS = 100000, CLEARING_STORES = 64, PLAIN_STEPS_PER_TERM = 8 };

typedef struct {
    const scene *scene;
    bool has_multiplied, has_stored, has_tile;
    size_t bare_stores;
    size_t least[2], greatest[2];
} scout;

static bool is_bare(const labelled_operand *o, unsigned lane)
{
    const holding *h = o->after ? o->after[lane] : NULL;
    own_sum sum;
    if (h && h->meaning)
        return meaning_is_own_sum(h->meaning, &sum) && sum.terms == 0;
    const size_t offset = (size_t)lane * o->lane_bytes;
    return memcmp(o->values->after[0] + offset, o->values->after[1] + offset, o->lane_bytes) == 0;
}

static void note_store(scout *s, const labelled_operand *o)
{
    const staged_matrix *c = &s->scene->matrices[MATRIX_C];
    bool any_bare = false;
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        const unsigned byte = lane * o->lane_bytes, place = byte / o->operand->lane_bytes;
        const location at = operand_location(o->operand, place) + byte % o->operand->lane_bytes;
        const size_t index = (at - c->address) / element_size(s->scene->type);
        size_t cell[2];
        if (!operand_active(o->operand, place) || index >= c->extent ||
            !staged_element(c, (ptrdiff_t)index, &cell[0], &cell[1]))
            continue;
        if (is_bare(o, lane)) {
            any_bare = true;
            continue;
        }
        for (size_t axis = 0; s->has_multiplied && axis < 2; axis++) {
            s->least[axis] = s->has_stored ? MIN(s->least[axis], cell[axis]) : cell[axis];
            s->greatest[axis] = s->has_stored ? MAX(s->greatest[axis], cell[axis]) : cell[axis];
        }
        s->has_stored = s->has_multiplied;
    }
    s->bare_stores += any_bare && !s->has_multiplied;
}

static void watch(scout *s, const labelled_step *step)
{
    for (const labelled_operand *o = step->operands; o < step->operands + step->count && !s->has_tile; o++) {
        if (!(o->operand->use & USE_WRITTEN))
            continue;
        if (o->operand->bank == BANK_MEMORY) {
            note_store(s, o);
        } else if (operand_multiplies(o, step->event->step)) {
            s->has_tile = s->has_stored && s->least[0] + s->least[1] > 0;
            s->has_stored = false;
            s->has_multiplied = true;
        }
    }
}

static void take_tile(const scout *s, pace *out)
{
    out->axis = s->least[1] > 0;
    for (size_t axis = 0; axis < 2; axis++)
        out->tile[axis] = s->greatest[axis] - s->least[axis] + 1;
    out->tile[out->axis] = MAX(out->tile[out->axis], s->least[out->axis]);
}

bool pace_measure(subject *s, const trial *t, gint64 deadline, pace *out, GError **error)
{
    *out = (pace){.tile = {1, 1},
                  .axis = !lies_by_columns(&s->convention, MATRIX_C),
                  .steps = PLAIN_STEPS_PER_TERM * t->size.k};
    for (unsigned clearings = 0; clearings <= MOST_CLEARINGS; clearings++) {
        const record_options options = {.max_steps = MOST_STEPS, .skips = true, .skip_further = clearings};
        g_autoptr(event_source) source = record_call(s, t, &options, error);
        if (!source)
            return false;
        g_autoptr(labeller) l = labeller_new(source, true);
        scout seen = {.scene = &source->scene};
        labelled_step step;
        while (!seen.has_tile && seen.bare_stores < CLEARING_STORES && g_get_monotonic_time() < deadline &&
               labeller_next(l, &step, NULL) == STREAM_GOING)
            watch(&seen, &step);
        if (seen.has_tile)
            take_tile(&seen, out);
        if (seen.has_multiplied) {
            out->clearings = clearings;
            out->steps = labeller_steps(l);
        }
        if (seen.has_multiplied || !seen.bare_stores)
            break;
    }
    return true;
}

bool pace_find_frontiers(subject *s, const trial *t, const record_options *to, frontier *lines, size_t count,
                         GError **error)
{
    g_autoptr(event_source) source = record_call(s, t, to, error);
    if (!source)
        return false;
    const scene *where = &source->scene;
    const staged_matrix *c = &where->matrices[MATRIX_C];
    for (frontier *line = lines; line < lines + count; line++) {
        size_t *cell = line->cell;
        for (size_t i = line->axis ? c->columns : c->rows; !line->found && i-- > 0;) {
            cell[line->axis] = i;
            const size_t index = cell[0] * c->step.row + cell[1] * c->step.column;
            const double now = element_get(where->type, c->data, index);
            line->found = now != 0 && now != element_get(where->type, where->data[MATRIX_C][0], index);
        }
    }
    return true;
}
