/* Work that was never done has no instruction to blame. So a slightly larger call that does it is found, and
 * the branch at which the two part is blamed: as a rule, the exit of a loop. */
#include "inspect/check/blame/rules.h"

#include "inspect/check/sweep/domain.h"
#include "inspect/check/terms/exact.h"
#include "inspect/subject/expression.h"

enum { ROWS, COLUMNS, DEPTH };
enum { EVERY_GROWTH_UP_TO = 16, WIDEST_BLOCK = 512, WIDEST_TILE = 64 };

static const char ends_early[] = "leaves the loop, or skips the code, that would do the missing work";

/* With only its two factors set, whether the term shows in the element. */
static bool arrives(inquest *q, const trial *t, const size_t at[3])
{
    stage st;
    g_auto(outcome) o = {0};
    if (g_get_monotonic_time() > q->deadline || !stage_lay(&st, q->subject, t, NULL))
        return false;
    cells_zero(&st);
    cell_set(&st, cell_at(&st, MATRIX_A, at[ROWS], at[DEPTH]), 1);
    cell_set(&st, cell_at(&st, MATRIX_B, at[DEPTH], at[COLUMNS]), 1);
    /* Each further hang would cost as long again. */
    if (!stage_run(&st, &o, NULL) || o.ending == CALL_HUNG)
        q->deadline = 0;
    return q->deadline && o.ending == CALL_RETURNED &&
           cell_get(&st, cell_at(&st, MATRIX_C, at[ROWS], at[COLUMNS])) != 0;
}

static size_t size_along(const trial *t, int axis) { return shape_along(t->size, axis); }

static bool resize(const subject *s, trial *t, int axis, size_t size)
{
    const convention *c = &s->convention;
    size_t *sizes[] = {&t->size.m, &t->size.n, &t->size.k};
    if (shape_along(c->fixed, axis))
        return false;
    size = size_rounded_up(size, domain_multiple(s, axis));
    for (int each = 0; each < AXIS_COUNT; each++) {
        const bool is_tied = !convention_has(c, (role)(ROLE_M + axis)) &&
                             !convention_has(c, (role)(ROLE_M + each)) && !shape_along(c->fixed, each);
        if (each == axis || is_tied)
            *sizes[each] = size;
    }
    return convention_allows(c, t->size);
}

static bool does(const course *c, const work *w)
{
    const size_t row = w->at[ROWS], column = w->at[COLUMNS], k = w->at[DEPTH];
    if (w->kind == WORK_STORE)
        return course_touches(c, USE_WRITTEN, course_address(c, MATRIX_C, row, column));
    if (w->kind != WORK_MULTIPLY)
        return course_touches(c, USE_READ,
                              w->kind == WORK_LOAD_A ? course_address(c, MATRIX_A, row, k)
                                                     : course_address(c, MATRIX_B, k, column));
    for (const labelled_operand *o = c->step.operands; o < c->step.operands + c->step.count; o++) {
        for (unsigned lane = 0; o->operand->use & USE_WRITTEN && o->after && lane < o->lanes; lane++) {
            const holding *h = o->after[lane];
            own_sum sum;
            if (h && h->meaning && meaning_is_own_sum(h->meaning, &sum) && sum.terms && sum.row == row &&
                sum.column == column && (sum.first_k == k || sum.last_k == k))
                return true;
        }
    }
    return false;
}

/* The call up to the step that does the work; null if none does. */
static course *course_to(inquest *q, const trial *t, const work *w)
{
    g_autoptr(course) c = course_start_for(q, t, w->kind == WORK_MULTIPLY ? COURSE_LABELLED : COURSE_BARE,
                                           w->at[ROWS], w->at[COLUMNS]);
    while (c && course_next(c)) {
        if (does(c, w))
            return g_steal_pointer(&c);
    }
    return NULL;
}

static uint64_t parting_from(const course *failing, const trial *t, const work *w)
{
    g_autoptr(course) other = course_to(failing->inquest, t, w);
    return other ? parting_step(failing, other) : 0;
}

/* Every small growth, then to the next multiple of each power of two; 0 at the end. */
static size_t next_size(size_t from, size_t size)
{
    if (size < from + EVERY_GROWTH_UP_TO)
        return size + 1;
    for (size_t block = EVERY_GROWTH_UP_TO; block <= WIDEST_BLOCK; block *= 2) {
        if (size_rounded_up(from, block) > size)
            return size_rounded_up(from, block);
    }
    return 0;
}

/* The least growth of one size at which the term arrives. If a later index arrives sooner, there is code for
 * the edge that skips this one, and `w` is moved there. */
static bool grow_along(inquest *q, int axis, trial *out, work *w)
{
    const trial shown = *out;
    const size_t from = size_along(&shown, axis);
    work later = *w;
    trial with_later = {0};
    for (size_t size = next_size(from, from); size; size = next_size(from, size)) {
        trial t = shown;
        if (!resize(q->subject, &t, axis, size))
            continue;
        if (arrives(q, &t, w->at)) {
            *out = with_later.size.m ? with_later : t;
            *w = with_later.size.m ? later : *w;
            return true;
        }
        if (!with_later.size.m) {
            later.at[axis] = size_along(&t, axis) - 1;
            with_later = arrives(q, &t, later.at) ? t : with_later;
        }
    }
    return false;
}

/* An element may lie in the edges of both a row and a column of tiles. */
static bool grow_tile(inquest *q, trial *out, const work *w)
{
    for (size_t tile = 2; tile <= WIDEST_TILE; tile *= 2) {
        trial t = *out;
        if (resize(q->subject, &t, ROWS, size_rounded_up(t.size.m, tile)) &&
            resize(q->subject, &t, COLUMNS, size_rounded_up(t.size.n, tile)) && arrives(q, &t, w->at)) {
            *out = t;
            return true;
        }
    }
    return false;
}

/* The same work at the nearest index that is not skipped, sought first below. */
static bool find_neighbour(inquest *q, const trial *t, int axis, work *w)
{
    const size_t own = w->at[axis];
    for (size_t distance = 1; distance <= WIDEST_TILE; distance++) {
        w->at[axis] = own ? own - distance : distance;
        if (w->at[axis] >= size_along(t, axis))
            break;
        if (arrives(q, t, w->at))
            return true;
    }
    w->at[axis] = own;
    return false;
}

/* No size brings the work about, so a loop starts late or steps too far: it is the one that does the
 * neighbour's. It shows itself by going on to a further index in a larger call, or else by its exit. */
static uint64_t loop_of_neighbour(const course *failing, const trial *shown, int axis, work w)
{
    inquest *q = failing->inquest;
    if (!find_neighbour(q, shown, axis, &w))
        return 0;
    g_autoptr(course) near = course_to(q, shown, &w);
    if (!near)
        return 0;
    const size_t from = size_along(shown, axis);
    trial t = *shown;
    /* The loop over a loaded OpenCL tile is as long in any call: a larger one would show the loop around it.
     */
    const bool is_in_tile = q->subject->program->opencl && w.kind == WORK_MULTIPLY && axis == DEPTH;
    if (is_in_tile || !resize(q->subject, &t, axis, 2 * from + EVERY_GROWTH_UP_TO))
        return next_exit(failing, near->paces->len);
    for (w.at[axis] = from; w.at[axis] < MIN(size_along(&t, axis), from + WIDEST_TILE); w.at[axis]++) {
        if (arrives(q, &t, w.at))
            return parting_from(failing, &t, &w);
    }
    return 0;
}

/* A larger call may give the term to its main loop. If this call went on to the term before it all the same,
 * that was in a loop for the tail, and the exit of that one counts. */
static uint64_t exit_of_tail(const course *failing, uint64_t parting, work w)
{
    inquest *q = failing->inquest;
    if (!parting || w.at[DEPTH]-- == 0 || !arrives(q, &q->finding->trial, w.at))
        return parting;
    g_autoptr(course) near = course_to(q, &q->finding->trial, &w);
    return near && near->paces->len > parting ? next_choice(failing, near->paces->len) : parting;
}

bool blame_loop(const course *failing, work undone, bool along_k)
{
    static const int usual[] = {COLUMNS, ROWS, DEPTH};
    inquest *q = failing->inquest;
    trial shown = q->finding->trial;
    if (shown.alpha == 0)
        return false;
    const int *axes = along_k ? &usual[2] : usual, *end = usual + G_N_ELEMENTS(usual);
    for (const int *axis = axes; axis < end; axis++) {
        work done = undone;
        if (!grow_along(q, *axis, &shown, &done))
            continue;
        const uint64_t step = parting_from(failing, &shown, &done);
        return course_blame(failing, along_k ? exit_of_tail(failing, step, undone) : step, ends_early);
    }
    if (!along_k && grow_tile(q, &shown, &undone))
        return course_blame(failing, parting_from(failing, &shown, &undone), ends_early);
    for (const int *axis = axes; axis < end; axis++) {
        if (course_blame(failing, loop_of_neighbour(failing, &shown, *axis, undone),
                         "belongs to the loop that passes over the missing work"))
            return true;
    }
    return false;
}
