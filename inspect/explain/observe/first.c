/* Words an instruction's operands as they were on its first pass. */
#include "inspect/explain/observe/run.h"
#include "inspect/report/trace/lanes.h"

#include <inttypes.h>

enum { MOST_LISTED = 16, MOST_SLICES_SHOWN = 4 };

static void append_mask(GString *to, const lane_set *set)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned on = 0;
    for (unsigned lane = 0, end; lane < set->count; lane = end + 1) {
        for (end = lane; end < set->count && set->on[end];)
            end++;
        if (end > lane)
            range_print(g_string_append(list, on ? "," : ""), AXIS_NONE, FROM_ZERO, lane, 1, end - lane);
        on += end - lane;
    }
    if (on == 0)
        g_string_append(to, "all lanes off");
    else if (on == set->count)
        g_string_append_printf(to, "all %u lanes on", on);
    else
        g_string_append_printf(to, "lane%s %s of %u on", on > 1 ? "s" : "", list->str, set->count);
}

static void append_integer(GString *to, int64_t value)
{
    g_string_append_printf(to, value == (int32_t)value ? "%" PRId64 : "0x%" PRIx64, value);
}

static void append_series(GString *to, series s)
{
    append_integer(to, s.first);
    if (s.step == 0) {
        if (s.count > 1 && s.first)
            g_string_append_printf(to, " x%u", s.count);
        return;
    }
    if (s.step != 1 && s.count > 2)
        append_integer(g_string_append(to, ", "), (int64_t)((uint64_t)s.first + (uint64_t)s.step));
    g_string_append(to, s.step == 1 ? ".." : s.count > 3 ? " ... " : ", ");
    append_integer(to, (int64_t)((uint64_t)s.first + (uint64_t)s.step * (s.count - 1)));
}

static void append_numbers(GString *to, const scene *where, const labelled_step *step,
                           const labelled_operand *o, bool after)
{
    const uint8_t *bytes = after ? o->values->after[0] : o->values->before[0];
    const series s = series_read(o, after);
    const number_type type = lane_type(where, step, o);
    if (s.count && s.is_even && (!type.is_float || (s.step == 0 && s.first >= -1 && s.first <= 0))) {
        append_series(to, s);
        return;
    }
    for (unsigned lane = 0; bytes && type.bytes <= 8 && lane < MIN(o->lanes, MOST_LISTED); lane++)
        number_print(g_string_append(to, lane ? ", " : ""), type, bytes + (size_t)lane * o->lane_bytes);
    g_string_append(to, !bytes || type.bytes > 8 ? "unknown" : o->lanes > MOST_LISTED ? " ..." : "");
}

/* Returns how many there are up to the last that is labelled. */
static unsigned read_meanings(const labelled_operand *o, bool after, const meaning **out)
{
    const holding *const *held = after ? o->after : o->before;
    unsigned count = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        out[lane] = held && lane_exists(o, lane) ? meaning_held(held[lane]) : NULL;
        count = out[lane] ? lane + 1 : count;
    }
    return count;
}

static void append_operand(GString *to, const scene *where, const labelled_step *step,
                           const labelled_operand *o, bool after)
{
    const meaning *meanings[MAX_LANES];
    lane_set set;
    const unsigned labelled = read_meanings(o, after, meanings);
    if (labelled) {
        meaning_print_lanes(to, where, meanings, labelled);
    } else if (o->operand->bank != BANK_MASK) {
        append_numbers(to, where, step, o, after);
    } else if (after ? mask_lanes(step, o, &set) : mask_lanes_before(step, o, &set)) {
        append_mask(to, &set);
    } else if (!after && o->values->before[0]) {
        const size_t size = MIN((size_t)o->operand->lanes * o->operand->lane_bytes, 8);
        g_string_append_printf(to, "0x%" PRIx64, number_integer(o->values->before[0], (unsigned)size));
    }
}

char *result_text(const scene *where, const labelled_step *step, const labelled_operand *result)
{
    GString *text = g_string_new(NULL);
    append_operand(text, where, step, result, true);
    return g_string_free(text, text->len == 0);
}

/* The labelled corner of a tile, if that folds into one label. */
static bool append_tile(GString *to, const scene *where, const labelled_operand *slices, size_t count,
                        bool after)
{
    g_autofree const meaning **cells = g_new(const meaning *, (count + 1) * MAX_LANES);
    const unsigned columns = read_meanings(slices, after, cells);
    size_t rows = columns > 0;
    for (size_t row = 1; row < count; row++) {
        const unsigned length = read_meanings(&slices[row], after, cells + rows * columns);
        if (length && (length != columns || rows++ != row))
            return false;
    }
    if (rows == 0)
        g_string_append(to, "no matrix data");
    return rows == 0 || meaning_print_block(to, where, cells, rows, columns);
}

static void add_lines(record *of, const scene *where, const labelled_step *step, const labelled_operand *o,
                      size_t count, bool after)
{
    const char *when = after ? "after" : "before";
    g_autoptr(GString) text = g_string_new(NULL);
    if (count > 1 && append_tile(text, where, o, count, after)) {
        g_ptr_array_add(of->operands, g_strdup_printf("%s to %s %s: %s", o->operand->name,
                                                      o[count - 1].operand->name, when, text->str));
        return;
    }
    for (size_t i = 0; i < MIN(count, MOST_SLICES_SHOWN); i++) {
        append_operand(g_string_truncate(text, 0), where, step, &o[i], after);
        g_ptr_array_add(of->operands, g_strdup_printf("%s %s: %s", o[i].operand->name, when, text->str));
    }
}

void record_first_pass(record *of, const scene *where, const labelled_step *step)
{
    const labelled_operand *end = step->operands + step->count;
    unsigned inputs = 0;
    for (int after = 0; after < 2; after++) {
        for (const labelled_operand *o = step->operands, *next; o < end; o = next) {
            const bank in = o->operand->bank;
            for (next = o + 1; in == BANK_ZA && next < end && next->operand->bank == BANK_ZA;)
                next++;
            const unsigned uses = after ? USE_WRITTEN : USE_READ | USE_ADDRESS | USE_GOVERNING;
            if (in == BANK_FLAGS || !(o->operand->use & uses))
                continue;
            if (!after && operand_is_input(o->operand) && inputs < MOST_INPUTS)
                of->input_lines[inputs++] = of->operands->len;
            add_lines(of, where, step, o, (size_t)(next - o), after);
        }
    }
}
