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

typedef struct {
    const pace *pace;
    GArray *places; /* of record_options */
} itinerary;

/* `along` counts in the direction in which tiles follow each other. */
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

/* The writes that may come just before the element's terms are formed, the likeliest first. */
static GArray *list_places(const element_terms *e, const pace *p)
{
    const size_t element[] = {e->row, e->column}, size[] = {e->stage.trial.size.m, e->stage.trial.size.n};
    const size_t along = element[p->axis], across = element[!p->axis], stride = p->tile[p->axis];
    const size_t last_along = size[p->axis] - 1, last_across = size[!p->axis] - 1;
    const size_t tile_along = along - along % stride, tile_across = across - across % p->tile[!p->axis];
    const unsigned pass = p->clearings;
    itinerary it = {p, g_array_new(FALSE, TRUE, sizeof(record_options))};
    if (tile_along)
        add_place(&it, tile_along - 1, across, pass);
    else if (tile_across)
        add_place(&it, last_along, tile_across - 1, pass);
    else if (pass)
        add_place(&it, last_along, last_across, pass - 1);
    else
        g_array_set_size(it.places, 1);
    if (pass && !tile_along)
        add_place(&it, last_along, across, pass - 1);
    /* An edge has smaller tiles, and a block of tiles starts after the end of another. */
    if (along)
        add_place(&it, along - 1, across, pass);
    if (tile_across)
        add_place(&it, along, tile_across - 1, pass);
    if (tile_along)
        add_place(&it, tile_along - 1, last_across, pass);
    if (tile_along > stride)
        add_place(&it, tile_along - stride - 1, across, pass);
    /* A sum that is kept in C has more terms to come after its first. */
    for (unsigned further = pass ? pass - 1 : 0; further <= pass; further++)
        add_place(&it, along, across, further);
    return it.places;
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
    const uint64_t pass = p.steps * (p.axis ? size.n : size.m) / p.tile[p.axis];
    s->bounds.patience = LEAST_PATIENCE + 2 * p.steps + MIN(pass, LONGEST_PASS);
    s->bounds.goal = e->complete ? e : NULL;
    s->bounds.reach = s->max_steps / 2;
    g_autoptr(GArray) places = list_places(e, &p);
    bool found = false;
    for (guint i = 0; i < places->len && !found; i++) {
        way *w = record(s, g_array_index(places, record_options, i));
        found = count_known(w) > 0;
        keep_better(s, w);
    }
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
    const bool is_short = (double)size.m * (double)size.n * (double)size.k <= limit;
    if (is_short)
        keep_better(&s, record(&s, (record_options){0}));
    if (!is_short || (s.best && s.best->state == STREAM_TRUNCATED && way_count_unknown(s.best)))
        seek_in_long_call(&s);

    way *w = s.best ? s.best : g_new0(way, 1);
    w->row = e->row;
    w->column = e->column;
    w->note = explain_gaps(&s, w);
    g_clear_error(&s.error);
    return w;
}
