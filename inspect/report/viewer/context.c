/* Turns the listing, the matrices and the verdict into JSON. */
#include "inspect/report/viewer/context.h"

#include "inspect/report/kernel.h"

#include <inttypes.h>

/* A larger matrix would slow the page's opening, and a trace reaches little of it. */
enum { MOST_ELEMENTS = 1 << 20 };

static json_t *entry_json(const listing_entry *entry, const char *words, const sighting *seen, int group)
{
    const source_place place = entry->source;
    return json_pack("{so so so so si so so so so si si si}", "address",
                     json_sprintf("0x%" PRIx64, entry->decoded ? entry->decoded->pc : 0), "text",
                     text_json(entry->text), "label", text_json(entry->label), "file", text_json(place.file),
                     "line", MAX(place.line, 0), "source", text_json(source_text(place)), "description",
                     text_json(words), "result", text_json(seen->result), "note", text_json(seen->note),
                     "group", group, "loop", entry->loop, "executions", 0);
}

static json_t *unlisted_json(const seen_instruction *seen, unsigned vector_bytes, bool begins_function)
{
    const instruction *in = seen->instruction;
    description d = describe(in, vector_bytes);
    const listing_entry entry = {.text = in->text,
                                 .label = begins_function ? seen->place.function : NULL,
                                 .source = seen->place,
                                 .decoded = in,
                                 .loop = NONE};
    json_t *json = entry_json(&entry, d.text, &(sighting){0}, NONE);
    description_clear(&d);
    return json;
}

static void add_explanation(const explanation *e, json_t *entries, json_t *groups, json_t *loops)
{
    static const char *const axes[] = {[AXIS_I] = "i", [AXIS_J] = "j", [AXIS_K] = "k"};
    const listing *l = e->listing;
    for (size_t i = 0; i < l->count; i++)
        json_array_append_new(
            entries, entry_json(&l->entries[i], e->descriptions[i].text, &e->sightings[i], e->group_of[i]));
    for (guint i = 0; i < e->groups->len; i++) {
        const instruction_group *g = &g_array_index(e->groups, instruction_group, i);
        json_array_append_new(
            groups, json_pack("{so so}", "name", text_json(g->name), "reason", text_json(g->reason)));
    }
    for (size_t i = 0; i < l->loop_count; i++) {
        const listing_loop *loop = &l->loops[i];
        json_array_append_new(loops,
                              json_pack("{si si si si ss? sI}", "first", loop->first, "last", loop->last,
                                        "parent", loop->parent, "depth", (int)loop->depth, "over",
                                        axes[e->loops[i].over], "advance", (json_int_t)e->loops[i].advance));
    }
}

static int by_address(gconstpointer left, gconstpointer right)
{
    const uint64_t a = (*(const seen_instruction *const *)left)->instruction->pc;
    const uint64_t b = (*(const seen_instruction *const *)right)->instruction->pc;
    return (a > b) - (a < b);
}

void context_add_listing(json_t *page, const explanation *e, const step_packer *steps)
{
    json_t *entries = json_array(), *groups = json_array(), *loops = json_array(), *entry_of = json_array();
    if (e)
        add_explanation(e, entries, groups, loops);
    const seen_instruction *all = (const void *)steps->seen->data;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < steps->seen->len; i++) {
        g_ptr_array_add(sorted, (void *)&all[i]);
        json_array_append_new(entry_of, json_null());
    }
    g_ptr_array_sort(sorted, by_address);

    const char *function = NULL;
    for (guint i = 0; i < sorted->len; i++) {
        const seen_instruction *seen = g_ptr_array_index(sorted, i);
        int entry = e ? listing_find(e->listing, seen->instruction->pc) : NONE;
        if (entry == NONE) {
            entry = (int)json_array_size(entries);
            json_array_append_new(entries,
                                  unlisted_json(seen, steps->vector_bytes, seen->place.function != function));
            function = seen->place.function;
        }
        json_array_set_new(entry_of, (size_t)(seen - all), json_integer(entry));
        json_object_set_new(json_array_get(entries, (size_t)entry), "executions",
                            json_integer((json_int_t)seen->executions));
    }
    json_object_update_new(page, json_pack("{so so so so}", "listing", entries, "groups", groups, "loops",
                                           loops, "entryOf", entry_of));
}

static json_t *matrix_json(const scene *where, matrix_id id, GString *values)
{
    const staged_matrix *m = &where->matrices[id];
    const char *data = m->rows * m->columns <= MOST_ELEMENTS ? where->data[id][0] : NULL;
    const size_t bytes = element_size(where->type), start = values->len;
    for (size_t i = 0; data && i < m->rows * m->columns; i++) {
        const size_t index = i / m->columns * m->step.row + i % m->columns * m->step.column;
        g_string_append_len(values, data + index * bytes, (gssize)bytes);
    }
    return json_pack("{sI sI so sI sI sI}", "rows", (json_int_t)m->rows, "columns", (json_int_t)m->columns,
                     "address", json_sprintf("0x%" PRIx64, m->address), "rowStep", (json_int_t)m->step.row,
                     "columnStep", (json_int_t)m->step.column, "values", data ? (json_int_t)start : -1);
}

/* JSON has no NaN, which a linked program may pass. */
static json_t *scalar_json(double value)
{
    json_t *number = json_real(value);
    return number ? number : json_null();
}

void context_add_matrices(json_t *page, const scene *where, GString *values)
{
    json_t *matrices = where->known ? json_object() : json_null();
    for (matrix_id id = MATRIX_A; where->known && id <= MATRIX_C; id++)
        json_object_set_new(matrices, matrix_name(id), matrix_json(where, id, values));
    json_object_update_new(page, json_pack("{ss so so so}", "type", element_name(where->type), "matrices",
                                           matrices, "alpha", scalar_json(where->alpha[0]), "beta",
                                           scalar_json(where->beta[0])));
}

static bool trials_agree(const trial *a, const trial *b)
{
    return memcmp(&a->size, &b->size, sizeof a->size) == 0 &&
           memcmp(a->padding, b->padding, sizeof a->padding) == 0 && a->alpha == b->alpha &&
           a->beta == b->beta && a->vl == b->vl && a->placement == b->placement;
}

static json_t *element_json(size_t row, size_t column)
{
    return json_pack("[II]", (json_int_t)row, (json_int_t)column);
}

static json_t *cells_json(const uint8_t *cells, shape size, cell_state state)
{
    json_t *list = json_array();
    for (size_t i = 0; cells && i < size.m * size.n; i++) {
        if (cells[i] == state)
            json_array_append_new(list, element_json(i / size.n, i % size.n));
    }
    return list;
}

static json_t *finding_json(const finding *f, const viewer_options *options)
{
    const bool is_traced = trials_agree(&f->trial, options->call);
    const uint8_t *cells = is_traced ? f->cells : NULL;
    g_autofree char *shown_at = trial_describe(options->subject, &f->trial);
    return json_pack("{ss? so so so so so so so so si so so}", "kind", fault_name(f->kind), "message",
                     text_json(f->message), "advice", text_json(f->advice), "correctWhen",
                     text_json(options->verdict->correct_when), "shape", text_json(shown_at), "element",
                     is_traced && f->has_element ? element_json(f->row, f->column) : json_null(), "wrong",
                     cells_json(cells, f->trial.size, CELL_WRONG), "unwritten",
                     cells_json(cells, f->trial.size, CELL_UNWRITTEN), "file", text_json(f->place.file),
                     "line", MAX(f->place.line, 0), "source", text_json(source_text(f->place)), "instruction",
                     text_json(f->instruction));
}

void context_add_findings(json_t *page, const viewer_options *options)
{
    const verdict *v = options->verdict;
    json_t *findings = json_array();
    for (guint i = 0; v && i < v->findings->len; i++)
        json_array_append_new(findings, finding_json(g_ptr_array_index(v->findings, i), options));
    json_object_update_new(page, json_pack("{so sb}", "findings", findings, "checked", v != NULL));
}
