/* Notes, step by step, where one element's factors and terms are. */
#include "inspect/why/follower.h"

location cell_location(const scene *where, factor cell)
{
    return where->matrices[cell.matrix].address + (uint64_t)cell.index * element_size(where->type);
}

follower *follower_new(const labeller *l, const scene *where, size_t row, size_t column)
{
    const strides step = where->matrices[MATRIX_C].step;
    const factor element = {MATRIX_C, (ptrdiff_t)(row * step.row + column * step.column)};
    follower *f = g_new(follower, 1);
    *f = (follower){.labeller = l,
                    .scene = where,
                    .row = row,
                    .column = column,
                    .address = cell_location(where, element),
                    .pairs = g_new0(factor_pair, where->size.k),
                    .carriers = g_ptr_array_new_with_free_func(g_free),
                    .present = g_ptr_array_new(),
                    .carrier_of = g_hash_table_new(NULL, NULL),
                    .places = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    .setters = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return f;
}

void follower_free(follower *f)
{
    g_free(f->pairs);
    g_ptr_array_unref(f->carriers);
    g_ptr_array_unref(f->present);
    g_hash_table_unref(f->carrier_of);
    g_hash_table_unref(f->places);
    g_hash_table_unref(f->setters);
    g_free(f);
}

moment follower_store(const follower *f) { return f->store; }

size_t follower_formed(const follower *f) { return f->formed; }

const holding *follower_result(const follower *f) { return labeller_holding(f->labeller, f->address); }

moment moment_of_holding(const follower *f, const holding *h)
{
    const source_place *place = g_hash_table_lookup(f->places, h->instruction);
    return place ? (moment){h->step, h->instruction, *place} : (moment){0};
}

bool follower_needs(const follower *f, factor cell, size_t *k)
{
    size_t row, column;
    if (cell.matrix > MATRIX_B ||
        !staged_element(&f->scene->matrices[cell.matrix], cell.index, &row, &column))
        return false;
    *k = cell.matrix == MATRIX_A ? column : row;
    return cell.matrix == MATRIX_A ? row == f->row : column == f->column;
}

bool follower_cell_at(const follower *f, location at, factor *cell)
{
    const size_t bytes = element_size(f->scene->type);
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const staged_matrix *m = &f->scene->matrices[id];
        if (at - m->address < m->extent * bytes) {
            *cell = (factor){id, (ptrdiff_t)((at - m->address) / bytes)};
            return true;
        }
    }
    return false;
}

ptrdiff_t follower_k_of(const follower *f, const term *t)
{
    const factor *cells = t->factors;
    if (t->factor_count == 1)
        return cells[0].matrix == MATRIX_C && cell_location(f->scene, cells[0]) == f->address
                   ? (ptrdiff_t)f->scene->size.k
                   : -1;
    size_t k[2];
    const bool is_own = cells[0].matrix != cells[1].matrix && follower_needs(f, cells[0], &k[0]) &&
                        follower_needs(f, cells[1], &k[1]) && k[0] == k[1];
    return is_own ? (ptrdiff_t)k[0] : -1;
}

static bool is_a(const holding *h, meaning_kind kind)
{
    return h && h->meaning && meaning_kind_of(h->meaning) == kind;
}

bool holding_factor(const holding *h, factor *cell)
{
    while (h && !is_a(h, MEANING_CELL)) {
        const bool is_scaled = h->made == MADE_BY_PRODUCT && h->source_count == 2 &&
                               is_a(h->sources[0], MEANING_SCALAR) != is_a(h->sources[1], MEANING_SCALAR);
        if (is_scaled)
            h = h->sources[is_a(h->sources[0], MEANING_SCALAR)];
        else
            h = h->source_count == 1 ? h->sources[0] : NULL;
    }
    if (h)
        *cell = meaning_cell(h->meaning);
    return h != NULL;
}

bool holding_product(const holding *h, term *pair, const holding *from[2])
{
    factor a, b;
    if ((h->made != MADE_BY_PRODUCT && h->made != MADE_BY_MULTIPLY_ADD) || h->source_count < 2 ||
        !holding_factor(h->sources[0], &a) || !holding_factor(h->sources[1], &b))
        return false;
    const bool swapped = a.matrix != b.matrix ? a.matrix > b.matrix : a.index > b.index;
    *pair = (term){{swapped ? b : a, swapped ? a : b}, 2, 0};
    from[0] = h->sources[swapped];
    from[1] = h->sources[!swapped];
    return true;
}

bool operand_multiplies(const labelled_operand *o, uint64_t step)
{
    term pair;
    const holding *from[2];
    for (unsigned lane = 0; o->after && lane < o->lanes; lane++) {
        if (o->after[lane] && o->after[lane]->step == step && holding_product(o->after[lane], &pair, from))
            return true;
    }
    return false;
}

unsigned holding_first_addend(const holding *h)
{
    term pair;
    const holding *from[2];
    return holding_product(h, &pair, from) ? 2 : 0;
}

static void add_carrier(follower *f, const holding *h, ptrdiff_t k)
{
    if (g_hash_table_contains(f->carrier_of, h))
        return;
    carrier *c = g_new(carrier, 1);
    *c = (carrier){.holding = h, .k = k};
    f->formed += k >= 0 && (size_t)k < f->scene->size.k;
    g_ptr_array_add(f->carriers, c);
    g_ptr_array_add(f->present, c);
    g_hash_table_insert(f->carrier_of, (void *)h, c);
}

static void note_cell(follower *f, const holding *h, bool is_read)
{
    const factor cell = meaning_cell(h->meaning);
    size_t k;
    if (is_read && follower_needs(f, cell, &k)) {
        const holding **seen = &f->pairs[k].seen[cell.matrix];
        *seen = *seen && (*seen)->step > h->step ? *seen : h;
    } else if (!h->source_count && follower_k_of(f, &(term){{cell}, 1, 0}) >= 0) {
        add_carrier(f, h, (ptrdiff_t)f->scene->size.k);
    }
}

/* A sum of many lanes, or a product that is scaled at once, may be made by way of holdings in no lane. */
static bool note_made(follower *f, const holding *h, uint64_t step)
{
    if (!h || h->step != step)
        return g_hash_table_contains(f->carrier_of, h);
    term pair;
    const holding *from[2];
    const bool multiplies = holding_product(h, &pair, from);
    const ptrdiff_t k = multiplies ? follower_k_of(f, &pair) : -1;
    bool carries = k >= 0;
    for (unsigned i = multiplies ? 2 : 0; i < h->source_count; i++)
        carries |= note_made(f, h->sources[i], step);
    if (carries)
        add_carrier(f, h, k);
    return carries;
}

static void note_obscured(follower *f, const labelled_step *step)
{
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        for (unsigned lane = 0; o->operand->use & USE_READ && o->before && lane < o->lanes; lane++) {
            carrier *c = g_hash_table_lookup(f->carrier_of, o->before[lane]);
            factor cell;
            size_t k;
            if (c)
                c->obscured = true;
            else if (holding_factor(o->before[lane], &cell) && follower_needs(f, cell, &k))
                f->pairs[k].obscured = true;
        }
    }
}

static void note_erased(follower *f, const event *e)
{
    for (guint i = f->present->len; i-- > 0;) {
        carrier *c = g_ptr_array_index(f->present, i);
        if (labeller_holding(f->labeller, c->holding->at) != c->holding) {
            c->erased = moment_of_event(e);
            g_ptr_array_remove_index_fast(f->present, i);
        }
    }
}

static void note_store(follower *f, const event *e, const operand *o)
{
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        if (operand_active(o, lane) && f->address - operand_location(o, lane) < o->lane_bytes)
            f->store = moment_of_event(e);
    }
}

/* Returns whether it was given something that could not be explained. */
static bool note_written(follower *f, const event *e, const labelled_operand *o)
{
    bool is_obscure = false;
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        const holding *h = o->after[lane];
        if (!h || h->step != e->step)
            continue;
        is_obscure |= is_a(h, MEANING_UNKNOWN);
        if (is_a(h, MEANING_CELL))
            note_cell(f, h, true);
        note_made(f, h, e->step);
    }
    return is_obscure;
}

void follower_watch(follower *f, const labelled_step *step)
{
    const event *e = step->event;
    const labelled_operand *end = step->operands + step->count;
    if (!g_hash_table_contains(f->places, e->instruction))
        g_hash_table_insert(f->places, (void *)e->instruction, g_memdup2(&e->place, sizeof e->place));
    for (const labelled_operand *o = step->operands; o < end; o++) {
        for (unsigned lane = 0; o->operand->bank == BANK_MEMORY && o->before && lane < o->lanes; lane++) {
            if (is_a(o->before[lane], MEANING_CELL))
                note_cell(f, o->before[lane], o->operand->use & USE_READ);
        }
    }
    bool is_obscure = !e->effects.complete;
    for (const labelled_operand *o = step->operands; o < end; o++) {
        if (o->operand->use & USE_WRITTEN && o->operand->bank == BANK_MEMORY)
            note_store(f, e, o->operand);
        if (o->operand->use & USE_WRITTEN && o->after)
            is_obscure |= note_written(f, e, o);
    }
    if (is_obscure)
        note_obscured(f, step);
    masks_watch(f, step);
    note_erased(f, e);
}
