/* Chooses what to record. A short call is recorded from its start. A long one runs at full speed up to a
 * write to the tile before the element's, and other places are tried if its terms are not formed there. */
#include "inspect/why/pace.h"
#include "inspect/why/way.h"

#include <inttypes.h>

enum {
    DEFAULT_STEPS = 250000,
    SHORT_PRODUCT = 1 << 15,
    SHORT_EMULATED_PRODUCT = 1 << 19, /* where an instruction makes a whole tile of products */
    LEAST_PATIENCE = 2000,
    LONGEST_PASS = 40000,
};

typedef struct {
    const element_terms *terms;
    uint64_t max_steps;
    way_bounds bounds;
    way *best;
    GError *error;
} search;

static bool is_late(const search *s) { return g_get_monotonic_time() > s->bounds.deadline; }

static size_t count_known(const way *w) { return w && w->fates ? w->fates->len - way_count_unknown(w) : 0; }

static way *record(search *s, record_options options)
{
    const element_terms *e = s->terms;
    if (s->error || is_late(s))
        return NULL;
    options.max_steps = s->max_steps;
    options.has_element = true;
    options.row = e->row;
    options.column = e->column;
    event_source *source = record_call(e->stage.subject, &e->stage.trial, &options, &s->error);
    way *w = source ? way_follow(source, &options, e->row, e->column, s->bounds, &s->error) : NULL;
    if (w)
        way_reconcile(w, e);
    return w;
}

static void keep_better(search *s, way *w)
{
    const bool is_better = w && (!s->best || count_known(w) > count_known(s->best));
    way_free(is_better ? s->best : w);
    s->best = is_better ? w : s->best;
}

/* `along` counts in the direction in which tiles follow each other. */
typedef struct {
    size_t along, across;
} position;

/* The writes that may come just before the element's terms are formed, the likeliest first. */
typedef struct {
    const pace *pace;
    position element, tile, last; /* its tile's first cell, and C's last */
    GArray *places;               /* of record_options */
    guint visited;
} itinerary;

static void add_place(itinerary *it, size_t along, size_t across, unsigned further)
{
    const record_options place = {.skips = true,
                                  .skip_row = it->pace->axis ? across : along,
                                  .skip_column = it->pace->axis ? along : across,
                                  .skip_further = further};
    for (guint i = 0; i < it->places->len; i++) {
        const record_options *known = &g_array_index(it->places, record_options, i);
        if (known->skips && known->skip_row == place.skip_row && known->skip_column == place.skip_column &&
            known->skip_further == further)
            return;
    }
    g_array_append_val(it->places, place);
}

static itinerary itinerary_new(const element_terms *e, const pace *p)
{
    const size_t element[] = {e->row, e->column}, size[] = {e->stage.trial.size.m, e->stage.trial.size.n};
    const size_t along = element[p->axis], across = element[!p->axis];
    return (itinerary){.pace = p,
                       .element = {along, across},
                       .tile = {along - along % p->tile[p->axis], across - across % p->tile[!p->axis]},
                       .last = {size[p->axis] - 1, size[!p->axis] - 1},
                       .places = g_array_new(FALSE, TRUE, sizeof(record_options))};
}

/* The tile before, if the kernel goes straight through C. */
static void add_neighbour(itinerary *it)
{
    const unsigned pass = it->pace->clearings;
    if (it->tile.along)
        add_place(it, it->tile.along - 1, it->element.across, pass);
    else if (it->tile.across)
        add_place(it, it->last.along, it->tile.across - 1, pass);
    else if (pass)
        add_place(it, it->last.along, it->last.across, pass - 1);
    else
        g_array_set_size(it->places, 1);
}

/* In a kernel that works in blocks, the tile before may be anywhere at the edge of what is done. */
static void add_frontiers(search *s, itinerary *it)
{
    const element_terms *e = s->terms;
    const size_t axis = it->pace->axis;
    frontier lines[2] = {0};
    size_t count = 0;
    if (it->tile.across) {
        lines[count].axis = axis;
        lines[count++].cell[!axis] = it->tile.across - 1;
    }
    if (it->tile.along) {
        lines[count].axis = !axis;
        lines[count++].cell[axis] = it->tile.along - 1;
    }
    const record_options own = {
        .skips = true, .skip_row = e->row, .skip_column = e->column, .skip_further = it->pace->clearings};
    if (!count || s->error || is_late(s) ||
        !pace_find_frontiers(e->stage.subject, &e->stage.trial, &own, lines, count, &s->error))
        return;
    for (const frontier *line = lines; line < lines + count; line++) {
        if (line->found)
            add_place(it, line->cell[axis], line->cell[!axis], own.skip_further);
    }
}

static void add_last_resorts(itinerary *it)
{
    const unsigned pass = it->pace->clearings;
    const size_t stride = it->pace->tile[it->pace->axis];
    if (pass && !it->tile.along)
        add_place(it, it->last.along, it->element.across, pass - 1);
    /* An edge has smaller tiles, and a tile may be larger than it seemed. */
    if (it->element.along)
        add_place(it, it->element.along - 1, it->element.across, pass);
    if (it->tile.across)
        add_place(it, it->element.along, it->tile.across - 1, pass);
    if (it->tile.along > stride)
        add_place(it, it->tile.along - stride - 1, it->element.across, pass);
    /* A sum that is kept in C has more terms to come after its first. */
    for (unsigned further = pass ? pass - 1 : 0; further <= pass; further++)
        add_place(it, it->element.along, it->element.across, further);
}

/* Records from each place that has not been tried, until one shows the element being computed. */
static bool visit(search *s, itinerary *it)
{
    bool found = false;
    while (it->visited < it->places->len && !found) {
        way *w = record(s, g_array_index(it->places, record_options, it->visited++));
        found = count_known(w) > 0;
        keep_better(s, w);
    }
    return found;
}

/* Running on to the element's first write finds out at full speed that there is none. */
static bool find_unwritten(search *s)
{
    const element_terms *e = s->terms;
    const way_bounds bounds = s->bounds;
    s->bounds.patience = 1;
    g_autoptr(way) w =
        record(s, (record_options){.skips = true, .skip_row = e->row, .skip_column = e->column});
    s->bounds = bounds;
    if (!w || !way_is_unwritten(w))
        return false;
    keep_better(s, g_steal_pointer(&w));
    return true;
}

static bool has_products(const element_terms *e)
{
    for (guint i = 0; i < e->terms->len; i++) {
        if (g_array_index(e->terms, term, i).factor_count == 2)
            return true;
    }
    return false;
}

static void seek_in_long_call(search *s)
{
    const element_terms *e = s->terms;
    const shape size = e->stage.trial.size;
    pace p;
    if ((!has_products(e) && find_unwritten(s)) || s->error || is_late(s) ||
        !pace_measure(e->stage.subject, &e->stage.trial, s->bounds.deadline, &p, &s->error))
        return;
    /* A tile that takes fewer steps than it has terms gets the next ones a whole line of tiles later. */
    const uint64_t pass = p.steps < size.k ? p.steps * (p.axis ? size.n : size.m) / p.tile[p.axis] : 0;
    s->bounds.patience = LEAST_PATIENCE + 2 * p.steps + MIN(pass, LONGEST_PASS);
    s->bounds.goal = e->complete ? e : NULL;
    s->bounds.reach = s->max_steps / 2;
    itinerary it = itinerary_new(e, &p);
    add_neighbour(&it);
    if (!visit(s, &it)) {
        add_frontiers(s, &it);
        add_last_resorts(&it);
        visit(s, &it);
    }
    g_array_unref(it.places);
}

static char *explain_gaps(const search *s, const way *w)
{
    if (s->error)
        return g_strdup(s->error->message);
    if (w->fates && !way_count_unknown(w))
        return NULL;
    if (is_late(s))
        return g_strdup("time ran out; try a smaller --shape, if the kernel takes one");
    if (w->state == STREAM_TRUNCATED && w->steps == s->max_steps)
        return g_strdup_printf("the recording stopped after %" PRIu64 " steps; --max-steps allows more",
                               w->steps);
    if (w->source->notes->len)
        return g_strdup(g_ptr_array_index(w->source->notes, 0));
    if (w->is_twins && way_is_whole(w))
        return g_strdup("they pass through values that could not be labelled");
    if (way_is_whole(w))
        return g_strdup("they pass through values that could not be labelled; `glassmm trace` shows those");
    return g_strdup(count_known(w)
                        ? "the call is too long to step through, and they are not formed and stored "
                          "within the recorded part; a smaller --shape shows all"
                        : "the call is too long to step through, and the part that computes this "
                          "element was not found; a smaller --shape shows all");
}

way *way_seek(const element_terms *e, uint64_t max_steps, gint64 deadline)
{
    const shape size = e->stage.trial.size;
    g_autoptr(GArray) judged = terms_compare(e);
    const bool is_right = e->complete && terms_count(judged, TERM_ARRIVED) == judged->len;
    search s = {.terms = e,
                .max_steps = max_steps ? max_steps : DEFAULT_STEPS,
                .bounds = {.deadline = deadline, .goal = is_right ? e : NULL}};
    const double limit =
        runner_is_emulated(e->stage.subject->runner) ? SHORT_EMULATED_PRODUCT : SHORT_PRODUCT;
    /* Of a twin, only the work-items that matter are stepped in any case. */
    const bool is_twin = e->stage.subject->program->opencl != NULL;
    const bool is_short = is_twin || (double)size.m * (double)size.n * (double)size.k <= limit;
    if (is_short)
        keep_better(&s, record(&s, (record_options){0}));
    if (!is_short || (!is_twin && s.best && s.best->state == STREAM_TRUNCATED && way_count_unknown(s.best)))
        seek_in_long_call(&s);

    way *w = s.best ? s.best : g_new0(way, 1);
    w->row = e->row;
    w->column = e->column;
    w->is_twins = is_twin;
    w->note = explain_gaps(&s, w);
    g_clear_error(&s.error);
    return w;
}
