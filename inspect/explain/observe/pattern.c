/* Fits lanes to the loops' indexes, pass by pass, and folds what fits into one label. */
#include "inspect/explain/observe/pattern.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_RUNS = 4 };

void index_print(GString *to, axis a, origin from, int64_t offset)
{
    for (origin letters = FROM_ZERO; letters < from; letters++)
        g_string_append_c(to, "?ijk"[a]);
    if (from == FROM_ZERO || offset)
        g_string_append_printf(to, from == FROM_ZERO ? "%" PRId64 : "%+" PRId64, offset);
}

void range_print(GString *to, axis a, origin from, int64_t offset, int64_t step, size_t count)
{
    index_print(to, a, from, offset);
    if (step == 0 || count < 2)
        return;
    index_print(g_string_append(to, ".."), a, from, offset + step * (int64_t)(count - 1));
    if (ABS(step) != 1)
        g_string_append_printf(to, ":%" PRId64, step);
}

pattern pattern_new(size_t lanes) { return (pattern){g_new0(lane_pattern, lanes + 1), .count = lanes}; }
void pattern_clear(pattern *p) { g_free(p->lanes); }

static axis axis_of(const pattern *p, coordinate c)
{
    return c == ROW ? row_axis(p->matrix) : c == COLUMN ? column_axis(p->matrix) : AXIS_K;
}

static void take_index(pattern *p, lane_pattern *lane, coordinate c, size_t index, const position *where)
{
    const axis a = axis_of(p, c);
    for (origin from = 0; from < ORIGINS; from++) {
        const int64_t offset = (int64_t)index - where->at[a][from];
        p->misfits[c][from] |= !where->has[a][from] || (lane->is_seen[c] && lane->offsets[c][from] != offset);
        lane->offsets[c][from] = offset;
    }
    lane->is_seen[c] = true;
    p->is_presumed[a] |= where->is_presumed[a];
}

static bool agrees(scaling *kept, scaling s)
{
    *kept = kept->count ? *kept : s;
    return !s.count || (kept->count == s.count && kept->alphas == s.alphas && kept->betas == s.betas);
}

void pattern_take(pattern *p, size_t lane, const meaning *m, const position *where)
{
    const bool is_piece = meaning_kind_of(m) == MEANING_PIECE;
    outline o;
    p->is_mixed = p->is_mixed || !meaning_outline(is_piece ? meaning_whole(m) : m, !p->is_uneven, &o) ||
                  (p->is_seen && o.matrix != p->matrix);
    if (p->is_mixed)
        return;
    p->is_seen = true;
    p->is_piece |= is_piece;
    p->matrix = o.matrix;
    take_index(p, &p->lanes[lane], ROW, o.row, where);
    take_index(p, &p->lanes[lane], COLUMN, o.column, where);
    p->lacks_cell |= !o.cell.count;
    p->is_uneven |= o.is_uneven || !agrees(&p->cell, o.cell) || !agrees(&p->terms, o.terms) ||
                    (p->cell.count && p->lacks_cell) || (p->k_step && o.k_step && p->k_step != o.k_step);
    p->k_step = MAX(p->k_step, o.k_step);
    if (o.terms.count && !p->is_uneven) {
        take_index(p, &p->lanes[lane], FIRST_K, o.first_k, where);
        take_index(p, &p->lanes[lane], LAST_K, o.last_k, where);
    }
}

void pattern_skip(pattern *p, const position *where)
{
    for (axis a = AXIS_I; a < (axis)AXES; a++)
        p->is_presumed[a] |= where->has[a][FROM_INNER] && !where->is_implied[a];
}

/* ORIGINS if none fits. A number is preferred, unless the index may not have had the time to move. */
static origin origin_of(const pattern *p, coordinate c)
{
    const bool starts_a_sum = c == FIRST_K && p->k_step;
    if (p->is_presumed[axis_of(p, c)] && !starts_a_sum && !p->misfits[c][FROM_INNER])
        return FROM_INNER;
    origin from = FROM_ZERO;
    while (from < ORIGINS && p->misfits[c][from])
        from++;
    return from;
}

static bool shows_terms(const pattern *p)
{
    bool shows = p->terms.count && !p->is_uneven;
    for (size_t i = 0; shows && i < p->count; i++)
        shows = p->lanes[i].is_seen[ROW] == p->lanes[i].is_seen[LAST_K];
    return shows && origin_of(p, FIRST_K) != ORIGINS && origin_of(p, LAST_K) != ORIGINS;
}

bool pattern_is_running(const pattern *p)
{
    return p->k_step && shows_terms(p) && origin_of(p, LAST_K) != FROM_ZERO;
}

typedef struct {
    int64_t at[COORDINATES];
} point;

/* Lanes that step evenly: `lengths[0]` of them, and that `lengths[1]` times. */
typedef struct {
    point first, steps[2];
    size_t lengths[2];
} lattice;

static GArray *points_of(const pattern *p)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(point));
    const coordinate end = shows_terms(p) ? COORDINATES : FIRST_K;
    for (size_t i = 0; i < p->count; i++) {
        point here = {0};
        for (coordinate c = 0; c < end; c++)
            here.at[c] = p->lanes[i].offsets[c][origin_of(p, c) % ORIGINS];
        if (p->lanes[i].is_seen[ROW])
            g_array_append_val(points, here);
    }
    return points;
}

static point difference(const point *from, const point *to)
{
    point d;
    for (coordinate c = 0; c < COORDINATES; c++)
        d.at[c] = to->at[c] - from->at[c];
    return d;
}

static bool lies_on(const lattice *l, size_t across, size_t down, const point *p)
{
    for (coordinate c = 0; c < COORDINATES; c++) {
        if (p->at[c] !=
            l->first.at[c] + l->steps[0].at[c] * (int64_t)across + l->steps[1].at[c] * (int64_t)down)
            return false;
    }
    return true;
}

static unsigned moving(const point *step)
{
    return (step->at[ROW] != 0) | (step->at[COLUMN] != 0) << 1 | (step->at[FIRST_K] || step->at[LAST_K]) << 2;
}

/* A diagonal would read as a block, so each direction may move one index alone. */
static lattice lattice_at(const point *points, size_t count)
{
    lattice l = {points[0], .lengths = {1, 1}};
    const point across = difference(points, &points[count > 1]);
    if (__builtin_popcount(moving(&across)) > 1)
        return l;
    l.steps[0] = across;
    while (l.lengths[0] < count && lies_on(&l, l.lengths[0], 0, &points[l.lengths[0]]))
        l.lengths[0]++;
    const size_t width = l.lengths[0];
    const point down = difference(points, &points[width % count]);
    if (__builtin_popcount(moving(&down)) > 1 || moving(&down) & moving(&across))
        return l;
    l.steps[1] = down;
    size_t fitting = width;
    while (fitting < count && lies_on(&l, fitting % width, fitting / width, &points[fitting]))
        fitting++;
    l.lengths[1] = fitting / width;
    return l;
}

static size_t direction_of(const lattice *l, coordinate c) { return l->lengths[1] > 1 && l->steps[1].at[c]; }

static void append_index(GString *to, const pattern *p, const lattice *l, coordinate c)
{
    const size_t d = direction_of(l, c);
    range_print(g_string_append_c(to, '['), axis_of(p, c), origin_of(p, c), l->first.at[c], l->steps[d].at[c],
                l->lengths[d]);
    g_string_append_c(to, ']');
}

static void append_element(GString *to, const char *name, const pattern *p, const lattice *l, coordinate row,
                           coordinate column)
{
    append_index(g_string_append(to, name), p, l, row);
    append_index(to, p, l, column);
}

static void append_scaling(GString *to, scaling s)
{
    if (s.count != 1)
        g_string_append_printf(to, s.count == -1 ? "-" : "%d*", s.count);
    for (unsigned i = 0; i < s.alphas + s.betas; i++)
        g_string_append(to, i < s.alphas ? "alpha*" : "beta*");
}

/* Where the bounds are counted from the loop's k, the sum's own is k': C[i][j]{k'=0..k}. */
static void append_bounds(GString *to, const pattern *p, int64_t first, int64_t last)
{
    const origin from = origin_of(p, FIRST_K), until = origin_of(p, LAST_K);
    index_print(g_string_append(to, from || until ? "{k'=" : "{k="), AXIS_K, from, first);
    index_print(g_string_append(to, ".."), AXIS_K, until, last);
    g_string_append_printf(to, p->k_step > 1 ? ":%zu}" : "}", p->k_step);
}

static void append_terms(GString *to, const pattern *p, const lattice *l)
{
    append_scaling(to, p->terms);
    if (p->k_step == 0) {
        append_element(to, "A", p, l, ROW, LAST_K);
        append_element(to, "*B", p, l, LAST_K, COLUMN);
        return;
    }
    append_element(to, "C", p, l, ROW, COLUMN);
    append_bounds(to, p, l->first.at[FIRST_K], l->first.at[LAST_K]);
    const size_t d = direction_of(l, FIRST_K) | direction_of(l, LAST_K);
    const int64_t *step = l->steps[d].at, steps = (int64_t)l->lengths[d] - 1;
    if (steps && (step[FIRST_K] || step[LAST_K]))
        append_bounds(g_string_append(to, ".."), p, l->first.at[FIRST_K] + steps * step[FIRST_K],
                      l->first.at[LAST_K] + steps * step[LAST_K]);
}

static void append_lattice(GString *to, const pattern *p, const lattice *l)
{
    const bool has_terms = shows_terms(p), is_vague = !has_terms && (p->is_uneven || p->terms.count);
    if (is_vague) {
        append_element(to, l->lengths[0] > 1 ? "partial sums of C" : "a partial sum of C", p, l, ROW, COLUMN);
        return;
    }
    if (has_terms)
        append_terms(to, p, l);
    if (p->cell.count) {
        append_scaling(g_string_append(to, has_terms ? " + " : ""), p->cell);
        append_element(to, p->matrix == MATRIX_C ? "C0" : matrix_name(p->matrix), p, l, ROW, COLUMN);
    }
    const size_t copies =
        (moving(&l->steps[0]) ? 1 : l->lengths[0]) * (moving(&l->steps[1]) ? 1 : l->lengths[1]);
    if (copies > 1)
        g_string_append_printf(to, " x%zu", copies);
}

char *pattern_text(const pattern *p)
{
    if (!p->is_seen || p->is_mixed || origin_of(p, ROW) == ORIGINS || origin_of(p, COLUMN) == ORIGINS ||
        (p->is_uneven && p->matrix != MATRIX_C))
        return NULL;
    g_autoptr(GArray) points = points_of(p);
    g_autoptr(GString) text = g_string_new(p->is_piece ? "part(" : "");
    for (size_t done = 0, runs = 0; done < points->len; runs++) {
        if (runs == MOST_RUNS)
            return NULL;
        const lattice l = lattice_at(&g_array_index(points, point, done), points->len - done);
        append_lattice(g_string_append(text, runs ? ", " : ""), p, &l);
        done += l.lengths[0] * l.lengths[1];
    }
    return g_strconcat(text->str, p->is_piece ? ")" : "", NULL);
}

axis pattern_along(const pattern *p)
{
    if (!p->is_seen || p->is_mixed)
        return AXIS_NONE;
    g_autoptr(GArray) points = points_of(p);
    const lattice l = lattice_at((const point *)points->data, points->len);
    const unsigned moves = moving(&l.steps[0]);
    if (!moves)
        return p->is_uneven && l.lengths[0] > 1 && p->matrix == MATRIX_C ? AXIS_K : AXIS_NONE;
    return axis_of(p, (coordinate)g_bit_nth_lsf(moves, -1));
}

axis pattern_outer_axis(const pattern *p)
{
    for (coordinate c = 0; c < (shows_terms(p) ? COORDINATES : FIRST_K); c++) {
        if (origin_of(p, c) == FROM_OUTER)
            return axis_of(p, c);
    }
    return AXIS_NONE;
}
