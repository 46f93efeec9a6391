/* Gives a meaning as a few numbers, if it concerns one element. */
#include "inspect/label/meaning_node.h"

static scaling scaling_of(multiplier times) { return (scaling){times.count, times.alphas, times.betas}; }

static bool outline_cell(const meaning *cell, multiplier times, outline *out)
{
    if (cell->kind != MEANING_CELL || !cell->is_element || cell->cell.matrix == MATRIX_SCRATCH)
        return false;
    *out = (outline){cell->cell.matrix, cell->row, cell->column, .cell = scaling_of(times)};
    return true;
}

static bool take_strand(const strand *s, outline *out)
{
    scaling *part = s->factors[0] ? &out->cell : &out->terms;
    if (part->count)
        return false;
    *part = scaling_of(s->times);
    if (!s->factors[0]) {
        out->first_k = s->first;
        out->last_k = s->last;
        out->k_step = s->first == s->last ? 0 : s->step;
    }
    return true;
}

bool meaning_outline(const meaning *m, bool in_full, outline *out)
{
    if (!m || (m->kind != MEANING_CELL && m->kind != MEANING_SUM))
        return false;
    const meaning *bare = meaning_unscaled(m);
    if (bare->form == NODE_LEAF)
        return outline_cell(bare, bare == m ? (multiplier){1, 0, 0} : m->times, out);
    if (!m->is_own)
        return false;
    *out = (outline){MATRIX_C, m->row, m->column, .is_uneven = !in_full && m->products > 1};
    if (out->is_uneven)
        return true;
    g_autoptr(GArray) room = m->strands ? NULL : g_array_new(FALSE, FALSE, sizeof(strand));
    size_t count;
    const strand *strands = meaning_strands(m, room, &count);
    for (size_t i = 0; i < count && !out->is_uneven; i++)
        out->is_uneven = !take_strand(&strands[i], out);
    return true;
}
