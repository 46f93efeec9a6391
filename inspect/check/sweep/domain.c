/* The sizes, strides, scalars and vector lengths that a kernel can be called with. */
#include "inspect/check/sweep/domain.h"

const size_t likely_edges[] = {2,  3,  4,  5,  6,  8,   10,  12,  14,  16,  20,  24,  28,   32,   40,   48,
                               56, 64, 72, 80, 96, 128, 144, 192, 256, 384, 512, 768, 1024, 2048, 4096, 0};

bool domain_axis_is_free(const subject *s, int axis)
{
    return s->request->shape_count == 0 && shape_along(s->convention.fixed, axis) == 0;
}

static bool follows_n(const subject *s, int axis)
{
    return convention_has(&s->convention, ROLE_SIZE) &&
           !convention_has(&s->convention, (role)(ROLE_M + axis));
}

bool domain_has_one_size(const subject *s)
{
    return follows_n(s, AXIS_M) && follows_n(s, AXIS_N) && follows_n(s, AXIS_K);
}

size_t domain_multiple(const subject *s, int axis)
{
    size_t own = MAX(shape_along(s->convention.multiple_of, axis), 1), multiple = own;
    for (int other = 0; other < AXIS_COUNT && follows_n(s, axis); other++) {
        size_t step = multiple,
               needed = follows_n(s, other) ? shape_along(s->convention.multiple_of, other) : 1;
        while (needed > 1 && multiple % needed != 0)
            multiple += step;
    }
    return multiple;
}

void domain_set_size(const subject *s, shape *size, int axis, size_t value)
{
    size_t *sizes[] = {&size->m, &size->n, &size->k}, multiple = domain_multiple(s, axis);
    for (int other = 0; other < AXIS_COUNT; other++) {
        if (domain_axis_is_free(s, other) && (other == axis || (follows_n(s, axis) && follows_n(s, other))))
            *sizes[other] = (MAX(value, 1) + multiple - 1) / multiple * multiple;
    }
}

bool domain_has_stride(const subject *s, matrix_id matrix)
{
    return convention_has(&s->convention, (role)(ROLE_LDA + matrix));
}

int domain_contiguous_axis(const subject *s, matrix_id matrix)
{
    if (lies_by_columns(&s->convention, matrix))
        return matrix == MATRIX_B ? AXIS_K : AXIS_M;
    return matrix == MATRIX_A ? AXIS_K : AXIS_N;
}

size_t domain_padding_unit(const subject *s)
{
    return MAX(s->convention.align / element_size(s->convention.type), 1);
}

void domain_align_lines(const subject *s, trial *t, matrix_id matrix, size_t bytes)
{
    int axis = domain_contiguous_axis(s, matrix);
    size_t unit = bytes / element_size(s->convention.type);
    t->padding[matrix] = 0;
    domain_set_size(s, &t->size, axis, (shape_along(t->size, axis) + unit - 1) / unit * unit);
}

const unsigned *domain_lengths(const subject *s, size_t *count)
{
    const unsigned *all = runner_lengths(s->runner, count);
    if (s->request->vl == 0 || all[0] == 0)
        return all;
    *count = 1;
    return &s->request->vl;
}

size_t domain_lanes(const subject *s, unsigned vl) { return vl / 8 / element_size(s->convention.type); }

void domain_draw_padding(const subject *s, GRand *random, trial *t)
{
    static const size_t paddings[] = {0, 1, 2, 3, 5, 7, 8, 13, 16, 19};
    size_t unit = domain_padding_unit(s);
    bool dense = random_below(random, 4) == 0;
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        size_t padding = paddings[random_below(random, G_N_ELEMENTS(paddings))];
        t->padding[id] = dense || !domain_has_stride(s, id) ? 0 : (padding + unit - 1) / unit * unit;
    }
}

void domain_draw_scalars(const subject *s, GRand *random, trial *t)
{
    /* The last of each is for floats alone. */
    static const double alphas[] = {1, 1, 1, 2, -3, 3, -1, 0, 0.5}, betas[] = {0, 0, 0, 1, 1, -2, 3, -1, 0.5};
    size_t count = G_N_ELEMENTS(alphas) - (s->convention.type == ELEMENT_I32);
    if (convention_has(&s->convention, ROLE_ALPHA))
        t->alpha = alphas[random_below(random, count)];
    if (convention_has(&s->convention, ROLE_BETA))
        t->beta = betas[random_below(random, count)];
}
