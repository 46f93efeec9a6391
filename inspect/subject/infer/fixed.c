/* With B zero but for a 1 in its first cell, C's first column is A's: its length is M, and where its values
 * lie and come from gives the strides. With the operands' parts exchanged, C's first row gives N. */
#include "inspect/subject/infer/fixed.h"

#include <string.h>

enum { GIVEN_SIZE = 16, SMALL_ROOM = 256, LARGE_ROOM = 2048, PATIENCE_SECONDS = 60 };

typedef struct {
    bool faulted;
    size_t length;      /* 0 if C's first cell is not the product */
    size_t output_step; /* between the line's first two cells in C; 0 if it has one */
    size_t input_step;  /* and in the operand */
    double first;
} line;

typedef enum { INPUT_FIRST_CELL, INPUT_INDEXES, INPUT_ONES } input;

static void fill(const staged_matrix *m, element_type type, input kind)
{
    memset(m->data, 0, (m->extent + m->after) * element_size(type));
    for (size_t i = 0; i < (kind == INPUT_FIRST_CELL ? 1 : m->extent); i++)
        element_set(type, m->data, i, kind == INPUT_INDEXES ? (double)i + 1 : 1);
}

static bool trace_line(const stage *st, input a, input b, line *out, GError **error)
{
    element_type type = st->subject->convention.type;
    const staged_matrix *c = &st->matrices[MATRIX_C];
    fill(&st->matrices[MATRIX_A], type, a);
    fill(&st->matrices[MATRIX_B], type, b);
    memset(c->data, 0, (c->extent + c->after) * element_size(type));
    g_auto(outcome) o = {0};
    if (!stage_run(st, &o, error))
        return false;

    *out = (line){.faulted = o.ending == CALL_FAULTED, .first = element_get(type, c->data, 0)};
    double last = 0;
    for (size_t i = 0; i < c->extent + c->after && out->first == 1; i++) {
        /* Only a rising value is new: an accumulator that is never cleared repeats the last. */
        double value = element_get(type, c->data, i);
        if (!(value > last && value <= G_MAXINT32))
            continue;
        if (++out->length == 2) {
            out->output_step = i;
            out->input_step = (size_t)(value - last);
        }
        last = value;
    }
    return true;
}

static bool lacks(const convention *c, role size)
{
    return !convention_has(c, size) && !convention_has(c, ROLE_SIZE);
}

bool fixed_is_needed(const convention *c) { return lacks(c, ROLE_M) || lacks(c, ROLE_N) || lacks(c, ROLE_K); }

static shape merged(const convention *c, shape lacking, size_t given)
{
    return (shape){lacks(c, ROLE_M) ? lacking.m : given, lacks(c, ROLE_N) ? lacking.n : given,
                   lacks(c, ROLE_K) ? lacking.k : given};
}

static bool lay_room(stage *st, subject *s, const convention *c, size_t room, GError **error)
{
    s->convention = *c;
    s->convention.layout = LAYOUT_ROW;
    s->convention.transpose_a = s->convention.transpose_b = false;
    memset(s->convention.fixed_strides, 0, sizeof c->fixed_strides);
    trial t = trial_plain(s, merged(c, (shape){room, room, room}, GIVEN_SIZE));
    if (!stage_lay(st, s, &t, error))
        return false;
    st->call.seconds = MIN(st->call.seconds, PATIENCE_SECONDS);
    return true;
}

/* Whether the matrix's stride is one of the sizes, rather than a parameter or ours. */
static bool is_packed(const convention *c, matrix_id id)
{
    for (size_t i = 0; i < c->count; i++) {
        if (c->uses[i].role == ROLE_A + id && c->uses[i].is_row_table)
            return false;
    }
    return !convention_has(c, (role)(ROLE_LDA + id));
}

/* A stride outranks a count, which a faulty kernel gets wrong. */
static bool measure(subject *s, const convention *c, shape *out, GError **error)
{
    stage st;
    line column, row, ones;
    if (!lay_room(&st, s, c, SMALL_ROOM, error) ||
        !trace_line(&st, INPUT_INDEXES, INPUT_FIRST_CELL, &column, error))
        return false;
    bool is_cramped = column.faulted ||
                      column.length * MAX(column.input_step, column.output_step) >= SMALL_ROOM * SMALL_ROOM;
    if (is_cramped && (!lay_room(&st, s, c, LARGE_ROOM, error) ||
                       !trace_line(&st, INPUT_INDEXES, INPUT_FIRST_CELL, &column, error)))
        return false;
    if (column.length == 0 || column.faulted)
        return true;
    if (!trace_line(&st, INPUT_FIRST_CELL, INPUT_INDEXES, &row, error))
        return false;

    bool by_rows = row.output_step <= 1, has_stride = is_packed(c, MATRIX_C);
    out->m = MAX(column.length, !by_rows && has_stride ? row.output_step : 0);
    out->n = MAX(row.length, by_rows && has_stride ? column.output_step : 0);
    out->k = !is_packed(c, by_rows ? MATRIX_A : MATRIX_B) ? 0 : by_rows ? column.input_step : row.input_step;
    if (out->k > 1 || !lacks(c, ROLE_K))
        return true;
    if (!trace_line(&st, INPUT_ONES, INPUT_ONES, &ones, error))
        return false;
    out->k = ones.first >= 1 && ones.first <= G_MAXINT32 ? (size_t)ones.first : 0;
    return true;
}

bool fixed_find(subject *s, convention *c, bool *found, GError **error)
{
    const request *r = s->request;
    shape size = r->shape_count ? r->shapes[0] : (shape){0};
    if (!r->shape_count && !measure(s, c, &size, error))
        return false;

    /* Arrays of one row length, from which the kernel computes nothing recognisable, are square. */
    const size_t *rows = c->fixed_strides;
    if (!size.m && rows[0] == rows[1] && rows[1] == rows[2] && s->program->has_signature)
        size = (shape){rows[0], rows[0], rows[0]};
    c->fixed = merged(c, size, 0);
    size = merged(c, size, 1);
    *found = size.m && size.n && size.k;
    return true;
}
