/* Says what an instruction's integers, addresses and masks were, and what it did with them. */
#include "inspect/explain/observe/fit.h"

#include <inttypes.h>
#include <string.h>

static void sight_mask(const record *of, sighting *s)
{
    s->content = CONTENT_MASK;
    s->lanes = of->mask.lanes;
    if (!of->mask.varies)
        s->result = g_strdup(of->first);
    else if (!of->mask.has_gaps)
        s->result = g_strdup_printf("the first %u to %u of %u lanes on", of->mask.fewest_on, of->mask.most_on,
                                    of->mask.lanes);
}

/* Whether the result always exceeded that input by the same, in every lane. */
static bool steps_from(const run *r, const record *of, unsigned track, int64_t *by)
{
    for (size_t i = 0; i < of->executions->len; i++) {
        const series *tracks = record_execution(r, of, i)->tracks, *from = &tracks[track];
        const int64_t distance = (int64_t)((uint64_t)tracks[TRACK_RESULT].first - (uint64_t)from->first);
        if (!from->count || !from->is_even || from->step != tracks[TRACK_RESULT].step ||
            (i && distance != *by))
            return false;
        *by = distance;
    }
    return *by != 0;
}

/* "16 rows", or null if the bytes are no whole number of rows or of columns. */
static char *distance_text(const scene *where, matrix_id id, int64_t bytes)
{
    const int64_t size = (int64_t)element_size(where->type);
    int64_t rows = 0, columns = bytes / size;
    if (id != MATRIX_SCRATCH)
        matrix_split(&where->matrices[id], bytes / size, &rows, &columns);
    if (bytes % size || !rows == !columns)
        return NULL;
    const int64_t count = ABS(rows + columns);
    const char *noun = id == MATRIX_SCRATCH ? "element" : rows ? "row" : "column";
    return g_strdup_printf("%" PRId64 " %s%s", count, noun, count > 1 ? "s" : "");
}

/* How an address was made: from a matrix's own, or from another by a named or a fixed amount. */
static void note_addition(const run *r, int entry, const fit *result, sighting *s)
{
    const record *of = &r->records[entry];
    const scene *where = &r->out->scene;
    fit pointer = {0}, offset = {0};
    int64_t distance = 0;
    bool is_fixed = false;
    for (unsigned n = 0; n < MOST_INPUTS && of->input_names[n]; n++) {
        const fit input = fit_track(r, entry, TRACK_INPUT + n);
        if (input.content == CONTENT_ADDRESS && input.matrix == result->matrix) {
            pointer = input;
            is_fixed = steps_from(r, of, TRACK_INPUT + n, &distance);
        } else if (input.content == CONTENT_OFFSET) {
            offset = input;
        }
    }
    const bool is_base = pointer.is_constant && !pointer.first.step &&
                         (uint64_t)pointer.first.first == where->matrices[result->matrix].address;
    g_autofree char *amount = is_fixed ? distance_text(where, result->matrix, distance) : NULL;
    if (amount)
        sighting_note(s, "%s further %s", amount, distance > 0 ? "on" : "back");
    else if (is_base && !of->is_unproven)
        sighting_note(s, "adds the address of %s%s", matrix_name(result->matrix),
                      result->first.count > 1 ? ": from here the lanes are pointers" : "");
    else if (pointer.content && offset.content)
        sighting_note(s, "adds %s%s", g_ascii_isdigit(*offset.text) ? "" : "the ", offset.text);
}

/* The offset or address that the entry's result helps to make, if its users agree on the matrix and the unit.
 */
static fit what_it_makes(const run *r, int entry)
{
    fit made = {.unit = 0};
    for (const int *user = listing_consumers(r->out->listing, entry); *user != NONE; user++) {
        const fit f = r->records[*user].executions->len ? fit_track(r, *user, TRACK_RESULT) : made;
        if (made.unit && f.unit && (f.unit != made.unit || f.matrix != made.matrix))
            return (fit){.unit = 0};
        made = f.unit ? f : made;
    }
    return made;
}

/* A constant vector that is a whole number of a matrix's rows. */
static void note_stride(const run *r, int entry, const fit *f, sighting *s)
{
    if (f->first.step || !r->records[entry].in_vector)
        return;
    const scene *where = &r->out->scene;
    const fit made = what_it_makes(r, entry);
    const staged_matrix *m = &where->matrices[made.matrix];
    const int64_t line = (int64_t)MAX(m->step.row, m->step.column) * made.unit, value = f->first.first;
    if (!line || made.matrix == MATRIX_SCRATCH || value < line || value % line)
        return;
    g_autofree char *amount =
        distance_text(where, made.matrix, value / made.unit * (int64_t)element_size(where->type));
    if (amount)
        sighting_note(s, "the %s in %s of %s", made.unit == 1 ? "elements" : "bytes", amount,
                      matrix_name(made.matrix));
}

void sight_integers(const run *r, int entry, sighting *s)
{
    const record *of = &r->records[entry];
    if (of->mask.lanes) {
        sight_mask(of, s);
        return;
    }
    const fit f = fit_track(r, entry, TRACK_RESULT);
    s->content = f.content;
    s->matrix = f.matrix;
    s->along = f.along;
    if (of->flows & TO_MASK) {
        s->content = CONTENT_MASK;
        s->result = !f.is_constant || f.first.step ? NULL
                    : f.first.first < 0            ? g_strdup("all lanes on")
                                                   : NULL;
    } else if (*f.text) {
        s->result = g_strdup(f.text);
    } else if (!of->ever_nonzero && !of->is_unproven) {
        s->content = CONTENT_ZERO;
        s->result = g_strdup("0");
    } else if (f.is_constant && f.first.first == (int32_t)f.first.first) {
        s->result = g_strdup(of->first);
        note_stride(r, entry, &f, s);
    }
    /* The caller's registers and the stack's addresses are no part of the story. */
    if (!s->result && !f.content && (s->touches_stack || !of->in_vector) &&
        f.first.first != (int32_t)f.first.first)
        g_clear_pointer(&s->first, g_free);
    if (f.content != CONTENT_OTHER)
        s->lanes = MAX(f.first.count, 1);
    if (f.content == CONTENT_ADDRESS && r->out->descriptions[entry].operation == OPERATION_ADD &&
        !of->is_idle)
        note_addition(r, entry, &f, s);
}

static void note_place(const run *r, int entry, sighting *s)
{
    const record *of = &r->records[entry];
    const fit place = fit_track(r, entry, TRACK_PLACE);
    const bool is_copy = s->content == CONTENT_ELEMENT && s->matrix != MATRIX_SCRATCH;
    if (place.content != CONTENT_ADDRESS)
        return;
    if (!of->has_result && *place.text == '&')
        sighting_note(s, "at %s", place.text);
    else if (of->stores)
        sighting_note(s, "stored in %s", *place.text == '&' ? place.text + 1 : matrix_name(place.matrix));
    else if (place.matrix == MATRIX_SCRATCH && is_copy)
        sighting_note(s, "from the copy in scratch");
}

void sight_inputs(const run *r, int entry, sighting *s)
{
    const record *of = &r->records[entry];
    const operation op = r->out->descriptions[entry].operation;
    for (unsigned n = 0; n < MOST_INPUTS && of->input_names[n]; n++) {
        const fit input = fit_track(r, entry, TRACK_INPUT + n);
        if (input.content == CONTENT_OTHER)
            continue;
        char **line = (char **)&of->operands->pdata[of->input_lines[n]], *numbers = *line;
        if (!g_str_has_suffix(numbers, input.text)) {
            *line = g_strdup_printf("%s (%s)", numbers, input.text);
            g_free(numbers);
        }
        const bool gathers = (op == OPERATION_GATHER || op == OPERATION_SCATTER) &&
                             of->address_inputs >> n & 1 && input.first.step;
        if (gathers && input.content == CONTENT_ADDRESS)
            sighting_note(s, "%s holds %u addresses, %s", of->input_names[n], input.first.count, input.text);
        else if (gathers || (input.content == CONTENT_INDEX &&
                             (s->content == CONTENT_OFFSET || op == OPERATION_BROADCAST)))
            sighting_note(s, "%s holds %s", of->input_names[n], input.text);
    }
    note_place(r, entry, s);
}
