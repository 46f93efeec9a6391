/* Steps a recording, and keeps of each step what is needed to name its line or to find it in another call. */
#include "inspect/check/blame/course.h"

#include "inspect/record/record.h"

#include <string.h>

/* Only outer products and wide vectors do this many terms in a step. */
enum { MOST_TERMS_IN_A_STEP = 64 };
/* So that one long trace leaves steps for the next finding. */
enum { MOST_STEPS_IN_A_COURSE = 30000 };

course *course_start(inquest *q, const trial *t, course_detail detail)
{
    return course_start_for(q, t, detail, q->finding->row, q->finding->column);
}

course *course_start_for(inquest *q, const trial *t, course_detail detail, size_t row, size_t column)
{
    const record_options options = {
        .max_steps = MIN(q->steps_left, MOST_STEPS_IN_A_COURSE * blame_allowance(q->subject)),
        .has_element = q->finding->has_element && row < t->size.m && column < t->size.n,
        .row = row,
        .column = column};
    const bool steps_one_element = options.has_element && q->subject->program->opencl;
    const double terms = (double)t->size.k * (steps_one_element ? 1 : (double)t->size.m * (double)t->size.n);
    if (terms > (double)options.max_steps * MOST_TERMS_IN_A_STEP || g_get_monotonic_time() > q->deadline)
        return NULL;
    g_autoptr(GError) failure = NULL;
    event_source *source = record_call(q->subject, t, &options, &failure);
    if (!source) {
        if (!q->obstacle) {
            q->obstacle = g_strdup(failure->message);
            q->cannot_record = true;
        }
        return NULL;
    }
    course *c = g_new(course, 1);
    *c = (course){.inquest = q,
                  .source = source,
                  .scene = &source->scene,
                  .labeller = detail ? labeller_new(source, detail == COURSE_WITH_HISTORY) : NULL,
                  .step = {.event = &c->event},
                  .paces = g_array_new(FALSE, FALSE, sizeof(pace)),
                  .calls = g_array_new(FALSE, FALSE, sizeof(source_place))};
    return c;
}

void course_free(course *c)
{
    if (!c)
        return;
    g_clear_pointer(&c->labeller, labeller_free);
    event_source_free(c->source);
    g_array_unref(c->paces);
    g_array_unref(c->calls);
    g_free(c);
}

uint64_t course_address(const course *c, matrix_id id, size_t row, size_t column)
{
    const staged_matrix *m = &c->scene->matrices[id];
    return m->address + (row * m->step.row + column * m->step.column) * element_size(c->scene->type);
}

bool course_cell(const course *c, uint64_t address, factor *cell)
{
    const size_t bytes = element_size(c->scene->type);
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &c->scene->matrices[id];
        const uint64_t index = (address - (m->address - m->before * bytes)) / bytes;
        if (m->rows && index < m->before + m->extent + m->after) {
            *cell = (factor){id, (ptrdiff_t)index - (ptrdiff_t)m->before};
            return true;
        }
    }
    return false;
}

static uint64_t landmark_of(const course *c, const event *e)
{
    for (const operand *o = e->effects.operands; o < e->effects.operands + e->effects.count; o++) {
        factor cell;
        size_t row, column;
        if (o->bank != BANK_MEMORY || !operand_active(o, 0) ||
            !course_cell(c, operand_location(o, 0), &cell) || cell.matrix == MATRIX_SCRATCH ||
            !staged_element(&c->scene->matrices[cell.matrix], cell.index, &row, &column))
            continue;
        const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
        return ((((e->instruction->pc * odd + cell.matrix) * odd + row) * odd + column) * odd) | 1;
    }
    return 0;
}

static void add_pace(course *c, const event *e)
{
    pace next = {e->instruction, e->place, landmark_of(c, e)};
    if (!next.place.file && c->calls->len && !c->inquest->subject->program->opencl) {
        const source_place caller = g_array_index(c->calls, source_place, c->calls->len - 1);
        next.place = caller.file ? caller : next.place;
    }
    g_array_append_val(c->paces, next);
    if (e->instruction->flow == FLOW_CALL)
        g_array_append_val(c->calls, next.place);
    else if (e->instruction->flow == FLOW_RETURN && c->calls->len)
        g_array_set_size(c->calls, c->calls->len - 1);
}

static bool stop(course *c, const char *obstacle)
{
    if (!c->inquest->obstacle)
        c->inquest->obstacle = g_strdup(obstacle);
    return false;
}

bool course_next(course *c)
{
    if (g_get_monotonic_time() > c->inquest->deadline)
        return stop(c, "stepping the kernel took too long");
    g_autoptr(GError) ignored = NULL;
    const stream_state state = c->labeller ? labeller_next(c->labeller, &c->step, &ignored)
                                           : c->source->next(c->source, &c->event, &ignored);
    c->is_whole = state == STREAM_ENDED;
    if (state == STREAM_TRUNCATED)
        return stop(c, c->source->notes->len ? c->source->notes->pdata[0] : "the call has too many steps");
    if (state != STREAM_GOING)
        return false;
    c->inquest->steps_left -= c->inquest->steps_left > 0;
    add_pace(c, c->step.event);
    return true;
}

bool course_blame(const course *c, uint64_t step, const char *deed)
{
    if (step == 0)
        return false;
    const pace *p = course_pace(c, step - 1);
    finding *f = c->inquest->finding;
    /* A twin's instructions are not the device's, and those of its scheduler are nobody's fault. */
    const bool is_twins = c->inquest->subject->program->opencl != NULL;
    if (is_twins && !p->place.line)
        return false;
    f->place = p->place;
    f->instruction = is_twins ? NULL : g_strdup(p->instruction->text);
    f->deed = deed;
    return true;
}

bool course_touches(const course *c, operand_use use, uint64_t address)
{
    const effects *e = &c->step.event->effects;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        for (unsigned lane = 0; o->bank == BANK_MEMORY && o->use & use && lane < o->lanes; lane++) {
            if (operand_active(o, lane) && address - operand_location(o, lane) < o->lane_bytes)
                return true;
        }
    }
    return false;
}

bool course_is_named(const course *c, const char *const *mnemonic_parts)
{
    while (*mnemonic_parts && !strstr(c->step.event->instruction->mnemonic, *mnemonic_parts))
        mnemonic_parts++;
    return *mnemonic_parts != NULL;
}
