/* Words a tiling as a launch rule, and finds the sizes at which that rule is a legal launch. */
#include "inspect/subject/opencl/plan.h"

#include "inspect/subject/expression.h"
#include "inspect/subject/opencl/search.h"

#define note(s, ...) g_ptr_array_add((s)->program->notes, g_strdup_printf(__VA_ARGS__))

enum { USUAL_LOCAL_BYTES = 32768, STRIDING_GROUPS = 3, LARGEST_MULTIPLE = 1024, TRIED_MULTIPLES = 5 };

/* Divisible by any likely tile, so that one size at a time can be tried beside it. */
static const size_t easy_size = (size_t)1024 * 27 * 25 * 7;

static const char *intern(GString *text)
{
    const char *interned = g_intern_string(text->str);
    g_string_free(text, true);
    return interned;
}

static void append_groups(GString *text, const char *size, size_t tile, size_t items)
{
    if (tile == 1)
        g_string_append(text, size);
    else
        g_string_append_printf(text, "up(%s,%zu)", size, tile);
    if (tile % items == 0 && tile > items)
        g_string_append_printf(text, "/%zu", tile / items);
    else if (tile != items && tile > 1)
        g_string_append_printf(text, "/%zu*%zu", tile, items);
    else if (tile != items)
        g_string_append_printf(text, "*%zu", items);
}

static const char *word_global(const prober *p, const tiling *t, unsigned dimensions, bool by_columns)
{
    const char *along = by_columns ? "M" : "N", *across = by_columns ? "N" : "M";
    GString *text = g_string_new(NULL);
    for (unsigned d = 0; d < dimensions; d++) {
        g_string_append(text, d ? "," : "");
        if (t->steps[d] == STEP_NOWHERE) {
            g_string_append_printf(text, "%zu",
                                   t->local[d] * (p->clues.reads_grid && d < 2 ? STRIDING_GROUPS : 1));
        } else if (t->steps[d] != STEP_FLAT) {
            bool goes_along = t->steps[d] == STEP_ALONG;
            append_groups(text, goes_along ? along : across, goes_along ? t->width : t->height, t->local[d]);
        } else if (MIN(t->width, t->height) == 1 && t->width * t->height <= t->local[d]) {
            append_groups(text, "M*N", t->width * t->height, t->local[d]);
        } else {
            append_groups(text, across, t->height, 1);
            g_string_append_c(text, '*');
            append_groups(text, along, t->width, t->local[d]);
        }
    }
    return intern(text);
}

static const char *word_sizes(const size_t *sizes, unsigned count)
{
    GString *text = g_string_new(NULL);
    for (unsigned d = 0; d < count; d++)
        g_string_append_printf(text, "%s%zu", d ? "," : "", sizes[d]);
    return intern(text);
}

static bool plan_local_bytes(subject *s, size_t *bytes, GError **error)
{
    const program *p = s->program;
    const char *given = s->request->local_bytes;
    size_t count = 0;
    for (size_t i = 0; i < p->parameter_count; i++)
        count += p->parameters[i].is_local;
    if (!count)
        return !given || fail(error, "%s takes no __local pointer: leave out --local-bytes", p->function);
    *bytes = MIN(p->opencl->spare_local_bytes / count / 256 * 256, USUAL_LOCAL_BYTES);
    s->launch.local_bytes = given ? g_intern_string(given) : word_sizes(bytes, 1);
    if (given && !expression_evaluate(given, (shape){768, 768, 768}, bytes, error))
        return false;
    if (*bytes == 0 || *bytes > p->opencl->spare_local_bytes / count)
        return fail(error, "bad --local-bytes: %s has room for 1 to %zu in each __local argument",
                    p->opencl->device, p->opencl->spare_local_bytes / count);
    return true;
}

/* From --local or the attribute; local[0] stays 0 if neither tells. Raises `*dimensions` to what they need.
 */
static bool read_local(const subject *s, size_t *local, unsigned *dimensions, GError **error)
{
    const opencl_program *cl = s->program->opencl;
    const char *given = s->request->local;
    const shape size = s->request->shape_count ? s->request->shapes[0] : (shape){16, 16, 16};
    unsigned count = 0;
    if (given && !launch_evaluate_list("--local", given, size, local, &count, error))
        return false;
    for (unsigned d = 0; d < MOST_DIMENSIONS && cl->required_size[0]; d++) {
        if (given && local[d] != cl->required_size[d])
            return fail(error, "%s has reqd_work_group_size(%s): leave out --local", s->program->function,
                        word_sizes(cl->required_size, MOST_DIMENSIONS));
        local[d] = cl->required_size[d];
        count = local[d] > 1 ? MAX(count, d + 1) : count;
    }
    double items = (double)local[0] * (double)local[1] * (double)local[2];
    if ((given && items == 0) || items > (double)cl->most_items)
        return fail(error, "a local size of %s is %.0f work-items, and %s takes 1 to %zu",
                    word_sizes(local, count), items, cl->device, cl->most_items);
    *dimensions = given ? count : MAX(*dimensions, count);
    return true;
}

static size_t common_multiple(size_t a, size_t b)
{
    size_t multiple = MAX(a, 1);
    while (b && multiple % b)
        multiple += MAX(a, 1);
    return multiple;
}

/* A size that the kernel has built in sets the launch, whatever is tried on it later. */
static void keep_built_in_sizes(subject *s, const prober *p, const tiling *t)
{
    const clues *c = &p->clues;
    if (!t->is_solid || t->line == p->side || s->request->shape_count)
        return;
    size_t other = t->line == c->named_n ? c->named_m : t->line == c->named_m ? c->named_n : 0;
    s->launch.line_length = t->line;
    s->launch.line_count = other ? other : p->size_count < 2 ? t->line : 0;
}

static bool plan_global(subject *s, prober *p, const tiling *t, unsigned dimensions, GError **error)
{
    const char *function = s->program->function;
    if (!t->is_solid)
        return fail(error,
                    "cannot tell how the work-items of %s share out C: give --global, as in --global "
                    "'up(N,16),up(M,16)'",
                    function);
    s->launch.global_by_rows = word_global(p, t, dimensions, false);
    s->launch.global_by_columns = word_global(p, t, dimensions, true);
    bool ignores_edges = false;
    if (t->returned && !tiling_ignores_edges(p, t, &ignores_edges, error))
        return false;
    if (!ignores_edges)
        return true;
    s->launch.tile_length = t->width < t->line ? t->width : 1;
    s->launch.tile_count = t->height < t->line ? t->height : 1;
    note(s,
         "%s wrote a whole tile where C was smaller, so the sweep keeps to whole tiles: --global can launch "
         "it on others",
         function);
    return true;
}

static bool plan_by_probing(subject *s, prober *p, const size_t *local, unsigned dimensions, GError **error)
{
    tiling t;
    if (!search_tiling(p, local[0] ? local : NULL, &t, error))
        return false;
    if (!t.local[0])
        return fail(error,
                    "cannot tell the local size that %s is written for: give --local, as in --local 16,16%s",
                    s->program->function, s->request->global ? "" : ", and if need be --global");
    if (!s->launch.local)
        s->launch.local = word_sizes(t.local, dimensions);
    if (!local[0] && p->clues.has_groups && !t.is_whole && p->size_count)
        note(
            s,
            "no local size gave whole sums, so %s is taken from the source: if it is not meant, give --local",
            s->launch.local);
    if (!local[0] && (p->clues.has_local_id[0] || p->clues.has_local_id[1]) && tiling_items(&t) == 1)
        note(s, "%s is launched in groups of one work-item, where nothing can race: give --local to try more",
             s->program->function);
    keep_built_in_sizes(s, p, &t);
    return s->request->global || plan_global(s, p, &t, dimensions, error);
}

/* The least whose multiples give a legal launch, as 16 does for --global N,M --local 16,16. */
static size_t legal_multiple(const launch_rule *rule, size_t which)
{
    for (size_t multiple = 1; multiple <= LARGEST_MULTIPLE; multiple++) {
        bool is_legal = true;
        for (size_t times = 1; times <= TRIED_MULTIPLES && is_legal; times++) {
            size_t sizes[] = {easy_size, easy_size, easy_size};
            sizes[which] = multiple * times;
            ndrange range;
            is_legal = launch_evaluate(rule, LAYOUT_ROW, (shape){sizes[0], sizes[1], sizes[2]}, &range, NULL);
        }
        if (is_legal)
            return multiple;
    }
    return 1;
}

static void note_illegal_sizes(subject *s)
{
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (size_t d = 0; d < 3; d++) {
        size_t multiple = legal_multiple(&s->launch, d);
        if (multiple > 1)
            g_string_append_printf(sizes, "%s%c=%zu", sizes->len ? "," : "", "MNK"[d], multiple);
    }
    if (sizes->len && !s->request->shape_count)
        note(s, "this --global is a legal launch only for multiples of %s, so no other sizes are tried",
             sizes->str);
}

bool plan_launch(subject *s, GError **error)
{
    const request *r = s->request;
    size_t local_bytes = 0, local[MOST_DIMENSIONS] = {0}, global[MOST_DIMENSIONS];
    if (!plan_local_bytes(s, &local_bytes, error))
        return false;
    prober p = prober_new(s, local_bytes);
    const shape easy = {easy_size, easy_size, easy_size};
    unsigned dimensions = MAX(p.clues.dimensions, 1);
    if ((r->global && !launch_evaluate_list("--global", r->global, easy, global, &dimensions, error)) ||
        !read_local(s, local, &dimensions, error))
        return false;
    if (dimensions < MIN(p.clues.dimensions, 2))
        return fail(error, "%s reads ids in two dimensions: give two sizes in %s", s->program->function,
                    r->local ? "--local" : "--global");
    s->launch.global_by_rows = s->launch.global_by_columns = g_intern_string(r->global);
    s->launch.local = g_intern_string(r->local);

    if (!p.clues.dimensions || (r->global && !p.clues.has_groups)) {
        for (size_t d = 0; d < MOST_DIMENSIONS; d++)
            local[d] = MAX(local[d], 1);
    }
    if (local[0] && !s->launch.local)
        s->launch.local = word_sizes(local, dimensions);
    if (!p.clues.dimensions && !r->global)
        s->launch.global_by_rows = s->launch.global_by_columns = s->launch.local;
    bool is_settled = s->launch.global_by_rows && s->launch.local && (p.size_count > 1 || r->shape_count);
    if (p.clues.dimensions && !is_settled && !plan_by_probing(s, &p, local, dimensions, error))
        return false;
    note_illegal_sizes(s);
    ndrange range;
    return launch_evaluate(&s->launch, LAYOUT_ROW, r->shape_count ? r->shapes[0] : easy, &range, error);
}

shape plan_multiples(const subject *s, matrix_layout layout)
{
    const shape given = s->request->multiple_of;
    const launch_rule *rule = &s->launch;
    size_t multiples[] = {given.m, given.n, given.k}, lanes = 1;
    for (size_t i = 0; i < s->program->parameter_count; i++) {
        if (s->program->parameters[i].has_element)
            lanes = MAX(lanes, s->program->parameters[i].lanes);
    }
    /* A row-major C has N along its lines. */
    for (size_t d = 0; d < 2; d++) {
        if (layout != LAYOUT_COLUMN)
            multiples[d] = common_multiple(multiples[d], d ? rule->tile_length : rule->tile_count);
        if (layout != LAYOUT_ROW)
            multiples[d] = common_multiple(multiples[d], d ? rule->tile_count : rule->tile_length);
    }
    for (size_t d = 0; d < 3; d++) {
        /* A buffer of float4 has no line that is not whole vectors. */
        bool may_be_line = d == 2 || layout != (d ? LAYOUT_COLUMN : LAYOUT_ROW) || s->request->transpose_a ||
                           s->request->transpose_b;
        multiples[d] = common_multiple(multiples[d], may_be_line ? lanes : 1);
        multiples[d] = common_multiple(multiples[d], rule->local ? legal_multiple(rule, d) : 1);
    }
    return (shape){multiples[0], multiples[1], multiples[2]};
}
