/* Lists the conditions under which faulty kernels tend to be right. */
#include "inspect/check/sweep/vocabulary.h"

#include "inspect/check/sweep/cause.h"
#include "inspect/check/sweep/domain.h"

enum { LARGEST_MODULUS = 256, LARGEST_REMAINDER_MODULUS = 32, EVERY_LIMIT_UP_TO = 17, MOST_VECTORS = 4 };

static void add(GArray *all, quantity left, relation how, size_t factor, quantity unit)
{
    clause c = {left, how, (double)factor, unit, 0};
    g_array_append_val(all, c);
}

static void add_multiples(GArray *all, quantity size, bool has_lanes)
{
    for (const size_t *edge = likely_edges; *edge <= LARGEST_MODULUS; edge++)
        add(all, size, IS_MULTIPLE, *edge, QUANTITY_ONE);
    add(all, size, IS_MULTIPLE, 7, QUANTITY_ONE);
    for (size_t vectors = 1; has_lanes && vectors <= MOST_VECTORS; vectors++)
        add(all, size, IS_MULTIPLE, vectors, QUANTITY_LANES);
}

static void add_limits(GArray *all, int axis, const GArray *causes, bool has_lanes)
{
    quantity size = (quantity)axis;
    for (size_t vectors = MOST_VECTORS; has_lanes && vectors > 0; vectors--)
        add(all, size, IS_AT_MOST, vectors, QUANTITY_LANES);
    for (guint i = 0; i < causes->len; i++)
        add(all, size, IS_AT_MOST, shape_along(g_array_index(causes, cause, i).smallest.trial.size, axis) - 1,
            QUANTITY_ONE);
    size_t count = 0;
    while (likely_edges[count])
        count++;
    while (likely_edges[--count] > EVERY_LIMIT_UP_TO) {
        add(all, size, IS_AT_MOST, likely_edges[count], QUANTITY_ONE);
        add(all, size, IS_AT_MOST, likely_edges[count] - 1, QUANTITY_ONE);
    }
    for (size_t limit = EVERY_LIMIT_UP_TO; limit > 0; limit--)
        add(all, size, IS_AT_MOST, limit, QUANTITY_ONE);
    for (const size_t *edge = likely_edges; *edge <= LARGEST_MODULUS; edge++)
        add(all, size, IS_AT_LEAST, *edge, QUANTITY_ONE);
    if (has_lanes)
        add(all, size, IS_AT_LEAST, 1, QUANTITY_LANES);
}

static void add_remainders(GArray *all, quantity size)
{
    for (unsigned modulus = 2; modulus <= LARGEST_REMAINDER_MODULUS; modulus += modulus < 4 ? 1 : modulus) {
        for (unsigned remainder = 0; remainder < modulus; remainder++) {
            clause c = {size, LEAVES_OTHER, modulus, QUANTITY_ONE, remainder};
            if (modulus <= 16 || remainder < 2 || remainder == modulus - 1)
                g_array_append_val(all, c);
            c.relation = LEAVES_LESS;
            if (remainder > 1 && remainder < modulus - 1 && (modulus <= 16 || remainder % 8 < 2))
                g_array_append_val(all, c);
        }
    }
}

static void add_strides(GArray *all, const subject *s)
{
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        if (!domain_has_stride(s, id))
            continue;
        quantity stride = (quantity)(QUANTITY_LDA + id);
        for (matrix_id other = id + 1; other <= MATRIX_C; other++) {
            if (domain_has_stride(s, other))
                add(all, stride, IS_EQUAL, 1, (quantity)(QUANTITY_LDA + other));
        }
        for (int i = 0; i < AXIS_COUNT; i++)
            add(all, stride, IS_EQUAL, 1, (quantity)((domain_contiguous_axis(s, id) + i) % AXIS_COUNT));
        for (size_t modulus = 2; modulus <= 16; modulus *= 2)
            add(all, stride, IS_MULTIPLE, modulus, QUANTITY_ONE);
    }
}

static void add_settings(GArray *all, const subject *s, const GArray *causes)
{
    for (size_t value = 0; value <= 1; value++) {
        for (relation how = IS_EQUAL; how <= IS_UNEQUAL; how++) {
            if (convention_has(&s->convention, ROLE_ALPHA) && value == 1)
                add(all, QUANTITY_ALPHA, how, value, QUANTITY_ONE);
            if (convention_has(&s->convention, ROLE_BETA))
                add(all, QUANTITY_BETA, how, value, QUANTITY_ONE);
        }
    }
    size_t count;
    const unsigned *lengths = domain_lengths(s, &count);
    for (size_t i = 0; count > 1 && i < count; i++) {
        add(all, QUANTITY_BITS, IS_EQUAL, lengths[i], QUANTITY_ONE);
        add(all, QUANTITY_BITS, IS_AT_LEAST, lengths[i], QUANTITY_ONE);
        add(all, QUANTITY_BITS, IS_AT_MOST, lengths[i], QUANTITY_ONE);
    }
    for (guint i = 0; i < causes->len; i++) {
        if (g_array_index(causes, cause, i).cured_by_align)
            add(all, QUANTITY_ALIGN, IS_AT_LEAST, g_array_index(causes, cause, i).cured_by_align,
                QUANTITY_ONE);
    }
}

GArray *vocabulary_of(const subject *s, const GArray *causes)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(clause));
    size_t lengths;
    domain_lengths(s, &lengths);
    int axes = domain_has_one_size(s) ? 1 : AXIS_COUNT;
    for (int axis = 0; axis < axes; axis++) {
        if (!domain_axis_is_free(s, axis))
            continue;
        add_multiples(all, (quantity)axis, lengths > 1);
        add_limits(all, axis, causes, lengths > 1);
        add_remainders(all, (quantity)axis);
        for (int other = 0; other < axes; other++) {
            if (other > axis)
                add(all, (quantity)axis, IS_EQUAL, 1, (quantity)other);
            if (other != axis)
                add(all, (quantity)axis, IS_AT_MOST, 1, (quantity)other);
        }
    }
    add_strides(all, s);
    add_settings(all, s, causes);
    return all;
}

double clause_plainness(const clause *c)
{
    if (c->relation == LEAVES_LESS || c->relation == LEAVES_OTHER)
        return 0.75;
    return c->relation == IS_AT_MOST && c->unit <= QUANTITY_K ? 0.85 : 0.9;
}
