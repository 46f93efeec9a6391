/* An explanation as JSON. Loops and groups are referred to by their index, instructions by their line. */
#include "inspect/report/explanation.h"
#include "inspect/report/kernel.h"

static const char *const operation_names[] = {
    [OPERATION_LOAD] = "load",
    [OPERATION_STORE] = "store",
    [OPERATION_GATHER] = "gather",
    [OPERATION_SCATTER] = "scatter",
    [OPERATION_BROADCAST] = "broadcast",
    [OPERATION_MOVE] = "move",
    [OPERATION_CONSTANT] = "constant",
    [OPERATION_ZERO] = "zero",
    [OPERATION_SHUFFLE] = "shuffle",
    [OPERATION_INSERT] = "insert",
    [OPERATION_EXTRACT] = "extract",
    [OPERATION_CONVERT] = "convert",
    [OPERATION_ADD] = "add",
    [OPERATION_MULTIPLY] = "multiply",
    [OPERATION_WIDE_MULTIPLY] = "wide-multiply",
    [OPERATION_MULTIPLY_ADD] = "multiply-add",
    [OPERATION_OUTER_PRODUCT] = "outer-product",
    [OPERATION_REDUCE] = "reduce",
    [OPERATION_SHIFT_LEFT] = "shift-left",
    [OPERATION_SHIFT_RIGHT] = "shift-right",
    [OPERATION_ARITHMETIC] = "arithmetic",
    [OPERATION_COMPARE] = "compare",
    [OPERATION_MASK] = "mask",
    [OPERATION_TO_ZA] = "to-za",
    [OPERATION_FROM_ZA] = "from-za",
    [OPERATION_MODE] = "mode",
    [OPERATION_BRANCH] = "branch",
    [OPERATION_CALL] = "call",
    [OPERATION_PREFETCH] = "prefetch",
    [OPERATION_UPKEEP] = "upkeep",
};
static const char *const content_names[] = {
    [CONTENT_ZERO] = "zero",       [CONTENT_INDEX] = "index",     [CONTENT_OFFSET] = "offset",
    [CONTENT_ADDRESS] = "address", [CONTENT_ELEMENT] = "element", [CONTENT_PRODUCT] = "product",
    [CONTENT_SUM] = "sum",         [CONTENT_MASK] = "mask",
};
static const char *const axis_names[] = {[AXIS_I] = "i", [AXIS_J] = "j", [AXIS_K] = "k"};

static json_t *index_json(int index) { return index == NONE ? json_null() : json_integer(index); }
static json_t *count_json(uint64_t count) { return count ? json_integer((json_int_t)count) : json_null(); }
static json_t *real_json(double value) { return value > 0 ? json_real(value) : json_null(); }
static json_t *shape_json(shape s) { return s.m ? json_sprintf("%zux%zux%zu", s.m, s.n, s.k) : json_null(); }

static json_t *line_json(const listing *l, int entry)
{
    return entry == NONE ? json_null() : json_integer(l->entries[entry].line);
}

static json_t *sighting_json(const sighting *s)
{
    json_t *operands = json_array();
    for (char **text = s->operands; text && *text; text++)
        json_array_append_new(operands, text_json(*text));
    const bool has_matrix = s->content == CONTENT_ADDRESS || s->content == CONTENT_ELEMENT;
    return json_pack("{sI so so so ss? ss? ss? so sb sb sb so so}", "executions", (json_int_t)s->executions,
                     "result", text_json(s->result), "first", text_json(s->first), "note", text_json(s->note),
                     "content", content_names[s->content], "matrix",
                     has_matrix ? matrix_name(s->matrix) : NULL, "along", axis_names[s->along], "operands",
                     operands, "idle", s->is_idle, "partial", s->ever_partial, "stack", s->touches_stack,
                     "lanes", count_json(s->lanes), "useful_lanes",
                     s->lanes ? json_integer(s->useful_lanes) : json_null());
}

static json_t *instruction_json(const explanation *e, int index)
{
    const listing_entry *entry = &e->listing->entries[index];
    const description *d = &e->descriptions[index];
    const int in = e->group_of[index];
    const instruction_group *group = in == NONE ? NULL : &g_array_index(e->groups, instruction_group, in);
    json_t *object =
        json_pack("{si so so so ss? so}", "line", entry->line, "asm", text_json(entry->text), "description",
                  text_json(d->text), "group", text_json(group ? group->name : NULL), "group_kind",
                  group ? group->kind : NULL, "group_index", index_json(in));
    if (e->sightings)
        json_object_update_new(object, sighting_json(&e->sightings[index]));
    json_object_update_new(
        object,
        json_pack("{ss? so sb sb so so so so so so so so}", "operation", operation_names[d->operation],
                  "element_bytes", count_json(d->element_bytes), "vector", d->is_vector, "float", d->is_float,
                  "detail", text_json(d->detail), "diagram", text_json(d->diagram), "label",
                  text_json(entry->label), "destination", line_json(e->listing, entry->destination), "loop",
                  index_json(entry->loop), "file", text_json(entry->source.file), "source_line",
                  count_json((uint64_t)entry->source.line), "function", text_json(entry->source.function)));
    return object;
}

static json_t *loop_json(const explanation *e, size_t index)
{
    const listing *l = e->listing;
    const listing_loop *loop = &l->loops[index];
    json_t *object = json_pack("{so so so so si}", "head", line_json(l, loop->head), "first",
                               line_json(l, loop->first), "last", line_json(l, loop->last), "parent",
                               index_json(loop->parent), "depth", (int)loop->depth);
    if (!e->loops)
        return object;
    const loop_sighting *seen = &e->loops[index];
    json_object_update_new(object, json_pack("{ss? so so sI sI}", "over", axis_names[seen->over], "advance",
                                             count_json(seen->advance), "passes_each",
                                             count_json(seen->passes_each), "entries",
                                             (json_int_t)seen->entries, "passes", (json_int_t)seen->passes));
    return object;
}

static json_t *group_json(const listing *l, const instruction_group *group)
{
    json_t *lines = json_array();
    for (guint i = 0; i < group->entries->len; i++)
        json_array_append_new(lines, line_json(l, g_array_index(group->entries, int, i)));
    return json_pack("{ss so so so}", "kind", group->kind, "name", text_json(group->name), "reason",
                     text_json(group->reason), "lines", lines);
}

static json_t *counts_json(const pass_counts *c)
{
    return json_pack("{si si si si si si si so so so si so so}", "instructions", c->instructions,
                     "multiply_adds", c->multiply_adds, "loads", c->loads, "stores", c->stores, "gathers",
                     c->gathers, "shuffles", c->shuffles, "spills", c->spills, "terms", count_json(c->terms),
                     "lanes", count_json(c->lanes), "useful_lanes", count_json(c->useful_lanes),
                     "accumulators", c->accumulators, "tiles_used", count_json(c->tiles_used), "tiles",
                     count_json(c->tiles));
}

static json_t *summary_json(const summary *s)
{
    if (!s)
        return json_null();
    json_t *cost = json_pack("{so so so}", "cycles", real_json(s->estimate.cycles), "cpu",
                             text_json(s->estimate.cpu), "caveat", text_json(s->estimate.caveat));
    json_t *rates =
        s->speed.kernel_gops <= 0
            ? json_null()
            : json_pack("{so so so so}", "shape", shape_json(s->speed.size), "kernel_gops",
                        real_json(s->speed.kernel_gops), "library_gops", real_json(s->speed.library_gops),
                        "library_backend", text_json(s->speed.library_backend));
    return json_pack("{so so so so so so}", "loop", index_json(s->loop), "counts", counts_json(&s->counts),
                     "estimate", cost, "speed", rates, "speed_caveat", text_json(s->speed.caveat), "advice",
                     text_json_extend(json_array(), s->advice));
}

static json_t *run_json(const explained *x)
{
    const explanation *e = x->explanation;
    if (x->static_reason)
        return json_null();
    return json_pack("{so ss? sI sb sb}", "shape", shape_json(e->scene.size), "type",
                     e->scene.known ? element_name(e->scene.type) : NULL, "steps", (json_int_t)e->steps,
                     "truncated", e->ending == STREAM_TRUNCATED, "faulted", e->ending == STREAM_FAULTED);
}

json_t *explanation_json(const explained *x, const GArray *chosen)
{
    const explanation *e = x->explanation;
    const listing *l = e->listing;
    json_t *instructions = json_array(), *loops = json_array(), *groups = json_array();
    for (size_t i = 0; i < (chosen ? chosen->len : l->count); i++)
        json_array_append_new(instructions,
                              instruction_json(e, chosen ? g_array_index(chosen, int, i) : (int)i));
    for (size_t i = 0; i < l->loop_count; i++)
        json_array_append_new(loops, loop_json(e, i));
    for (guint i = 0; i < e->groups->len; i++)
        json_array_append_new(groups, group_json(l, &g_array_index(e->groups, instruction_group, i)));
    return json_pack("{so so ss so sb so so so so sI so so so}", "name", text_json(l->name), "kernel",
                     x->subject ? kernel_json(x->subject) : json_null(), "isa",
                     l->isa == ISA_A64 ? "a64" : "x86", "vl", count_json(8 * (uint64_t)e->vector_bytes),
                     "static", x->static_reason != NULL, "static_reason", text_json(x->static_reason), "run",
                     run_json(x), "instructions", instructions, "loops", loops, "undescribed",
                     (json_int_t)e->undescribed, "groups", groups, "summary", summary_json(x->summary),
                     "notes", text_json_extend(json_array(), l->notes));
}
