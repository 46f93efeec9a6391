/* Says which elements, products or sums an instruction made, in the lanes that went on to matter. */
#include "inspect/explain/observe/pattern.h"

#include <string.h>

/* Which lanes reached C, in the executions whose lanes had all met their fate before the run stopped. */
typedef struct {
    bool *reached;
    size_t count;
    bool any_reached, any_pending;
} usage;

static size_t lanes_of(const execution *x) { return (size_t)x->rows * x->columns; }

static usage find_usage(const run *r, const record *of)
{
    usage u = {0};
    for (size_t i = 0; i < of->executions->len; i++)
        u.count = MAX(u.count, lanes_of(record_execution(r, of, i)));
    u.reached = g_new0(bool, u.count + 1);
    for (size_t i = 0; i < of->executions->len; i++) {
        const execution *x = record_execution(r, of, i);
        const uint8_t *fates = r->fates + x->first_lane;
        const bool is_open = memchr(fates, FATE_PENDING, lanes_of(x));
        u.any_pending |= is_open;
        for (size_t lane = 0; !is_open && lane < lanes_of(x); lane++) {
            u.reached[lane] |= fates[lane] == FATE_REACHED;
            u.any_reached |= u.reached[lane];
        }
    }
    return u;
}

/* If nothing that it made ever mattered, all of it is shown. */
static const holding *shown_lane(const run *r, const usage *u, const execution *x, size_t lane)
{
    const bool matters = r->fates[x->first_lane + lane] != FATE_LOST && (u->reached[lane] || !u->any_reached);
    return matters || !(u->any_reached || u->any_pending) ? run_lane(r, x->first_lane + lane) : NULL;
}

static content content_of(const holding *h, matrix_id *matrix)
{
    const bool is_piece = meaning_kind_of(h->meaning) == MEANING_PIECE;
    const meaning *m = is_piece ? meaning_whole(h->meaning) : h->meaning;
    outline o;
    own_sum sum;
    if (meaning_is_own_sum(m, &sum)) {
        *matrix = MATRIX_C;
        return sum.terms > 1 || h->made == MADE_BY_SUM || h->made == MADE_BY_MULTIPLY_ADD ? CONTENT_SUM
                                                                                          : CONTENT_PRODUCT;
    }
    if (meaning_outline(m, false, &o)) {
        *matrix = o.matrix;
        return CONTENT_ELEMENT;
    }
    if (meaning_kind_of(m) == MEANING_CELL) {
        *matrix = meaning_cell(m).matrix;
        return CONTENT_ELEMENT;
    }
    return meaning_kind_of(m) != MEANING_SUM ? CONTENT_OTHER
           : h->made == MADE_BY_PRODUCT      ? CONTENT_PRODUCT
                                             : CONTENT_SUM;
}

static char *first_text(const run *r, const usage *u, const execution *x)
{
    const position nowhere = {.has = {[AXIS_I] = {true}, [AXIS_J] = {true}, [AXIS_K] = {true}}};
    g_auto(pattern) p = pattern_new(u->count);
    g_autoptr(GPtrArray) meanings = g_ptr_array_new();
    for (size_t lane = 0; lane < lanes_of(x); lane++) {
        const holding *h = shown_lane(r, u, x, lane);
        if (h) {
            pattern_take(&p, lane, h->meaning, &nowhere);
            g_ptr_array_add(meanings, (meaning *)h->meaning);
        }
    }
    char *text = p.is_uneven ? NULL : pattern_text(&p);
    if (text || meanings->len == 0)
        return text;
    GString *lanes = g_string_new(NULL);
    meaning_print_lanes(lanes, &r->out->scene, (const meaning *const *)meanings->pdata,
                        x->rows > 1 ? MIN(meanings->len, x->columns) : meanings->len);
    return g_string_free(g_string_append(lanes, x->rows > 1 && meanings->len > x->columns ? " ..." : ""),
                         FALSE);
}

static void note_unused_lanes(const usage *u, sighting *s)
{
    g_autoptr(GString) list = g_string_new(NULL);
    size_t used = 0;
    for (size_t lane = 0, end; lane < u->count; lane = end + 1) {
        for (end = lane; end < u->count && u->reached[end];)
            end++;
        if (end > lane)
            range_print(g_string_append(list, used ? "," : ""), AXIS_NONE, FROM_ZERO, (int64_t)lane, 1,
                        end - lane);
        used += end - lane;
    }
    sighting_note(s, used == 1 ? "only lane %s is used" : "only lanes %s are used", list->str);
}

static char *vague_text(const pattern *p, const sighting *s)
{
    if (p->is_mixed || !p->is_seen)
        return NULL;
    if (s->content == CONTENT_ELEMENT)
        return g_strdup_printf(s->useful_lanes > 1 ? "elements of %s" : "an element of %s",
                               matrix_name(s->matrix));
    return g_strdup(s->content == CONTENT_PRODUCT ? "terms of C" : "partial sums of C");
}

/* What became of the lanes, over all passes. */
typedef struct {
    unsigned fewest, most;
    bool ever_wasted, ever_empty, varies;
    const meaning *one;
} census;

static void take_execution(const run *r, const usage *u, const execution *x, pattern *p, census *c,
                           sighting *s)
{
    const position *where = position_of(r, x);
    unsigned shown = 0;
    for (size_t lane = 0; lane < lanes_of(x); lane++) {
        const holding *h = shown_lane(r, u, x, lane);
        c->ever_wasted |= run_lane(r, x->first_lane + lane) && !u->reached[lane];
        if (!h)
            continue;
        matrix_id matrix = s->matrix;
        const content held = shown++ ? CONTENT_OTHER : content_of(h, &matrix);
        if (held > s->content) {
            s->content = held;
            s->matrix = matrix;
        }
        c->varies |= c->one && c->one != h->meaning;
        c->one = h->meaning;
        if (!where->is_lost)
            pattern_take(p, lane, h->meaning, where);
    }
    if (!x->rows && !where->is_lost) {
        c->ever_empty = true;
        pattern_skip(p, where);
    }
    if (shown && !where->is_lost && !memchr(r->fates + x->first_lane, FATE_PENDING, lanes_of(x)))
        c->fewest = MIN(c->fewest, shown);
    c->most = MAX(c->most, shown);
}

void sight_data(const run *r, int entry, sighting *s)
{
    const record *of = &r->records[entry];
    const description *d = &r->out->descriptions[entry];
    const usage u = find_usage(r, of);
    g_auto(pattern) p = pattern_new(u.count);
    census c = {.fewest = UINT_MAX};
    for (size_t i = 0; i < of->executions->len; i++)
        take_execution(r, &u, record_execution(r, of, i), &p, &c, s);

    const bool matters = u.any_reached || u.any_pending, is_scalar = d->text && !d->is_vector && c.most == 1;
    s->useful_lanes = matters ? c.most : 0;
    s->lanes = is_scalar ? 1 : s->lanes;
    s->along = pattern_along(&p);
    char *first = first_text(r, &u, record_execution(r, of, 0));
    if (first) {
        g_free(s->first);
        s->first = first;
    }
    s->result = pattern_text(&p);
    const axis outer = s->result ? pattern_outer_axis(&p) : AXIS_NONE;
    if (outer != AXIS_NONE)
        sighting_note(s, "%c%c is where the outer loop over %c stands", "?ijk"[outer], "?ijk"[outer],
                      "?ijk"[outer]);
    if (s->result && c.ever_empty && !(pattern_is_running(&p) && !s->ever_partial))
        sighting_note(s, s->ever_partial ? "fewer or none at an edge" : "0 on some passes");
    else if (s->result && c.fewest < c.most)
        sighting_note(s, "as few as %u%s at an edge", c.fewest,
                      d->operation == OPERATION_OUTER_PRODUCT ? " cells" : "");
    if (!s->result)
        s->result = c.one && !c.varies && meaning_kind_of(c.one) == MEANING_SCALAR ? g_strdup(first)
                                                                                   : vague_text(&p, s);
    if (u.any_reached && c.ever_wasted && !is_scalar && of->in_tile)
        sighting_note(s, "only %u of %u cells are used", c.most, s->lanes);
    else if (u.any_reached && c.ever_wasted && !is_scalar)
        note_unused_lanes(&u, s);
    if (!matters && !r->is_cut)
        sighting_note(s, "never reaches C");
    g_free(u.reached);
}
