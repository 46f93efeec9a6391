/* Shows masks as lanes, and says which lanes, rows and columns an instruction left out. */
#include "inspect/report/trace/masks.h"

#include "inspect/base/digits.h"

#include <string.h>

enum { MOST_DRAWN = 32 };

unsigned lane_set_print(GString *to, const lane_set *set, bool state)
{
    unsigned found = 0;
    for (unsigned lane = 0; lane < set->count; lane++) {
        if (set->on[lane] != state)
            continue;
        const bool begins = lane == 0 || set->on[lane - 1] != state;
        if (begins || lane + 1 == set->count || set->on[lane + 1] != state)
            digits_append(g_string_append(to, !begins ? ".." : found ? "," : ""), lane);
        found++;
    }
    return found;
}

void mask_put(page *p, const labelled_operand *o, const lane_set *mask)
{
    page_begin_change(p, o->operand->name);
    for (unsigned lane = 0; mask->count <= MOST_DRAWN && lane < mask->count; lane++) {
        page_put(p, mask->on[lane] ? INK_STRONG : INK_FAINT, mask->on[lane] ? "1" : "0");
        page_pad(p, p->column + (lane + 1 == mask->count ? 3 : lane % 8 == 7));
    }
    g_autoptr(GString) list = g_string_new(NULL);
    const unsigned on = lane_set_print(list, mask, true);
    if (on == 0 || on == mask->count)
        page_printf(p, INK_FAINT, "all %u lanes are %s", mask->count, on ? "on" : "off");
    else
        page_printf(p, INK_WARNING, "lane%s %s of %u %s on", on > 1 ? "s" : "", list->str, mask->count,
                    on > 1 ? "are" : "is");
}

static const labelled_operand *governor(const labelled_step *step, unsigned skipped)
{
    for (size_t i = 0; i < step->count; i++) {
        if (step->operands[i].operand->use & USE_GOVERNING && skipped-- == 0)
            return &step->operands[i];
    }
    return NULL;
}

static void describe_off(GString *to, const char *noun, const lane_set *set, const labelled_operand *by)
{
    if (!memchr(set->on, false, set->count))
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    const unsigned off = lane_set_print(list, set, false);
    g_string_append(to, to->len ? ", " : "");
    if (off == set->count)
        g_string_append_printf(to, "all %ss are off", noun);
    else
        g_string_append_printf(to, "%s%s %s %s off", noun, off > 1 ? "s" : "", list->str,
                               off > 1 ? "are" : "is");
    if (by)
        g_string_append_printf(to, " (%s)", by->operand->name);
}

static void read_active(const operand *o, lane_set *out)
{
    out->count = o->lanes;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        out->on[lane] = operand_active(o, lane);
}

/* A load zeroes the lanes that are off, so they show only in its memory: the nth for the nth register. */
static const operand *gated_source(const labelled_step *step, const labelled_operand *written)
{
    size_t member = 0;
    for (const labelled_operand *o = step->operands; o < written; o++)
        member += o->operand->use & USE_WRITTEN && o->operand->bank == written->operand->bank;
    const operand *other = NULL;
    for (size_t i = 0; i < step->count; i++) {
        const operand *o = step->operands[i].operand;
        if (o->bank == BANK_MEMORY && member-- == 0)
            return o;
        if (!other && o->bank == BANK_VECTOR && o->use == USE_READ)
            other = o;
    }
    return other;
}

void mask_describe_lanes(GString *to, const labelled_step *step, const labelled_operand *written)
{
    const labelled_operand *by = governor(step, 0);
    const registers *state = step->event->state;
    if (!by || by == written || !state || governor(step, 1))
        return;
    lane_set set;
    read_active(written->operand, &set);
    if (state->isa == ISA_X86 && by->operand->bank == BANK_MASK) {
        /* A gather has cleared its mask by now, and a compressing store's lanes are not the mask's. */
        const bool reads_mask = !(by->operand->use & USE_WRITTEN) && written->operand->bank != BANK_MEMORY;
        const uint8_t *bits = state->mask[register_number(by->operand)];
        for (unsigned lane = 0; reads_mask && lane < MIN(set.count, 64U); lane++)
            set.on[lane] = bits[lane / 8] >> lane % 8 & 1;
    } else if (written->operand->bank != BANK_MEMORY && !memchr(set.on, false, set.count)) {
        const operand *source = gated_source(step, written);
        if (source)
            read_active(source, &set);
    }
    describe_off(to, "lane", &set, by);
}

void mask_describe_tile(GString *to, const labelled_step *step, const labelled_operand *slices, size_t count)
{
    const labelled_operand *by_row = governor(step, 0), *by_column = governor(step, 1);
    if (!by_column)
        return;
    lane_set rows = {.count = (unsigned)count}, columns = {.count = slices->operand->lanes};
    for (unsigned row = 0; row < rows.count; row++) {
        for (unsigned column = 0; column < columns.count; column++) {
            if (operand_active(slices[row].operand, column))
                rows.on[row] = columns.on[column] = true;
        }
    }
    if (!memchr(rows.on, true, rows.count)) {
        g_string_append_printf(to, "all cells are off (%s, %s)", by_row->operand->name,
                               by_column->operand->name);
        return;
    }
    describe_off(to, "row", &rows, by_row);
    describe_off(to, "column", &columns, by_column);
}
