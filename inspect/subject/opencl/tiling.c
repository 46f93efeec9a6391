/* Compares what one group writes with what two write, in each dimension. */
#include "inspect/subject/opencl/tiling.h"

enum { PLANE = 2, GRID_SIDE = 64 }; /* a third dimension, such as a batch, gets one group */

typedef struct {
    size_t width, height;
} rectangle;

typedef struct {
    footprint one, pairs[PLANE];
} footprints;

static const size_t one_group[MOST_DIMENSIONS] = {1, 1, 1};

static void footprints_clear(footprints *f)
{
    footprint_clear(&f->one);
    for (size_t d = 0; d < PLANE; d++)
        footprint_clear(&f->pairs[d]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(footprints, footprints_clear)

static size_t cell(const footprint *f, size_t i) { return g_array_index(f->cells, size_t, i); }

/* Where its second run of cells begins, or 0. */
static size_t pitch(const footprint *f)
{
    for (size_t i = 1; f->cells && i < f->cells->len; i++) {
        if (cell(f, i) != cell(f, i - 1) + 1)
            return cell(f, i);
    }
    return 0;
}

/* Empty unless the cells fill a rectangle in C's first corner. */
static rectangle filled(const footprint *f, size_t line)
{
    rectangle r = {0};
    for (size_t i = 0; i < f->cells->len; i++) {
        r.width = MAX(r.width, cell(f, i) % line + 1);
        r.height = cell(f, i) / line + 1;
    }
    return r.width * r.height == f->cells->len ? r : (rectangle){0};
}

static bool find_step(rectangle one, rectangle pair, group_step *out)
{
    *out = pair.width > one.width ? STEP_ALONG : pair.height > one.height ? STEP_ACROSS : STEP_NOWHERE;
    return pair.width == one.width * (1 + (*out == STEP_ALONG)) &&
           pair.height == one.height * (1 + (*out == STEP_ACROSS));
}

static bool fits_line(const prober *p, const footprints *f, size_t line, tiling *t)
{
    rectangle one = filled(&f->one, line);
    *t = (tiling){.local = {t->local[0], t->local[1], t->local[2]},
                  .returned = true,
                  .width = one.width,
                  .height = one.height,
                  .line = line};
    bool covers_width = one.width == line,
         covers_height = one.height >= (p->clues.named_m ? p->clues.named_m : line);
    /* The neighbour of a group that does all of a fixed C has nowhere to go. */
    if (!one.width || (covers_width && covers_height))
        return one.width;
    unsigned moving = 0, last = 0;
    for (unsigned d = 0; d < MIN(p->clues.dimensions, PLANE); d++) {
        if (!find_step(one, filled(&f->pairs[d], line), &t->steps[d]))
            return false;
        covers_width |= t->steps[d] == STEP_ALONG;
        covers_height |= t->steps[d] == STEP_ACROSS;
        moving += t->steps[d] != STEP_NOWHERE;
        last = t->steps[d] != STEP_NOWHERE ? d : last;
    }
    if (covers_width && covers_height)
        return true;
    t->steps[last] = STEP_FLAT;
    return moving == 1 && p->clues.dimensions == 1;
}

bool tiling_measure(prober *p, tiling *t, bool needs_whole, GError **error)
{
    g_auto(footprints) f = {0};
    if (!probe(p, p->side, t->local, one_group, &f.one, error))
        return false;
    t->returned = f.one.returned;
    if (!f.one.cells->len || cell(&f.one, 0) != 0 ||
        (needs_whole && (p->size_count ? f.one.terms != p->side : !f.one.terms)))
        return true;
    for (unsigned d = 0; d < MIN(p->clues.dimensions, PLANE); d++) {
        if (!probe(p, p->side, t->local, (size_t[]){1 + (d == 0), 1 + (d == 1), 1}, &f.pairs[d], error))
            return false;
    }
    const size_t lines[] = {p->size_count ? p->side : 0, pitch(&f.one),    pitch(&f.pairs[0]),
                            pitch(&f.pairs[1]),          p->clues.named_n, f.one.terms};
    for (size_t i = 0; i < G_N_ELEMENTS(lines) && !t->is_solid; i++) {
        /* Cells with gaps between them would fill a rectangle of some other line. */
        bool is_plausible = (p->size_count && lines[i] == p->side) ||
                            clues_have_constant(&p->clues, lines[i]) ||
                            (lines[i] > 1 && lines[i] == f.one.terms);
        bool fits = is_plausible && fits_line(p, &f, lines[i], t);
        t->is_solid = fits;
    }
    t->is_whole = t->is_solid && f.one.terms == (p->size_count ? p->side : t->line);
    return true;
}

bool tiling_measure_grid(prober *p, tiling *t, GError **error)
{
    size_t side = GRID_SIDE;
    while (side <= p->side && (side % t->local[0] || side % (2 * t->local[1])))
        side++;
    const size_t along = side / t->local[0], across = side / t->local[1];
    g_auto(footprints) f = {0};
    if (side > p->side)
        return true;
    if (!probe(p, side, t->local, (size_t[]){along, across, 1}, &f.one, error) ||
        !probe(p, side, t->local, (size_t[]){along, across / 2, 1}, &f.pairs[1], error))
        return false;
    bool second_goes_along = pitch(&f.pairs[1]) != 0;
    t->steps[0] = second_goes_along ? STEP_ACROSS : STEP_ALONG;
    t->steps[1] = second_goes_along ? STEP_ALONG : STEP_ACROSS;
    t->width = t->local[second_goes_along];
    t->height = t->local[!second_goes_along];
    t->line = p->size_count ? p->side : side;
    t->returned = f.one.returned;
    t->is_solid = f.one.cells->len == side * side && filled(&f.one, side).width == side &&
                  f.pairs[1].cells->len == side * side / 2;
    t->is_whole = t->is_solid && f.one.terms == side;
    return true;
}

bool tiling_ignores_edges(prober *p, const tiling *t, bool *out, GError **error)
{
    /* With sizes of 1, the rectangle's far corner has this index, or more if the launch sets the stride. */
    size_t corner = (t->width < t->line ? t->width - 1 : 0) + (t->height < t->line ? t->height - 1 : 0);
    g_auto(footprint) f = {0};
    *out = false;
    if (corner == 0 || t->line != p->side)
        return true;
    if (!probe(p, 1, t->local, one_group, &f, error))
        return false;
    *out = f.cells->len && cell(&f, f.cells->len - 1) >= corner;
    return true;
}
