/* Writes a JSON object for each step, straight into a buffer: a tree for each would cost more than the trace.
 */
#include "inspect/base/digits.h"
#include "inspect/report/text.h"
#include "inspect/report/trace/lanes.h"
#include "inspect/report/trace/writer.h"

#include <inttypes.h>

typedef struct {
    trace_writer writer;
    FILE *stream;
    const selection *chosen;
    GString *line;
    GHashTable *quoted; /* from an instruction's text or a file's name, both long-lived, to its JSON */
} jsonl_writer;

static void append_string(jsonl_writer *w, const char *text)
{
    char *quoted = g_hash_table_lookup(w->quoted, text);
    if (!quoted) {
        json_t *value = text_json(text);
        quoted = json_dumps(value, JSON_ENCODE_ANY);
        json_decref(value);
        g_hash_table_insert(w->quoted, (char *)text, quoted);
    }
    g_string_append(w->line, quoted);
}

static GString *next_item(GString *list)
{
    return list->str[list->len - 1] == '[' ? list : g_string_append_c(g_string_append_c(list, ','), ' ');
}

static void append_address(GString *to, uint64_t address)
{
    digits_append_hex(g_string_append_c(to, '"'), address);
    g_string_append_c(to, '"');
}

static void append_mask(GString *to, const lane_set *mask)
{
    g_string_append(to, "\"values\": [");
    for (unsigned lane = 0; lane < mask->count; lane++)
        g_string_append_c(next_item(to), mask->on[lane] ? '1' : '0');
    g_string_append(to, "], \"labels\": [");
    for (unsigned lane = 0; lane < mask->count; lane++)
        g_string_append(next_item(to), "null");
    g_string_append_c(to, ']');
}

static void append_lanes(GString *to, const scene *where, number_type type, const labelled_operand *o)
{
    const uint8_t *bytes = o->values->after[0];
    g_string_append(to, "\"values\": [");
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (bytes && lane_exists(o, lane))
            number_print_json(next_item(to), type, bytes + (size_t)lane * o->lane_bytes);
        else
            g_string_append(next_item(to), "null");
    }
    g_string_append(to, "], \"labels\": [");
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        const meaning *m = lane_meaning(o, lane);
        next_item(to);
        if (m) {
            meaning_print(g_string_append_c(to, '"'), where, m);
            g_string_append_c(to, '"');
        } else {
            g_string_append(to, "null");
        }
    }
    g_string_append_c(to, ']');
}

/* Where the lanes of memory lie, and which of them were not touched. */
static void append_place(GString *to, const labelled_operand *o)
{
    append_address(g_string_append(to, "\"address\": "), lane_location(o, 0));
    digits_append(g_string_append(to, ", \"lanes\": "), o->lanes);
    digits_append(g_string_append(to, ", \"lane_bytes\": "), o->lane_bytes);
    if (o->operand->addresses || (o->operand->lanes > 1 && o->operand->stride != o->operand->lane_bytes)) {
        g_string_append(to, ", \"addresses\": [");
        for (unsigned lane = 0; lane < o->lanes; lane++)
            append_address(next_item(to), lane_location(o, lane));
        g_string_append_c(to, ']');
    }
    bool any_off = false;
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (!lane_is_active(o, lane)) {
            digits_append(g_string_append(to, any_off ? ", " : ", \"off\": ["), lane);
            any_off = true;
        }
    }
    if (any_off)
        g_string_append_c(to, ']');
}

static void append_write(jsonl_writer *w, const labelled_step *step, const labelled_operand *o)
{
    GString *to = g_string_append(next_item(w->line), "{\"to\": ");
    append_string(w, o->operand->name);
    g_string_append(to, ", ");
    lane_set mask;
    if (mask_lanes(step, o, &mask))
        append_mask(to, &mask);
    else
        append_lanes(to, w->chosen->where, lane_type(w->chosen->where, step, o), o);
    if (o->operand->bank == BANK_MEMORY)
        append_place(g_string_append(to, ", "), o);
    if (w->chosen->feeders) {
        g_string_append(to, ", \"feeds\": [");
        for (unsigned lane = 0; lane < o->lanes; lane++) {
            if (selection_lane_feeds(w->chosen, o, lane))
                digits_append(next_item(to), lane);
        }
        g_string_append_c(to, ']');
    }
    g_string_append_c(to, '}');
}

static void append_loads(GString *to, const labelled_step *step)
{
    bool any = false;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (o->operand->bank == BANK_MEMORY && o->operand->use & USE_READ && o->lanes) {
            append_place(g_string_append(to, any ? "}, {" : ", \"loads\": [{"), o);
            any = true;
        }
    }
    if (any)
        g_string_append(to, "}]");
}

static void write_step(trace_writer *self, const labelled_step *step)
{
    jsonl_writer *w = (jsonl_writer *)self;
    const event *e = step->event;
    bool is_shown = !w->chosen->registers && !w->chosen->feeders;
    for (size_t i = 0; i < step->count && !is_shown; i++)
        is_shown = selection_has_write(w->chosen, &step->operands[i]);
    if (!is_shown)
        return;
    GString *to = g_string_assign(w->line, "{\"step\": ");
    digits_append(to, e->step);
    append_address(g_string_append(to, ", \"pc\": "), e->instruction->pc);
    g_string_append(to, ", \"asm\": ");
    append_string(w, e->instruction->text);
    g_string_append(to, ", \"file\": ");
    append_string(w, e->place.file);
    g_string_append(to, e->place.line > 0 ? ", \"line\": " : ", \"line\": null");
    if (e->place.line > 0)
        digits_append(to, (uint64_t)e->place.line);

    g_string_append(to, ", \"writes\": [");
    for (size_t i = 0; i < step->count; i++) {
        if (selection_has_write(w->chosen, &step->operands[i]))
            append_write(w, step, &step->operands[i]);
    }
    append_loads(g_string_append_c(to, ']'), step);
    g_string_append(to, "}\n");
    fwrite(to->str, 1, to->len, w->stream);
}

static void write_summary(trace_writer *self, const trace_ending *ending)
{
    fprintf(((jsonl_writer *)self)->stream,
            "{\"summary\": {\"steps\": %" PRIu64 ", \"unexplained\": %" PRIu64 ", \"truncated\": %s%s}}\n",
            ending->steps, ending->unexplained, ending->state == STREAM_TRUNCATED ? "true" : "false",
            ending->state == STREAM_FAULTED ? ", \"faulted\": true" : "");
}

static void free_writer(trace_writer *self)
{
    jsonl_writer *w = (jsonl_writer *)self;
    g_string_free(w->line, TRUE);
    g_hash_table_unref(w->quoted);
    g_free(w);
}

trace_writer *jsonl_writer_new(FILE *stream, const selection *chosen)
{
    jsonl_writer *w = g_new(jsonl_writer, 1);
    *w = (jsonl_writer){
        .writer = {NULL, write_step, write_summary, free_writer},
        .stream = stream,
        .chosen = chosen,
        .line = g_string_new(NULL),
        .quoted = g_hash_table_new_full(NULL, NULL, NULL, free),
    };
    return &w->writer;
}
