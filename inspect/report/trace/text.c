/* Writes a trace for people: a heading, the steps that matter under their source lines, and a summary. */
#include "inspect/base/digits.h"
#include "inspect/report/kernel.h"
#include "inspect/report/trace/change.h"
#include "inspect/report/trace/tile.h"
#include "inspect/report/trace/writer.h"

#include <inttypes.h>
#include <string.h>

/* A source line is not repeated while it is likely to be on the screen. */
enum { STEPS_IN_SIGHT = 32, LONGEST_SOURCE_LINE = 110 };

typedef struct {
    const char *text;
    uint64_t shown_at; /* the count of steps shown when it last was; 0 for never */
} source_line;

typedef struct {
    trace_writer writer;
    FILE *stream;
    page page;
    uint64_t shown;
    source_place place; /* of the last step shown */
    GHashTable *lines;  /* from "file:line" to source_line */
    tile_news tiles;
} text_writer;

static void flush(text_writer *w)
{
    page_end_line(&w->page);
    if (!w->page.out->len)
        return;
    fwrite(w->page.out->str, 1, w->page.out->len, w->stream);
    g_string_truncate(w->page.out, 0);
}

/* 0 where the length is fixed, or not known. */
static unsigned chosen_vector_bytes(const subject *s, const registers *state)
{
    if (!s || !state || s->program->target < TARGET_SVE)
        return 0;
    return s->program->target == TARGET_SVE ? state->vector_bytes : state->streaming_bytes;
}

static void write_heading(trace_writer *self, const event *first)
{
    text_writer *w = (text_writer *)self;
    page *p = &w->page;
    p->entry = w->place.function = first ? first->place.function : NULL;
    const scene *where = p->where;
    if (p->options->subject)
        kernel_print(w->stream, p->options->subject);
    else
        text_print(w->stream, INK_STRONG, "%s", p->options->title ? p->options->title : "trace");
    if (where->known && !p->options->subject)
        text_print(w->stream, INK_PLAIN, ", %s", element_name(where->type));
    if (where->known)
        text_print(w->stream, INK_PLAIN, ", at %zux%zux%zu", where->size.m, where->size.n, where->size.k);
    const unsigned vector_bytes = chosen_vector_bytes(p->options->subject, first ? first->state : NULL);
    if (vector_bytes)
        text_print(w->stream, INK_PLAIN, " with %u-bit vectors", 8 * vector_bytes);
    if (!where->known)
        text_print(w->stream, INK_FAINT, "\n[0x1000] is the value that was loaded from that address.");
    if (p->chosen->filter->has_element)
        text_print(w->stream, INK_PLAIN, "\nOnly the lanes that feed C[%zu][%zu].", p->chosen->filter->row,
                   p->chosen->filter->column);
    text_print(w->stream, INK_FAINT, "\n\n%-*s%-*s%s\n", COLUMN_MNEMONIC, " step line",
               COLUMN_NAME - COLUMN_MNEMONIC, "instruction", "what it wrote, lane 0 first");
}

static source_line *find_line(text_writer *w, source_place place)
{
    g_autofree char *key = g_strdup_printf("%s:%d", place.file, place.line);
    source_line *line = g_hash_table_lookup(w->lines, key);
    if (!line) {
        line = g_new0(source_line, 1);
        line->text = source_text(place);
        g_hash_table_insert(w->lines, g_steal_pointer(&key), line);
    }
    return line;
}

static void put_source_line(text_writer *w, source_place place, bool is_new_file)
{
    page *p = &w->page;
    source_line *line = find_line(w, place);
    if (!is_new_file && (!line->text || (line->shown_at && w->shown < line->shown_at + STEPS_IN_SIGHT)))
        return;
    line->shown_at = w->shown;
    g_autofree char *name = g_path_get_basename(place.file);
    page_printf(p, INK_FAINT, "%s:%d  ", name, place.line);
    if (line->text) {
        g_autofree char *start =
            g_utf8_substring(line->text, 0, MIN(g_utf8_strlen(line->text, -1), LONGEST_SOURCE_LINE));
        page_printf(p, INK_STRONG, "%s%s", start, line->text[strlen(start)] ? "..." : "");
    }
}

static void put_source(text_writer *w, source_place place)
{
    const source_place last = w->place;
    w->place = place;
    const bool is_new_file = place.file != last.file;
    if (!place.file || place.line < 1) {
        if (place.function && place.function != last.function)
            page_printf(&w->page, INK_FAINT, "in %s", place.function);
    } else if (g_str_has_suffix(place.file, ".s") || g_str_has_suffix(place.file, ".S")) {
        if (is_new_file) /* its lines are the instructions themselves */
            page_put(&w->page, INK_FAINT, place.file);
    } else if (is_new_file || place.line != last.line) {
        put_source_line(w, place, is_new_file);
    }
    page_end_line(&w->page);
}

static void put_instruction(page *p, const event *e)
{
    char start[48];
    g_snprintf(start, sizeof start, "%5" PRIu64 " %4.0d ", e->step, MAX(e->place.line, 0));
    page_put(p, INK_FAINT, start);
    page_pad(p, COLUMN_MNEMONIC);
    const char *text = e->instruction->text;
    g_autofree char *mnemonic = g_strndup(text, strcspn(text, " \t"));
    page_put(p, INK_PLAIN, mnemonic);
    text += strlen(mnemonic);
    page_pad(p, MAX((size_t)COLUMN_OPERANDS, p->column + 1));
    page_put(p, INK_PLAIN, text + strspn(text, " \t"));
}

static bool holds_data(const labelled_operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (lane_meaning(o, lane) && meaning_kind_of(lane_meaning(o, lane)) != MEANING_ADDRESS)
            return true;
    }
    return false;
}

/* Counters, single pointers and the caller's saved registers are left out. Vectors of indexes, addresses and
 * masks are not, except in a library, which also uses vectors to copy structures and scan strings. */
static bool matters(const page *p, const labelled_step *step, const labelled_operand *o)
{
    if (!selection_has_write(p->chosen, o))
        return false;
    if (g_str_equal(step->event->instruction->mnemonic, "vzeroupper"))
        return p->chosen->registers != NULL; /* it would list 16 halves that stay as they were */
    if (p->options->all || p->chosen->registers || !p->where->known || holds_data(o))
        return true;
    if (o->operand->bank == BANK_MEMORY)
        return change_hits_matrix(p, o);
    const source_place place = step->event->place;
    if (o->operand->bank == BANK_VECTOR && !place.file && place.function != p->entry)
        return false;
    if (o->operand->bank == BANK_VECTOR && o->operand->name[0] == 'd')
        return !strstr(step->event->instruction->text, "[sp");
    return o->operand->bank != BANK_GENERAL;
}

/* Entering streaming mode clears 49 registers. Returns how many operands it took, which may be none. */
static size_t put_cleared(page *p, const labelled_step *step, const labelled_operand *first)
{
    enum { MOST_LISTED = 4 };
    const labelled_operand *o = first, *end = step->operands + step->count;
    while (o < end && o->operand->bank == first->operand->bank && o->operand->bank != BANK_MEMORY &&
           matters(p, step, o) && change_is_blank(o))
        o++;
    if (o - first <= MOST_LISTED)
        return 0;
    g_autofree char *name = g_strconcat(first->operand->name, "..", o[-1].operand->name, NULL);
    page_begin_change(p, name);
    page_put(p, INK_PLAIN, "0");
    return (size_t)(o - first);
}

static size_t put_change(page *p, const labelled_step *step, const labelled_operand *o)
{
    if (p->chosen->feeders) {
        change_put_feeders(p, step, o);
        return 1;
    }
    if (o->operand->bank == BANK_ZA && !selection_names_slice(p->chosen))
        return tile_put(p, step, o);
    const size_t cleared = put_cleared(p, step, o);
    if (!cleared)
        change_put(p, step, o);
    return MAX(cleared, 1);
}

static void write_step(trace_writer *self, const labelled_step *step)
{
    text_writer *w = (text_writer *)self;
    page *p = &w->page;
    if (!p->chosen->feeders)
        tile_put_finished(p, step, &w->tiles);

    size_t i = 0;
    while (i < step->count && !matters(p, step, &step->operands[i]))
        i++;
    if (i < step->count || (p->options->all && !p->chosen->registers && !p->chosen->feeders)) {
        w->shown++;
        put_source(w, step->event->place);
        put_instruction(p, step->event);
    }
    while (i < step->count)
        i += matters(p, step, &step->operands[i]) ? put_change(p, step, &step->operands[i]) : 1;
    flush(w);
}

static void write_why_nothing(const text_writer *w, uint64_t steps)
{
    const selection *chosen = w->page.chosen;
    if (chosen->filter->first_step > steps)
        text_print(w->stream, INK_WARNING, "The trace ends before step %" PRIu64 ".\n",
                   chosen->filter->first_step);
    else if (chosen->feeders && g_hash_table_size(chosen->feeders) == 0)
        text_print(w->stream, INK_WARNING, "Nothing of the matrices reached C[%zu][%zu] in these steps.\n",
                   chosen->filter->row, chosen->filter->column);
    else
        text_print(w->stream, INK_WARNING, "No step passed the filters%s.\n",
                   w->page.options->all || chosen->registers || chosen->feeders
                       ? ""
                       : " and touched the matrices: try --all");
}

static void write_summary(trace_writer *self, const trace_ending *ending)
{
    text_writer *w = (text_writer *)self;
    fputc('\n', w->stream);
    if (!w->shown && ending->steps)
        write_why_nothing(w, ending->steps);
    text_print(w->stream, INK_PLAIN, "%" PRIu64 " step%s, %" PRIu64 " shown", ending->steps,
               ending->steps == 1 ? "" : "s", w->shown);
    if (ending->unexplained)
        text_print(w->stream, INK_BAD, "; %" PRIu64 " lane%s unexplained (?)", ending->unexplained,
                   ending->unexplained == 1 ? "" : "s");
    else if (w->page.where->known)
        text_print(w->stream, INK_PLAIN, "; no lane unexplained");
    fputs(".\n", w->stream);
    if (ending->left_by_filter)
        text_print(w->stream, INK_FAINT, "Stopped at the end of --steps; the run goes on.\n");
    else if (ending->state == STREAM_TRUNCATED && ending->steps == w->page.options->max_steps)
        text_print(w->stream, INK_WARNING,
                   "Truncated: --max-steps %" PRIu64 " was reached. Raise it, or give 0, to see more.\n",
                   ending->steps);
    else if (ending->state == STREAM_TRUNCATED)
        text_print(w->stream, INK_WARNING, "Truncated: the trace stops before the end of the call.\n");
    else if (ending->state == STREAM_FAULTED)
        text_print(w->stream, INK_BAD, "The kernel did not return: it faulted after step %" PRIu64 ".\n",
                   ending->steps);
}

static void free_writer(trace_writer *self)
{
    text_writer *w = (text_writer *)self;
    g_string_free(w->page.out, TRUE);
    meaning_pool_free(w->page.places);
    g_hash_table_unref(w->lines);
    g_free(w);
}

trace_writer *text_writer_new(FILE *stream, const selection *chosen, const labeller *labels,
                              const trace_options *options)
{
    text_writer *w = g_new(text_writer, 1);
    *w = (text_writer){
        .writer = {write_heading, write_step, write_summary, free_writer},
        .stream = stream,
        .page = {.where = chosen->where,
                 .chosen = chosen,
                 .options = options,
                 .labels = labels,
                 .places = meaning_pool_new(chosen->where),
                 .out = g_string_new(NULL),
                 .width = page_width_for(stream),
                 .colour = text_shows_colour(stream)},
        .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    return &w->writer;
}
