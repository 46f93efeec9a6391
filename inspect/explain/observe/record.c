/* Keeps what each step wrote and read. */
#include "inspect/explain/observe/run.h"
#include "inspect/report/trace/lanes.h"

#include <string.h>

enum { X86_SP = 4, STACK_SLACK = 4096 };

int scene_matrix_at(const scene *where, uint64_t address)
{
    for (int id = 0; where->known && id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &where->matrices[id];
        if (m->address && address - m->address < m->extent * element_size(where->type))
            return id;
    }
    return NONE;
}

void matrix_split(const staged_matrix *m, int64_t index, int64_t *row, int64_t *column)
{
    const bool by_rows = m->step.row > m->step.column || (m->step.row == m->step.column && m->columns == 1);
    const int64_t stride = (int64_t)MAX(by_rows ? m->step.row : m->step.column, 1);
    *row = by_rows ? index / stride : index % stride;
    *column = by_rows ? index % stride : index / stride;
}

static bool is_data(const holding *h) { return h && meaning_kind_of(h->meaning) != MEANING_ADDRESS; }
static size_t size_of(const operand *o) { return (size_t)o->lanes * o->lane_bytes; }

static void series_add(series *s, int64_t value)
{
    if (s->count == 0)
        *s = (series){.first = value, .is_even = true};
    else if (s->count == 1)
        s->step = (int64_t)((uint64_t)value - (uint64_t)s->first);
    s->is_even &= (uint64_t)value == (uint64_t)s->first + (uint64_t)s->step * s->count;
    s->count++;
}

/* A move does not say how wide its lanes are. Wide ones that step evenly do not do so as narrow ones. */
series series_read(const labelled_operand *o, bool after)
{
    const uint8_t *bytes = after ? o->values->after[0] : o->values->before[0];
    const holding *const *held = after ? o->after : o->before;
    const size_t size = size_of(o->operand);
    series s = {0};
    for (unsigned lane = 0; held && lane < o->lanes; lane++) {
        if (is_data(held[lane]))
            return s;
    }
    for (unsigned width = size > 8 ? 4 : (unsigned)size; bytes && width && width <= 8; width *= 2) {
        s.count = 0;
        for (size_t at = 0; at + width <= size; at += width)
            series_add(&s, number_integer(bytes + at, width));
        if (s.is_even)
            break;
    }
    return s;
}

/* The lower the better: a store's memory, a gather's data and a load's register come before side effects. */
static int rank_as_result(const operand *o)
{
    static const int ranks[] = {[BANK_MEMORY] = 1, [BANK_ZA] = 2,      [BANK_VECTOR] = 3, [BANK_ZT0] = 4,
                                [BANK_MASK] = 5,   [BANK_GENERAL] = 6, [BANK_FLAGS] = 0};
    if (!(o->use & USE_WRITTEN) || !ranks[o->bank])
        return INT_MAX;
    return ranks[o->bank] + (o->use & (USE_ADDRESS | USE_GOVERNING) ? BANK_MEMORY : 0);
}

static const labelled_operand *find_result(const labelled_step *step)
{
    const labelled_operand *best = NULL;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (o->after && rank_as_result(o->operand) < (best ? rank_as_result(best->operand) : INT_MAX))
            best = o;
    }
    return step->event->instruction->flow == FLOW_NEXT ? best : NULL;
}

/* The slices of a tile, or the members of a list. */
static bool goes_with(const labelled_operand *result, const labelled_operand *o)
{
    return o->after && o->operand->bank == result->operand->bank && o->operand->use == result->operand->use &&
           o->lanes == result->lanes;
}

static void compare_with_inputs(record *of, const labelled_step *step, const labelled_operand *result)
{
    const uint8_t *after = result->values->after[0];
    const size_t size = size_of(result->operand);
    bool is_new = true;
    for (size_t i = 0; after && i < size && !of->ever_nonzero; i++)
        of->ever_nonzero = after[i];
    for (size_t i = 0; after && i < step->count && !of->ever_new; i++) {
        const labelled_operand *o = &step->operands[i];
        if (o->operand->use & (USE_READ | USE_ADDRESS) && o->operand->bank != BANK_FLAGS &&
            o->values->before[0] && size_of(o->operand) == size)
            is_new &= memcmp(o->values->before[0], after, size) != 0;
    }
    of->ever_new |= is_new;
    of->ever_nonzero |= !after;
}

static void keep_lanes(run *r, execution *x, const labelled_step *step, const labelled_operand *result)
{
    record *of = x->entry == NONE ? NULL : &r->records[x->entry];
    bool has_data = false;
    x->first_lane = r->lanes->len;
    x->columns = result->lanes;
    for (const labelled_operand *o = result; o < step->operands + step->count; o++) {
        if (!goes_with(result, o))
            continue;
        x->rows++;
        for (unsigned lane = 0; lane < o->lanes; lane++) {
            const holding *h = lane_is_new(o, lane) && is_data(o->after[lane]) ? o->after[lane] : NULL;
            /* A lane may be a view of part of a holding, and it is the holding that later steps refer to. */
            if (h && meaning_kind_of(h->meaning) == MEANING_PIECE && labeller_holding(r->labels, h->at))
                h = labeller_holding(r->labels, h->at);
            g_ptr_array_add(r->lanes, (holding *)h);
            has_data |= h != NULL;
        }
        if (of)
            compare_with_inputs(of, step, o);
    }
    if (of && (has_data || !of->has_data)) {
        of->lanes = x->rows * x->columns;
        of->has_data = has_data;
    }
    if (!has_data) {
        g_ptr_array_set_size(r->lanes, (int)x->first_lane);
        x->rows = 0;
    }
}

static void note_mask(record *of, const labelled_step *step, const labelled_operand *result)
{
    lane_set set;
    if (!mask_lanes(step, result, &set))
        return;
    unsigned on = 0;
    for (unsigned lane = 0; lane < set.count; lane++) {
        of->mask.has_gaps |= set.on[lane] && on != lane;
        on += set.on[lane];
    }
    g_autofree char *text = of->mask.varies ? NULL : result_text(NULL, step, result);
    of->mask.varies |= g_strcmp0(text, of->first) != 0;
    of->mask.fewest_on = of->mask.lanes ? MIN(of->mask.fewest_on, on) : on;
    of->mask.most_on = MAX(of->mask.most_on, on);
    of->mask.lanes = MAX(of->mask.lanes, set.count);
}

/* In elements, however the decoder cuts it. */
static series read_place(const labelled_step *step, size_t element_bytes)
{
    series s = {0};
    for (size_t i = 0; i < step->count; i++) {
        const operand *o = step->operands[i].operand;
        const size_t lanes_each = o->lane_bytes ? MAX(element_bytes / o->lane_bytes, 1) : 1;
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane += lanes_each) {
            for (size_t at = 0; operand_active(o, lane) && at < o->lane_bytes; at += element_bytes)
                series_add(&s, (int64_t)(operand_location(o, lane) + at));
        }
    }
    return s;
}

static bool is_partial(const labelled_step *step, const labelled_operand *result)
{
    const labelled_operand *governor = NULL;
    bool some_are_off = false;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (o->operand->use & USE_GOVERNING) {
            governor = o;
        } else if (o->operand->bank == BANK_MEMORY || o->operand->bank == BANK_ZA ||
                   o->operand->bank == BANK_VECTOR) {
            for (unsigned lane = 0; lane < o->operand->lanes && !some_are_off; lane++)
                some_are_off = !operand_active(o->operand, lane);
        }
    }
    /* Under {z}, every lane counts as written. */
    if (governor && result && step->event->instruction->isa == ISA_X86 &&
        governor->operand->bank == BANK_MASK && result->operand->bank == BANK_VECTOR &&
        governor->values->before[0]) {
        for (unsigned lane = 0; lane < result->operand->lanes && lane / 8 < size_of(governor->operand);
             lane++)
            some_are_off |= !(governor->values->before[0][lane / 8] >> lane % 8 & 1);
    }
    return governor && some_are_off;
}

static bool is_in_stack(run *r, const event *e, const series *place)
{
    if (!e->state)
        return false;
    const uint64_t pointer = e->state->general[e->state->isa == ISA_X86 ? X86_SP : A64_SP];
    r->stack_top = MAX(r->stack_top, pointer);
    return place->count && (uint64_t)place->first + STACK_SLACK >= pointer &&
           (uint64_t)place->first < r->stack_top + STACK_SLACK;
}

static void keep_integers(record *of, operation op, execution *x, const labelled_step *step,
                          const labelled_operand *result)
{
    unsigned inputs = 0;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (!operand_is_input(o->operand) || inputs == MOST_INPUTS)
            continue;
        of->input_names[inputs] = o->operand->name;
        of->address_inputs |= (o->operand->use & USE_ADDRESS ? 1U : 0) << inputs;
        x->tracks[TRACK_INPUT + inputs++] = series_read(o, false);
    }
    if (!result)
        return;
    const bank in = result->operand->bank;
    of->has_result = true;
    of->in_vector = in == BANK_VECTOR;
    of->in_tile = in == BANK_ZA;
    of->stores = x->stores;
    if (in == BANK_MASK)
        note_mask(of, step, result);
    else if (in != BANK_ZA && !x->rows)
        x->tracks[TRACK_RESULT] = series_read(result, true);
    /* The zeros above one integer that is moved into a vector are no lanes of it. */
    const series *moved = &x->tracks[TRACK_INPUT + MAX(inputs, 1) - 1], *made = &x->tracks[TRACK_RESULT];
    if (op == OPERATION_MOVE && of->in_vector && moved->count == 1 && made->count &&
        made->first == moved->first)
        x->tracks[TRACK_RESULT] = *moved;
}

void run_record(run *r, const labelled_step *step)
{
    const event *e = step->event;
    const scene *where = &r->out->scene;
    if (e->step == 1)
        listing_runs_at(r->out->listing, e->instruction->pc);
    const int entry = listing_find(r->out->listing, e->instruction->pc), index = (int)r->executions->len;
    passes_enter(r, e->instruction, entry);

    const labelled_operand *result = find_result(step);
    execution x = {entry, r->pass, .stores = result && result->operand->bank == BANK_MEMORY};
    const series place = x.tracks[TRACK_PLACE] = read_place(step, element_size(where->type));
    x.place_matrix = place.count ? scene_matrix_at(where, (uint64_t)place.first) : NONE;
    const bool in_stack = is_in_stack(r, e, &place) && x.place_matrix == NONE;
    x.is_needed = e->instruction->flow != FLOW_NEXT || !e->effects.complete || (x.stores && !in_stack);
    if (result)
        keep_lanes(r, &x, step, result);
    if (entry != NONE) {
        record *of = &r->records[entry];
        sighting *s = &r->out->sightings[entry];
        if (s->executions++ == 0) {
            of->first = result ? result_text(where, step, result) : NULL;
            record_first_pass(of, where, step);
        }
        g_array_append_val(of->executions, index);
        s->touches_stack |= in_stack;
        s->ever_partial = s->ever_partial || is_partial(step, result);
        keep_integers(of, r->out->descriptions[entry].operation, &x, step, result);
    }
    flow_record(r, step, &x);
    g_array_append_val(r->executions, x);
}
