/* Reads lanes as numbers, and says what constants and pieces come to in a sum or product. */
#include "inspect/label/follow/quantity.h"

/* A larger constant factor is more likely to be something that the trace failed to follow. */
enum { LARGEST_COUNT = 1024 };

static bool is_kind(const meaning *m, meaning_kind kind) { return m && meaning_kind_of(m) == kind; }

/* A load does not show how wide its numbers are, so where no type was given their first use decides. */
static const meaning *recut_load(const tracker *t, part first, location at, unsigned bytes)
{
    const meaning *m = first.held->whole.meaning;
    if (!is_kind(m, MEANING_LOADED))
        return NULL;
    uint64_t address = meaning_address(m) + first.offset;
    if (first.bytes < bytes) {
        part rest = shadow_part(t->shadow, at + first.bytes, bytes - first.bytes);
        if (!rest.held || first.bytes + rest.bytes != bytes ||
            !is_kind(rest.held->whole.meaning, MEANING_LOADED) ||
            meaning_address(rest.held->whole.meaning) + rest.offset != address + first.bytes)
            return NULL;
    }
    return meaning_of_loaded(t->pool, address);
}

quantity quantity_read(working *w, const port *source, unsigned position)
{
    tracker *t = w->tracker;
    unsigned bytes = number_bytes(w->type);
    bool only_active = t->event->instruction->isa == ISA_A64 || source->operand->bank == BANK_MEMORY;
    quantity q = {0};
    if (port_room(source, position, only_active) < bytes)
        return q;
    location at = port_location(source, position);
    part p = shadow_part(t->shadow, at, bytes);
    if (!p.held && p.bytes < bytes)
        p = shadow_part(t->shadow, at + p.bytes, bytes - p.bytes);
    bool is_whole = part_is_whole(p) && p.bytes == bytes;

    if (source->values->before[0])
        q.value = tracker_value(t, source->values->before, position, bytes);
    else if (is_whole)
        q.value = p.held->whole.value;
    else
        q = (quantity){meaning_of_loaded(t->pool, at), .is_unseen = true};
    if (!p.held ||
        (p.held->whole.is_constant && (!is_whole || is_kind(p.held->whole.meaning, MEANING_ADDRESS))))
        return q;

    q.meaning = is_whole ? p.held->whole.meaning : recut_load(t, p, at, bytes);
    if (!q.meaning)
        q.meaning = meaning_piece(t->pool, p.held->whole.meaning);
    w->has_data |= part_is_data(p);
    if (w->count < G_N_ELEMENTS(w->inputs))
        w->inputs[w->count++] = &p.held->public;
    return q;
}

static const meaning *whole_of(const meaning *m) { return is_kind(m, MEANING_PIECE) ? meaning_whole(m) : m; }

/* Compilers compute on whole vectors, so the high halves of products go through the same sums as the low. */
static const meaning *combine(meaning_pool *pool, const meaning *x, const meaning *y,
                              const meaning *(*operation)(meaning_pool *, const meaning *, const meaning *))
{
    const meaning *result = operation(pool, whole_of(x), whole_of(y));
    return is_kind(x, MEANING_PIECE) || is_kind(y, MEANING_PIECE) ? meaning_piece(pool, result) : result;
}

static const meaning *scaled(meaning_pool *pool, const meaning *m, int count, unsigned alphas, unsigned betas)
{
    const meaning *result = meaning_scale(pool, whole_of(m), count, alphas, betas);
    return is_kind(m, MEANING_PIECE) ? meaning_piece(pool, result) : result;
}

quantity quantity_negated(working *w, quantity x, bool negates)
{
    if (negates) {
        x.meaning = w->values_only ? NULL : scaled(w->tracker->pool, x.meaning, -1, 0, 0);
        x.value = number_negated(w->type, x.value);
    }
    return x;
}

static const meaning *times_constant(const working *w, const meaning *m, fingerprint constant)
{
    const tracker *t = w->tracker;
    double value = number_value(w->type, constant.run[0]);
    if (number_is_zero(w->type, constant))
        return NULL;
    if (varies(constant))
        return meaning_unknown(t->pool);
    if (value == 1)
        return m;
    bool is_alpha = t->where->known && number_bits(w->type, t->where->alpha[t->runs[0]]) == constant.run[0];
    bool is_beta = t->where->known && number_bits(w->type, t->where->beta[t->runs[0]]) == constant.run[0];
    if (is_alpha && is_beta)
        is_alpha = !is_kind(m, MEANING_CELL) || meaning_cell(m).matrix != MATRIX_C;
    if (is_alpha || is_beta)
        return scaled(t->pool, m, 1, is_alpha, !is_alpha);
    if (fabs(value) <= LARGEST_COUNT && value == floor(value))
        return scaled(t->pool, m, (int)value, 0, 0);
    return meaning_unknown(t->pool);
}

static const meaning *product_meaning(const working *w, quantity x, quantity y)
{
    if (x.meaning && y.meaning)
        return combine(w->tracker->pool, x.meaning, y.meaning, meaning_product);
    if (!x.meaning && !y.meaning)
        return NULL;
    return x.meaning ? times_constant(w, x.meaning, y.value) : times_constant(w, y.meaning, x.value);
}

/* No label has room for a constant that is added. */
static const meaning *sum_meaning(const working *w, quantity x, quantity y)
{
    meaning_pool *pool = w->tracker->pool;
    if (x.meaning && y.meaning)
        return combine(pool, x.meaning, y.meaning, meaning_add);
    const meaning *m = x.meaning ? x.meaning : y.meaning;
    return !m || number_is_zero(w->type, x.meaning ? y.value : x.value) ? m : meaning_unknown(pool);
}

quantity quantity_sum(working *w, quantity x, quantity y)
{
    return (quantity){w->values_only ? NULL : sum_meaning(w, x, y), number_sum(w->type, x.value, y.value),
                      x.is_unseen || y.is_unseen};
}

quantity quantity_multiply_add(working *w, quantity x, quantity y, quantity z)
{
    quantity result = {NULL, number_multiply_add(w->type, x.value, y.value, z.value),
                       x.is_unseen || y.is_unseen || z.is_unseen};
    if (w->values_only)
        return result;
    quantity term_alone = {.meaning = product_meaning(w, x, y)};
    if (!term_alone.meaning)
        term_alone.value = number_product(w->type, x.value, y.value);
    result.meaning = sum_meaning(w, z, term_alone);
    return result;
}
