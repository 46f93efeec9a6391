/* Cuts a run into the passes of its loops, and finds which index each loop moves. A pass stands at the least
 * i, j and k that it works on, so nothing depends on which register counts, or whether any does. */
#include "inspect/explain/observe/run.h"

typedef struct {
    uint64_t return_address;
    int pass;
} open_call;

GArray *passes_no_calls(void) { return g_array_new(FALSE, FALSE, sizeof(open_call)); }

static void begin_pass(run *r, int loop, int previous)
{
    const pass p = {loop, r->pass, previous, previous == NONE ? 0 : run_pass(r, previous)->number + 1,
                    .first_execution = r->executions->len};
    r->pass = (int)r->passes->len;
    g_array_append_val(r->passes, p);
}

static void end_pass(run *r, bool is_last)
{
    pass *p = run_pass(r, r->pass);
    p->executions = r->executions->len - p->first_execution;
    p->is_finished = true;
    p->is_last = is_last;
    r->pass = p->parent;
}

static const open_call *latest_call(const run *r)
{
    return r->calls->len ? &g_array_index(r->calls, open_call, r->calls->len - 1) : NULL;
}

static void move_to(run *r, int entry)
{
    const listing *l = r->out->listing;
    const int callers = latest_call(r) ? latest_call(r)->pass : NONE;
    while (r->pass != callers && !listing_loop_holds(l, run_pass(r, r->pass)->loop, entry))
        end_pass(r, true);
    int running = r->pass == callers ? NONE : run_pass(r, r->pass)->loop;
    if (running != NONE && listing_begins_pass(l, running, entry)) {
        const int previous = r->pass;
        end_pass(r, false);
        begin_pass(r, running, previous);
    }
    while (running != l->entries[entry].loop) {
        int next = l->entries[entry].loop;
        while (next != NONE && l->loops[next].parent != running)
            next = l->loops[next].parent;
        if (next == NONE)
            return;
        begin_pass(r, running = next, NONE);
    }
}

void passes_enter(run *r, const instruction *in, int entry)
{
    if (latest_call(r) && latest_call(r)->return_address == in->pc) {
        while (r->pass != latest_call(r)->pass)
            end_pass(r, true);
        g_array_set_size(r->calls, r->calls->len - 1);
    }
    if (entry != NONE)
        move_to(r, entry);
    if (in->flow == FLOW_CALL)
        g_array_append_vals(r->calls, &(open_call){in->pc + in->length, r->pass}, 1);
}

static void box_take(box *b, axis a, int64_t index)
{
    const bool is_known = b->axes >> a & 1;
    b->least[a] = is_known ? MIN(b->least[a], index) : index;
    b->most[a] = is_known ? MAX(b->most[a], index) : index;
    b->axes |= 1U << a;
}

static void box_take_element(box *b, const outline *o)
{
    box_take(b, row_axis(o->matrix), (int64_t)o->row);
    box_take(b, column_axis(o->matrix), (int64_t)o->column);
}

static bool take_product(box *b, const holding *h)
{
    outline x, y;
    if ((h->made != MADE_BY_PRODUCT && h->made != MADE_BY_MULTIPLY_ADD) || h->source_count < 2 ||
        !meaning_outline(h->sources[0]->meaning, false, &x) ||
        !meaning_outline(h->sources[1]->meaning, false, &y))
        return false;
    const outline *left = x.matrix == MATRIX_A ? &x : &y, *right = left == &x ? &y : &x;
    if (left->matrix != MATRIX_A || right->matrix != MATRIX_B || left->column != right->row)
        return false;
    box_take_element(b, left);
    box_take_element(b, right);
    return true;
}

static void take_execution(const run *r, const execution *x, box boxes[EVIDENCES])
{
    for (size_t i = x->first_lane; i < x->first_lane + x->rows * x->columns; i++) {
        const holding *h = run_lane(r, i);
        outline o;
        if (r->fates[i] != FATE_LOST && !take_product(&boxes[BY_PRODUCTS], h) &&
            meaning_outline(h->meaning, false, &o))
            box_take_element(&boxes[BY_DATA], &o);
    }
    if (x->place_matrix == NONE || x->place_matrix == MATRIX_SCRATCH)
        return;
    const scene *where = &r->out->scene;
    const staged_matrix *m = &where->matrices[x->place_matrix];
    const uint64_t index = ((uint64_t)x->tracks[TRACK_PLACE].first - m->address) / element_size(where->type);
    int64_t row, column;
    matrix_split(m, (int64_t)index, &row, &column);
    box_take_element(&boxes[BY_ADDRESSES],
                     &(outline){x->place_matrix, (size_t)row, .column = (size_t)column});
}

static void fill_boxes(run *r)
{
    for (size_t i = 0; i < r->executions->len; i++) {
        const execution *x = run_execution(r, i);
        if (x->pass != NONE)
            take_execution(r, x, run_pass(r, x->pass)->boxes);
    }
    for (int i = (int)r->passes->len; i-- > 0;) {
        const pass *p = run_pass(r, i);
        for (evidence by = 0; p->parent != NONE && by < EVIDENCES; by++) {
            pass *parent = run_pass(r, p->parent);
            const box *b = &p->boxes[by];
            for (axis a = AXIS_I; a < (axis)AXES; a++) {
                if (b->axes >> a & 1) {
                    box_take(&parent->boxes[by], a, b->least[a]);
                    box_take(&parent->boxes[by], a, b->most[a]);
                }
            }
            parent->finished_within |= p->finished_within | (p->is_finished && b->axes ? 1U << by : 0);
        }
    }
}

/* What the passes of one loop have in common. */
typedef struct {
    evidence by;
    uint64_t pairs, moves[AXES];
    int64_t advance[AXES], extent[AXES];
    bool is_uneven[AXES], has_unequal_entries, is_presumed;
    unsigned taken;   /* bits: the axes of the loops around and within it */
    bool has_a_rival; /* one of those has no known axis either */
} tally;

/* Null unless the pass went far enough to show where it stands. */
static const box *box_of(const pass *p, evidence by)
{
    const bool is_trusted = by < EVIDENCES && (p->is_finished || p->finished_within >> by & 1);
    return is_trusted && p->boxes[by].axes ? &p->boxes[by] : NULL;
}

/* A loop that is tested at its top begins one more pass than it makes. */
static bool only_tests(const run *r, const pass *p, evidence by)
{
    return p->is_last && p->previous != NONE && by < EVIDENCES && !p->boxes[by].axes &&
           2 * p->executions < run_pass(r, p->previous)->executions;
}

static void count_pass(const run *r, const pass *p, tally *t, loop_sighting *s)
{
    const bool counts = !only_tests(r, p, t->by);
    s->entries += p->previous == NONE;
    s->passes += counts;
    if (p->is_last) {
        t->has_unequal_entries |= s->passes_each && s->passes_each != p->number + counts;
        s->passes_each = t->has_unequal_entries ? 0 : p->number + counts;
    }
    const box *now = box_of(p, t->by);
    const box *before = now && p->previous != NONE ? box_of(run_pass(r, p->previous), t->by) : NULL;
    t->pairs += before != NULL;
    for (axis a = AXIS_I; now && a < (axis)AXES; a++) {
        t->extent[a] = MAX(t->extent[a], now->most[a] - now->least[a] + 1);
        if (!before || !((before->axes & now->axes) >> a & 1) || before->least[a] == now->least[a])
            continue;
        t->is_uneven[a] |= t->moves[a]++ && t->advance[a] != now->least[a] - before->least[a];
        t->advance[a] = now->least[a] - before->least[a];
    }
}

static void choose_axis(const tally *t, loop_sighting *s)
{
    unsigned moving = 0;
    for (axis a = AXIS_I; t->pairs && a < (axis)AXES; a++) {
        if (t->moves[a] == t->pairs) {
            s->over = moving++ ? AXIS_NONE : a;
            s->advance = s->over == AXIS_NONE || t->is_uneven[a] ? 0 : (size_t)ABS(t->advance[a]);
        }
    }
}

static void relate(tally *t, const tally *other, axis others_axis)
{
    t->taken |= 1U << others_axis;
    t->has_a_rival |= other->by == BY_PRODUCTS && others_axis == AXIS_NONE;
}

/* A loop that was not seen to come round is over the one index that has work left and no other loop. */
static void presume_axes(const run *r, tally *tallies)
{
    loop_sighting *loops = r->out->loops;
    for (int i = 0; i < (int)r->passes->len; i++) {
        const int inner = run_pass(r, i)->loop;
        for (int p = run_pass(r, i)->parent; tallies[inner].by == BY_PRODUCTS && p != NONE;
             p = run_pass(r, p)->parent) {
            const int outer = run_pass(r, p)->loop;
            relate(&tallies[inner], &tallies[outer], loops[outer].over);
            relate(&tallies[outer], &tallies[inner], loops[inner].over);
        }
    }
    const shape size = r->out->scene.size;
    const size_t sizes[AXES] = {[AXIS_I] = size.m, [AXIS_J] = size.n, [AXIS_K] = size.k};
    for (size_t loop = 0; loop < r->out->listing->loop_count; loop++) {
        tally *t = &tallies[loop];
        const unsigned left = ~t->taken & (1U << AXIS_I | 1U << AXIS_J | 1U << AXIS_K);
        if (t->by != BY_PRODUCTS || t->pairs || t->has_a_rival || __builtin_popcount(left) != 1)
            continue;
        const axis a = (axis)g_bit_nth_lsf(left, -1);
        if (t->extent[a] && (size_t)t->extent[a] < sizes[a]) {
            t->is_presumed = true;
            loops[loop].over = a;
            loops[loop].advance = loops[loop].passes_each ? (size_t)t->extent[a] : 0;
        }
    }
}

static const position outside = {.has = {[AXIS_I] = {true}, [AXIS_J] = {true}, [AXIS_K] = {true}}};

/* A loop may have two ways in, or lie in code that is not listed. An index that this loop drags along
 * with its own is none of those. */
static void imply_axes(position *where, const box *b, const tally *t)
{
    for (axis a = AXIS_I; a < (axis)AXES; a++) {
        if (b && b->axes >> a & 1 && !t->moves[a] && (!where->has[a][FROM_INNER] || where->is_implied[a])) {
            where->at[a][FROM_INNER] = b->least[a];
            where->has[a][FROM_INNER] = where->is_implied[a] = true;
        }
    }
}

static void place_pass(const run *r, pass *p, const tally *t)
{
    const loop_sighting *s = &r->out->loops[p->loop];
    const axis a = s->over;
    position *where = &p->where;
    *where = p->parent == NONE ? outside : run_pass(r, p->parent)->where;
    imply_axes(where, box_of(p, t->by), t);
    if (a == AXIS_NONE)
        return;
    where->at[a][FROM_OUTER] = where->at[a][FROM_INNER];
    where->has[a][FROM_OUTER] = where->has[a][FROM_INNER] && !where->is_implied[a];
    where->is_implied[a] = false;
    where->has[a][FROM_INNER] = true;
    where->is_presumed[a] = t->is_presumed || r->is_cut;
    const box *b = box_of(p, t->by);
    const position *before = p->previous == NONE ? NULL : &run_pass(r, p->previous)->where;
    if (b && b->axes >> a & 1)
        where->at[a][FROM_INNER] = b->least[a];
    else if (before && before->has[a][FROM_INNER] && !before->is_lost && t->pairs && s->advance)
        where->at[a][FROM_INNER] = before->at[a][FROM_INNER] + t->advance[a];
    else if (p->is_finished)
        where->has[a][FROM_INNER] = false; /* it is still a pass, of which a label must be true */
    else
        where->is_lost = true;
}

void passes_settle(run *r)
{
    const size_t loop_count = r->out->listing->loop_count;
    g_autofree tally *tallies = g_new0(tally, loop_count + 1);
    while (!r->is_cut && r->pass != NONE)
        end_pass(r, true);
    fill_boxes(r);
    for (size_t loop = 0; loop < loop_count; loop++)
        tallies[loop].by = EVIDENCES;
    for (int i = 0; i < (int)r->passes->len; i++) {
        tally *t = &tallies[run_pass(r, i)->loop];
        for (evidence by = 0; by < t->by; by++)
            t->by = run_pass(r, i)->boxes[by].axes ? by : t->by;
    }
    for (int i = 0; i < (int)r->passes->len; i++) {
        const pass *p = run_pass(r, i);
        count_pass(r, p, &tallies[p->loop], &r->out->loops[p->loop]);
    }
    for (size_t loop = 0; loop < loop_count; loop++)
        choose_axis(&tallies[loop], &r->out->loops[loop]);
    presume_axes(r, tallies);
    for (int i = 0; i < (int)r->passes->len; i++)
        place_pass(r, run_pass(r, i), &tallies[run_pass(r, i)->loop]);
}

const position *position_of(const run *r, const execution *x)
{
    return x->pass == NONE ? &outside : &run_pass(r, x->pass)->where;
}
