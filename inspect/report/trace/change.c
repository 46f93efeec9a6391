/* Writes a row of lanes: labels where there are any, numbers elsewhere, and runs of either folded. */
#include "inspect/report/trace/change.h"

#include "inspect/base/digits.h"
#include "inspect/report/trace/masks.h"

#include <string.h>

static const uint8_t *lane_bytes(const labelled_operand *o, unsigned lane)
{
    return o->values->after[0] ? o->values->after[0] + (size_t)lane * o->lane_bytes : NULL;
}

static bool lane_is_blank(const labelled_operand *o, unsigned lane)
{
    const uint8_t *bytes = lane_bytes(o, lane);
    if (!lane_exists(o, lane))
        return true;
    for (unsigned i = 0; bytes && i < o->lane_bytes; i++) {
        if (bytes[i])
            return false;
    }
    return bytes && !lane_meaning(o, lane);
}

bool change_is_blank(const labelled_operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (!lane_is_blank(o, lane))
            return false;
    }
    return true;
}

static GString *next_item(GString *list) { return list->len ? g_string_append(list, ", ") : list; }

static uint64_t lane_integer(const labelled_operand *o, unsigned lane)
{
    return (uint64_t)number_integer(lane_bytes(o, lane), o->lane_bytes);
}

/* "0 x8", "8..15", "0..28:4". Returns the lane after those that it took. */
static unsigned append_number_run(GString *to, number_type type, const labelled_operand *o, unsigned first,
                                  unsigned end)
{
    unsigned same = first + 1, even = first + 1;
    while (same < end && memcmp(lane_bytes(o, same), lane_bytes(o, first), o->lane_bytes) == 0)
        same++;
    number_print(next_item(to), type, lane_bytes(o, first));
    if (same > first + 1)
        digits_append(g_string_append(to, " x"), same - first);
    if (same > first + 1 || type.is_float || type.bytes > sizeof(uint64_t) || end - first < 3)
        return same;

    const uint64_t step = lane_integer(o, first + 1) - lane_integer(o, first);
    while (even < end && lane_integer(o, even) - lane_integer(o, even - 1) == step)
        even++;
    if (even - first < 3)
        return first + 1;
    number_print(g_string_append(to, ".."), type, lane_bytes(o, even - 1));
    if (step != 1 && step != UINT64_MAX)
        g_string_append_printf(to, ":%" G_GINT64_FORMAT, (gint64)step);
    return even;
}

static void append_numbers(GString *to, number_type type, const labelled_operand *o, unsigned first,
                           unsigned end)
{
    if (!o->values->after[0])
        g_string_append(next_item(to), "not recorded");
    while (o->values->after[0] && first < end)
        first = append_number_run(to, type, o, first, end);
}

static void append_labels(GString *to, const page *p, const labelled_operand *o, unsigned first, unsigned end)
{
    const meaning *lanes[MAX_LANES];
    for (unsigned lane = first; lane < end; lane++)
        lanes[lane - first] = lane_meaning(o, lane);
    meaning_print_lanes(next_item(to), p->where, lanes, end - first);
}

/* Null for an address that belongs to no matrix. */
static const meaning *place_of(const page *p, location at)
{
    const int64_t size = (int64_t)element_size(p->where->type);
    for (matrix_id id = 0; p->where->known && id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &p->where->matrices[id];
        const int64_t offset = (int64_t)(at - m->address), index = offset / size;
        if (m->extent && offset % size == 0 && index >= -(int64_t)m->before &&
            index < (int64_t)(m->extent + m->after))
            return meaning_of_address(p->places, (factor){id, index});
    }
    return NULL;
}

bool change_hits_matrix(const page *p, const labelled_operand *o)
{
    for (unsigned lane = 0; o->operand->bank == BANK_MEMORY && lane < o->lanes; lane++) {
        if (lane_is_active(o, lane) && place_of(p, lane_location(o, lane)))
            return true;
    }
    return false;
}

/* "C[0][0..7]", or else the first address. Returns the first lane's place. */
static const meaning *append_places(GString *to, const page *p, const labelled_operand *o,
                                    const lane_set *lanes)
{
    const meaning *places[MAX_LANES];
    size_t count = 0;
    bool all_named = o->lane_bytes == element_size(p->where->type);
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (lanes->on[lane]) {
            places[count] = place_of(p, lane_location(o, lane));
            all_named &= places[count++] != NULL;
        }
    }
    if (count == 0) {
        g_string_append(to, "memory");
        return NULL;
    }
    if (places[0]) {
        meaning_print_lanes(to, p->where, places, all_named ? count : 1);
        g_string_replace(to, "&", "", 0);
        g_string_append(to, all_named ? "" : "..");
    } else {
        const bool *first = memchr(lanes->on, true, lanes->count);
        digits_append_hex(g_string_append_c(to, '['), lane_location(o, (unsigned)(first - lanes->on)));
        g_string_append_c(to, ']');
    }
    return places[0];
}

static void read_existing(const labelled_operand *o, lane_set *out)
{
    out->count = o->lanes;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        out->on[lane] = lane_exists(o, lane);
}

/* A label names an element, not its copy, so say when that came from a packing buffer. */
static void put_origin(page *p, const labelled_step *step, const labelled_operand *written,
                       const lane_set *shown)
{
    size_t member = 0;
    for (const labelled_operand *o = step->operands; o < written; o++)
        member += o->operand->use & USE_WRITTEN && o->operand->bank == written->operand->bank;
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        if (o->operand->bank != BANK_MEMORY || o->operand->use != USE_READ || !o->lanes || member-- > 0)
            continue;
        const meaning *place = place_of(p, lane_location(o, 0));
        lane_set lanes;
        read_existing(o, &lanes);
        for (unsigned lane = 0; lanes.count == shown->count && lane < lanes.count; lane++)
            lanes.on[lane] &= shown->on[lane];
        g_autoptr(GString) note = g_string_new("from ");
        if (place && meaning_cell(place).matrix == MATRIX_SCRATCH && append_places(note, p, o, &lanes))
            page_put_note(p, INK_FAINT, note->str);
        return;
    }
}

/* Lanes that are not `on` are left out, and so are zeros after the last label. */
static void put_lanes(page *p, const labelled_step *step, const labelled_operand *o, const lane_set *lanes,
                      const char *note)
{
    g_autoptr(GString) labels = g_string_new(NULL), values = g_string_new(NULL);
    const number_type type = lane_type(p->where, step, o);
    const bool is_labelled = operand_is_labelled(o);
    const bool has_values = is_labelled && (p->options->values || !p->where->known);
    unsigned count = o->lanes;
    while (is_labelled && o->operand->bank != BANK_MEMORY && lane_is_blank(o, count - 1))
        count--;
    for (unsigned first = 0, end = 1; first < count; first = end++) {
        const bool has_label = lane_meaning(o, first);
        if (!lanes->on[first])
            continue;
        while (end < count && lanes->on[end] && (lane_meaning(o, end) != NULL) == has_label)
            end++;
        if (has_label)
            append_labels(labels, p, o, first, end);
        else
            append_numbers(labels, type, o, first, end);
        if (has_values)
            append_numbers(values, type, o, first, end);
    }
    const bool is_cleared = o->operand->bank != BANK_MEMORY && change_is_blank(o);
    page_put_list(p, is_cleared ? "0" : labels->len ? labels->str : "nothing");
    if (is_labelled)
        put_origin(p, step, o, lanes);
    page_put_note(p, INK_WARNING, note);
    if (values->len)
        page_put_values(p, values->str);
}

static bool is_on_stack(const registers *state, location at)
{
    enum { X86_SP = 4, RED_ZONE = 128, LARGEST_FRAME = 1 << 16 };
    return state && at - (state->general[state->isa == ISA_X86 ? X86_SP : A64_SP] - RED_ZONE) < LARGEST_FRAME;
}

static void begin_store(page *p, const labelled_step *step, const labelled_operand *o, const lane_set *lanes)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (!append_places(name, p, o, lanes) && p->options->subject &&
        is_on_stack(step->event->state, lane_location(o, 0)))
        g_string_assign(name, "stack");
    page_begin_change(p, g_string_append(name, " <-")->str);
}

/* movdqa and movq have no lane width, and 0, 0, 1, 0, 2, 0 reads better as 0..2. */
static bool has_wide_integers(const labelled_step *step, const labelled_operand *o)
{
    const char *mnemonic = step->event->instruction->mnemonic;
    bool is_wide = o->operand->bank == BANK_VECTOR && o->lane_bytes == 4 && o->lanes % 2 == 0 &&
                   !operand_is_labelled(o) &&
                   (g_str_has_suffix(mnemonic, "movq") || g_str_has_suffix(mnemonic, "movdqa") ||
                    g_str_has_suffix(mnemonic, "movdqu"));
    for (unsigned lane = 1; is_wide && lane < o->lanes; lane += 2)
        is_wide = lane_is_blank(o, lane);
    return is_wide;
}

void change_put(page *p, const labelled_step *step, const labelled_operand *o)
{
    lane_set lanes;
    if (mask_lanes(step, o, &lanes)) {
        mask_put(p, o, &lanes);
        return;
    }
    read_existing(o, &lanes);
    if (o->operand->bank == BANK_MEMORY)
        begin_store(p, step, o, &lanes);
    else
        page_begin_change(p, o->operand->name);
    g_autoptr(GString) off = g_string_new(NULL);
    mask_describe_lanes(off, step, o);
    const labelled_operand wide = {
        .operand = o->operand, .values = o->values, .lanes = o->lanes / 2, .lane_bytes = 8};
    put_lanes(p, step, has_wide_integers(step, o) ? &wide : o, &lanes, off->str);
}

void change_put_feeders(page *p, const labelled_step *step, const labelled_operand *o)
{
    lane_set lanes = {.count = o->lanes};
    for (unsigned lane = 0; lane < o->lanes; lane++)
        lanes.on[lane] = selection_lane_feeds(p->chosen, o, lane);
    g_autoptr(GString) name = g_string_new(o->operand->name);
    if (o->lanes > 1) {
        lane_set_print(g_string_append_c(name, '['), &lanes, true);
        g_string_append_c(name, ']');
    }
    if (o->operand->bank == BANK_MEMORY)
        begin_store(p, step, o, &lanes);
    else
        page_begin_change(p, name->str);
    put_lanes(p, step, o, &lanes, "");
}
