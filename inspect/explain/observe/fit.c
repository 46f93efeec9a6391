/* A number is named only if a stride of a matrix that it helps to address gives it exactly, on every pass. */
#include "inspect/explain/observe/fit.h"

#include <inttypes.h>

typedef struct {
    const run *run;
    const record *record;
    unsigned track, flows;
    const execution *first; /* whose position is known */
    series lanes;
    int64_t advance[AXES]; /* the most that a loop around it moves each index */
} sample;

/* The sum of each index, counted from that origin, times its scale. */
typedef struct {
    int64_t scale[AXES];
    origin from[AXES];
} formula;

static bool residue_at(const sample *s, const execution *x, const formula *f, uint64_t *residue)
{
    const position *where = position_of(s->run, x);
    *residue = (uint64_t)x->tracks[s->track].first;
    for (axis a = AXIS_I; a < (axis)AXES; a++) {
        if (!where->has[a][f->from[a]])
            return false;
        *residue -= (uint64_t)(f->scale[a] * where->at[a][f->from[a]]);
    }
    return true;
}

static bool counts(const sample *s, const execution *x)
{
    return !position_of(s->run, x)->is_lost && (s->track != TRACK_PLACE || x->tracks[TRACK_PLACE].count);
}

/* Whether the formula leaves the same on every pass, and what. */
static bool fits(const sample *s, const formula *f, int64_t *left)
{
    uint64_t first, residue;
    if (!residue_at(s, s->first, f, &first))
        return false;
    for (size_t i = 0; i < s->record->executions->len; i++) {
        const execution *x = record_execution(s->run, s->record, i);
        if (counts(s, x) && (!residue_at(s, x, f, &residue) || residue != first))
            return false;
    }
    *left = (int64_t)first;
    return true;
}

/* False unless the lanes step evenly, and by the same on every pass. */
static bool gather_sample(sample *s)
{
    for (size_t i = 0; i < s->record->executions->len; i++) {
        const execution *x = record_execution(s->run, s->record, i);
        const series *lanes = &x->tracks[s->track];
        if (!counts(s, x))
            continue;
        if (!lanes->count || !lanes->is_even ||
            (lanes->count > 1 && s->lanes.count > 1 && lanes->step != s->lanes.step))
            return false;
        if (!s->first) {
            s->first = x;
            s->lanes = *lanes;
        }
        s->lanes.step = lanes->count > 1 ? lanes->step : s->lanes.step;
        s->lanes.count = MAX(s->lanes.count, lanes->count);
    }
    for (int p = s->first ? s->first->pass : NONE; p != NONE; p = run_pass(s->run, p)->parent) {
        const loop_sighting *loop = &s->run->out->loops[run_pass(s->run, p)->loop];
        s->advance[loop->over] = MAX(s->advance[loop->over], (int64_t)loop->advance);
    }
    return s->first != NULL;
}

/* An offset that trails far behind the loop's index counts from some other place than the matrix's start. */
static bool stays_near(const sample *s, const formula *f, const axis axes[2], const int64_t at[2])
{
    const position *where = position_of(s->run, s->first);
    for (unsigned n = 0; n < 2; n++) {
        if (at[n] - where->at[axes[n]][f->from[axes[n]]] < -s->advance[axes[n]])
            return false;
    }
    return true;
}

/* "B[k+8..k+15][j]", for numbers that count from `base` in steps of `unit` an element. */
static bool name_elements(const sample *s, matrix_id id, uint64_t base, int64_t unit, GString *to, fit *out)
{
    const staged_matrix *m = &s->run->out->scene.matrices[id];
    const axis axes[2] = {row_axis(id), column_axis(id)};
    const int64_t start = (int64_t)((uint64_t)s->lanes.first - base);
    int64_t at[2], steps[2], left;
    if (start < 0 || start % unit || s->lanes.step % unit || start / unit > (int64_t)m->extent)
        return false;
    matrix_split(m, start / unit, &at[0], &at[1]);
    matrix_split(m, s->lanes.step / unit, &steps[0], &steps[1]);
    const position *where = position_of(s->run, s->first);
    for (unsigned choice = 0; choice < ORIGINS * ORIGINS && !(steps[0] && steps[1]); choice++) {
        formula f = {0};
        for (unsigned n = 0; n < 2; n++) {
            const origin from = n ? choice / ORIGINS : choice % ORIGINS;
            const bool prefers_index = s->record->is_unproven && where->is_presumed[axes[n]];
            f.from[axes[n]] = prefers_index && from < FROM_OUTER ? FROM_INNER - from : from;
            f.scale[axes[n]] = unit * (int64_t)(n ? m->step.column : m->step.row);
        }
        if (!fits(s, &f, &left) || (!base && !stays_near(s, &f, axes, at)))
            continue;
        g_string_append(to, matrix_name(id));
        for (unsigned n = 0; n < 2; n++) {
            const axis a = axes[n];
            range_print(g_string_append_c(to, '['), a, f.from[a], at[n] - where->at[a][f.from[a]], steps[n],
                        s->lanes.count);
            g_string_append_c(to, ']');
            out->along = steps[n] ? a : out->along;
        }
        out->matrix = id;
        out->unit = unit;
        return true;
    }
    return false;
}

/* The matrix that the track points into on most passes; a pointer may step past the end on the last. */
static int matrix_pointed_into(const sample *s)
{
    size_t hits[MATRIX_COUNT] = {0}, seen = 0, matrices = 0;
    int found = NONE;
    for (size_t i = 0; i < s->record->executions->len; i++) {
        const series *lanes = &record_execution(s->run, s->record, i)->tracks[s->track];
        const int id = lanes->count ? scene_matrix_at(&s->run->out->scene, (uint64_t)lanes->first) : NONE;
        seen += lanes->count > 0;
        if (id != NONE && hits[id]++ == 0) {
            found = id;
            matrices++;
        }
    }
    return matrices == 1 && 2 * hits[found] >= seen ? found : NONE;
}

static void name_address(const sample *s, bool is_regular, matrix_id id, GString *to, fit *out)
{
    const scene *where = &s->run->out->scene;
    out->content = CONTENT_ADDRESS;
    out->matrix = id;
    if (!is_regular || id == MATRIX_SCRATCH ||
        !name_elements(s, id, where->matrices[id].address, (int64_t)element_size(where->type),
                       g_string_append_c(to, '&'), out))
        g_string_printf(to, s->lanes.step ? "addresses in %s" : "an address in %s", matrix_name(id));
    else if (s->lanes.step == 0 && s->lanes.count > 1)
        g_string_append_printf(to, " x%u", s->lanes.count);
}

/* The matrices that it flows into, has that axis, and, unless it is 0, that stride along it. */
static unsigned matrices_along(const sample *s, axis a, int64_t stride, const char **noun)
{
    unsigned found = 0;
    *noun = "index";
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const strides step = s->run->out->scene.matrices[id].step;
        const char *here = a == row_axis(id) ? "row" : "column";
        if (!(s->flows >> id & 1) || (a != row_axis(id) && a != column_axis(id)) ||
            (stride && stride != (int64_t)(a == row_axis(id) ? step.row : step.column)))
            continue;
        *noun = !found || g_str_equal(*noun, here) ? here : "index";
        found |= 1U << id;
    }
    return found;
}

/* Whether it is scale * (index + offset), with an offset that stays near the pass. */
static bool counts_in(const sample *s, axis a, origin from, int64_t scale, int64_t *offset)
{
    formula f = {0};
    int64_t left;
    f.scale[a] = scale;
    f.from[a] = from;
    if (!scale || s->lanes.step % scale || !fits(s, &f, &left) || left % scale)
        return false;
    *offset = left / scale;
    return from == FROM_ZERO ? *offset >= 0 : *offset >= -s->advance[a] && *offset <= 2 * s->advance[a];
}

static bool name_index(const sample *s, axis a, origin from, GString *to, fit *out)
{
    const char *noun;
    int64_t offset;
    if (!s->flows || !counts_in(s, a, from, 1, &offset))
        return false;
    matrices_along(s, a, 0, &noun);
    if (s->lanes.step)
        g_string_append_printf(to, g_str_equal(noun, "index") ? "%ses " : "%s numbers ", noun);
    range_print(to, a, from, offset, s->lanes.step, s->lanes.count);
    out->content = CONTENT_INDEX;
    out->along = s->lanes.step ? a : AXIS_NONE;
    return true;
}

static bool name_offset(const sample *s, matrix_id id, axis a, origin from, int64_t unit, GString *to,
                        fit *out)
{
    const strides step = s->run->out->scene.matrices[id].step;
    const int64_t stride = (int64_t)(a == row_axis(id) ? step.row : step.column), scale = stride * unit;
    const char *noun, *measure = unit == 1 ? "element" : "byte";
    const unsigned matrices = matrices_along(s, a, stride, &noun);
    int64_t offset;
    if (!(matrices >> id & 1) || scale == 1 || !counts_in(s, a, from, scale, &offset))
        return false;
    if (s->lanes.step) {
        g_string_append_printf(to, "%s offsets of %s%s ", measure, noun, *noun == 'i' ? "es" : "s");
    } else {
        g_string_append_printf(to, "%" PRId64 "*%s", scale, offset ? "(" : "");
        index_print(to, a, from, offset);
        g_string_append_printf(to, "%s, the %s offset of %s ", offset ? ")" : "", measure, noun);
    }
    range_print(to, a, from, offset, s->lanes.step / scale, s->lanes.count);
    out->content = CONTENT_OFFSET;
    out->matrix = id;
    out->unit = unit;
    out->along = s->lanes.step ? a : AXIS_NONE;
    return true;
}

static bool name_by_one_index(const sample *s, origin from, GString *to, fit *out)
{
    const int64_t units[] = {(int64_t)element_size(s->run->out->scene.type), 1};
    for (axis a = AXIS_I; a < (axis)AXES; a++) {
        if (name_index(s, a, from, to, out))
            return true;
        for (unsigned n = 0; n < 2 * MATRIX_SCRATCH; n++) {
            if (name_offset(s, n / 2, a, from, units[n % 2], to, out))
                return true;
        }
    }
    return false;
}

static void name_moving_integer(const sample *s, GString *to, fit *out)
{
    if (name_by_one_index(s, FROM_INNER, to, out) || name_by_one_index(s, FROM_OUTER, to, out))
        return;
    const int64_t units[] = {(int64_t)element_size(s->run->out->scene.type), 1};
    for (unsigned n = 0; n < 2 * MATRIX_SCRATCH; n++) {
        g_string_printf(to, "%s offset%s of ", n % 2 ? "element" : "byte", s->lanes.step ? "s" : "");
        if (s->flows >> n / 2 & 1 && name_elements(s, n / 2, 0, units[n % 2], to, out)) {
            out->content = CONTENT_OFFSET;
            return;
        }
    }
    g_string_truncate(to, 0);
    for (axis a = AXIS_I; a < (axis)AXES && !to->len && s->flows & TO_BRANCH && !s->lanes.step; a++) {
        formula f = {0};
        int64_t left;
        f.scale[a] = -1;
        f.from[a] = FROM_INNER;
        if (fits(s, &f, &left))
            g_string_printf(to, "%" PRId64 "-%c, which counts down", left, "?ijk"[a]);
    }
}

/* Lanes that never change have no passes to confirm them, so they must be adjacent rows or columns, and read
 * in one way alone. */
static void name_fixed_offsets(const sample *s, GString *to, fit *out)
{
    const scene *where = &s->run->out->scene;
    unsigned readings = 0;
    fit found = *out;
    for (unsigned n = 0; n < 4 * MATRIX_SCRATCH; n++) {
        const matrix_id id = n / 4;
        const int64_t unit = n & 1 ? 1 : (int64_t)element_size(where->type);
        const strides step = where->matrices[id].step;
        if (s->lanes.step == unit * (int64_t)(n & 2 ? step.row : step.column))
            readings +=
                name_offset(s, id, n & 2 ? row_axis(id) : column_axis(id), FROM_ZERO, unit, to, &found);
    }
    if (readings == 1)
        *out = found;
    else
        g_string_truncate(to, 0);
}

fit fit_track(const run *r, int entry, unsigned track)
{
    const record *of = &r->records[entry];
    sample s = {r, of, track, .flows = of->flows & ~(unsigned)TO_MASK};
    const execution *x = record_execution(r, of, 0);
    if (track >= TRACK_INPUT && of->address_inputs >> (track - TRACK_INPUT) & 1 &&
        x->tracks[TRACK_PLACE].count)
        s.flows = x->place_matrix == NONE ? TO_OTHER_ADDRESS : 1U << x->place_matrix;
    const bool is_regular = gather_sample(&s);
    const int matrix = matrix_pointed_into(&s);
    g_autoptr(GString) text = g_string_new(NULL);
    int64_t value;
    fit out = {.first = s.lanes, .is_constant = is_regular && fits(&s, &(formula){.scale = {0}}, &value)};
    if (matrix != NONE)
        name_address(&s, is_regular, (matrix_id)matrix, text, &out);
    else if (of->is_unproven && track == TRACK_RESULT)
        out.is_constant = false;
    else if (out.is_constant && ABS(s.lanes.step) > 1 && s.lanes.count > 2)
        name_fixed_offsets(&s, text, &out);
    else if (is_regular && !out.is_constant && track != TRACK_PLACE)
        name_moving_integer(&s, text, &out);
    g_strlcpy(out.text, text->str, sizeof out.text);
    return out;
}
