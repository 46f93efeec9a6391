/* Fills the matrices of an experiment, and poisons all the memory that must not matter. */
#include "inspect/check/sweep/experiment.h"

#include <math.h>

enum {
    LARGEST_EXACT = 15,
    NEAR_MARGIN = 320, /* elements, besides a few rows: further strays meet a guard in other placements */
    NEAR_ROWS = 4,
    POISON_PERIOD = 251,
    FEWEST_FOR_ZEROS = 64,
};

/* SplitMix64: seeding a GRand takes longer than most calls do. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

index_range filled_range(const staged_matrix *m)
{
    size_t near = NEAR_MARGIN + MIN(NEAR_ROWS * MAX(m->step.row, m->step.column), m->extent);
    return (index_range){-(ptrdiff_t)MIN(m->before, near), (ptrdiff_t)(m->extent + MIN(m->after, near))};
}

static void poison(element_type type, const staged_matrix *m, double base, uint64_t *random)
{
    index_range range = filled_range(m);
    size_t size = element_size(type), count = (size_t)(range.end - range.first);
    char *start = (char *)m->data + range.first * (ptrdiff_t)size;
    size_t done = MIN(count, POISON_PERIOD);
    for (size_t i = 0; i < done; i++)
        element_set(type, start, i, base * (double)(257 + next_random(random) % 256));
    for (; done < count; done *= 2)
        memcpy(start + done * size, start, MIN(done, count - done) * size);
}

/* Draws come from low .. low + span - 1, with either sign. A span of 0 asks for full values. */
typedef struct {
    uint32_t low, span;
    bool some_zeros;
} value_range;

static double draw(element_type type, value_range range, uint64_t bits)
{
    double sign = bits & 1 ? -1 : 1;
    if (range.span == 0) /* alike in magnitude, which keeps Strassen's and Winograd's errors near the bound */
        return type == ELEMENT_I32 ? (int32_t)(bits >> 32) : sign * (1 + (double)(bits >> 12) * 0x1p-52);
    if (range.some_zeros && (bits & 62) == 0)
        return 0;
    return sign * (double)(range.low + ((bits >> 32) * range.span >> 32));
}

static void fill(element_type type, const staged_matrix *m, value_range range, uint64_t *random)
{
    for (size_t i = 0; i < m->rows; i++) {
        for (size_t j = 0; j < m->columns; j++)
            element_set(type, m->data, i * m->step.row + j * m->step.column,
                        draw(type, range, next_random(random)));
    }
}

static void fill_with_nan(element_type type, const staged_matrix *m)
{
    for (size_t i = 0; i < m->rows; i++) {
        for (size_t j = 0; j < m->columns; j++)
            element_set(type, m->data, i * m->step.row + j * m->step.column, NAN);
    }
}

static value_range range_of(const experiment *e, matrix_id id, const staged_matrix *m)
{
    if (e->values == VALUES_FULL)
        return (value_range){0};
    if (id == MATRIX_C)
        return (value_range){.low = 5000, .span = 4000};
    /* Even a sum of magnitudes, scaled by alpha, stays within a float's 24 bits. */
    double largest = sqrt(0x1p21 / (double)e->trial.size.k);
    return (value_range){1, (uint32_t)CLAMP(largest, 1, LARGEST_EXACT),
                         m->rows * m->columns > FEWEST_FOR_ZEROS};
}

static void fill_matrix(const stage *st, const experiment *e, matrix_id id)
{
    const staged_matrix *m = &st->matrices[id];
    if (m->extent == 0)
        return;
    element_type type = st->subject->convention.type;
    unsigned nans = type == ELEMENT_I32 ? 0 : e->nans;
    shape size = e->trial.size;
    uint64_t random = ((size.m * 8191 + size.n) * 8191 + size.k) * MATRIX_COUNT + id, poison_random = ~random;

    bool is_nan = nans & (id == MATRIX_SCRATCH ? NAN_IN_SCRATCH : NAN_AROUND);
    poison(type, m, e->values == VALUES_ZERO ? 0 : is_nan ? (double)NAN : 1, &poison_random);
    if (id == MATRIX_SCRATCH || e->values == VALUES_ZERO)
        return;
    if (id == MATRIX_C && (nans & NAN_IN_C) && e->trial.beta == 0)
        fill_with_nan(type, m);
    else
        fill(type, m, range_of(e, id, m), &random);
}

bool experiment_lay(stage *st, subject *s, const experiment *e, GError **error)
{
    size_t promised = s->convention.align;
    s->convention.align = MAX(promised, e->align);
    bool laid = stage_lay(st, s, &e->trial, error);
    s->convention.align = promised;
    for (matrix_id id = MATRIX_A; laid && id < MATRIX_COUNT; id++)
        fill_matrix(st, e, id);
    return laid;
}

experiment experiment_like(const experiment *e, const experiment *manner)
{
    experiment twin = *e;
    twin.trial.placement = manner->trial.placement;
    twin.values = manner->values;
    twin.nans = manner->nans;
    return twin;
}
