/* Freivalds' test: for random weights w, C*w must equal alpha * A*(B*w) + beta * C0*w.
 *
 * A checksum only raises doubt, and the caller then recomputes the elements under it. So its threshold can be
 * far tighter than the worst case of rounding, and a right product is still never called wrong. */
#include "inspect/check/checksum.h"

#include "inspect/check/rounding.h"

enum {
    WEIGHT_SEED = 20011,
    /* Modulo 2^32, errors in the top bit slip past one checksum half of the time. */
    INTEGER_PROBES = 16,
    NARROWEST_SPAN = 8,
    WIDEST_SPAN = 256,
};

typedef struct {
    uint32_t probe[INTEGER_PROBES];
} integer_sums;

static integer_sums weigh_integers(const uint32_t *values, size_t step, const integer_sums *weights,
                                   size_t count)
{
    integer_sums sums = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (size_t probe = 0; probe < INTEGER_PROBES; probe++)
            sums.probe[probe] += values[i * step] * weights[i].probe[probe];
    }
    return sums;
}

static bool integer_row_agrees(const product *p, const uint32_t *c_before, const integer_sums *weights,
                               const integer_sums *b_sums, size_t row)
{
    strides a = product_a_strides(p), c = product_c_strides(p);
    integer_sums added = weigh_integers((const uint32_t *)p->a + row * a.row, a.column, b_sums, p->size.k);
    integer_sums actual = weigh_integers((const uint32_t *)p->c + row * c.row, c.column, weights, p->size.n);
    integer_sums kept = {{0}};
    if (p->beta != 0)
        kept = weigh_integers(c_before + row * c.row, c.column, weights, p->size.n);

    uint32_t alpha = (uint32_t)(int32_t)p->alpha, beta = (uint32_t)(int32_t)p->beta;
    for (size_t probe = 0; probe < INTEGER_PROBES; probe++) {
        if (actual.probe[probe] != alpha * added.probe[probe] + beta * kept.probe[probe])
            return false;
    }
    return true;
}

static bool screen_integers(const product *p, const void *c_before, doubt_handler *on_doubt, void *context)
{
    g_autofree integer_sums *weights = g_try_new0(integer_sums, p->size.n);
    g_autofree integer_sums *b_sums = g_try_new0(integer_sums, p->size.k);
    if (!weights || !b_sums)
        return false;

    g_autoptr(GRand) random = g_rand_new_with_seed(WEIGHT_SEED);
    for (size_t j = 0; j < p->size.n; j++) {
        for (size_t probe = 0; probe < INTEGER_PROBES; probe++)
            weights[j].probe[probe] = g_rand_int(random);
        weights[j].probe[0] |= 1; /* an odd weight cannot hide a lone error */
    }
    strides b = product_b_strides(p);
    for (size_t k = 0; k < p->size.k; k++)
        b_sums[k] = weigh_integers((const uint32_t *)p->b + k * b.row, b.column, weights, p->size.n);

    for (size_t row = 0; row < p->size.m; row++) {
        if (!integer_row_agrees(p, c_before, weights, b_sums, row) && !on_doubt(context, row, 0, p->size.n))
            break;
    }
    return true;
}

typedef struct {
    double value, magnitude;
} float_sum;

/* A row of C is cut into spans, so that the rounding noise of one stays below a single element's bound. */
typedef struct {
    const product *p;
    const void *c_before;
    size_t span_width;
    double *weights;   /* n */
    float_sum *b_sums; /* k for each span */
    double *a_row;     /* k */
} float_screen;

/* Each weight is scaled to its column of B, or errors in small columns would drown beside large ones. */
static void choose_float_weights(const float_screen *s)
{
    const product *p = s->p;
    strides b = product_b_strides(p);
    for (size_t k = 0; k < p->size.k; k++) {
        for (size_t j = 0; j < p->size.n; j++)
            s->weights[j] += fabs(element_get(p->type, p->b, k * b.row + j * b.column));
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(WEIGHT_SEED);
    for (size_t j = 0; j < p->size.n; j++) {
        double weight = g_rand_double_range(random, 1, 2) * (g_rand_boolean(random) ? 1 : -1);
        s->weights[j] = isnormal(s->weights[j]) ? weight / s->weights[j] : weight;
    }
}

static float_sum weigh_floats(const float_screen *s, const void *matrix, strides steps, size_t row,
                              size_t first, size_t end)
{
    float_sum sum = {0, 0};
    for (size_t j = first; j < end; j++) {
        double term = s->weights[j] * element_get(s->p->type, matrix, row * steps.row + j * steps.column);
        sum.value += term;
        sum.magnitude += fabs(term);
    }
    return sum;
}

static bool float_span_agrees(const float_screen *s, size_t row, size_t first, size_t end)
{
    const product *p = s->p;
    const float_sum *b_sums = s->b_sums + first / s->span_width * p->size.k;
    float_sum added = {0, 0}, kept = {0, 0};
    for (size_t k = 0; k < p->size.k; k++) {
        added.value += s->a_row[k] * b_sums[k].value;
        added.magnitude += fabs(s->a_row[k]) * b_sums[k].magnitude;
    }
    strides c = product_c_strides(p);
    if (p->beta != 0)
        kept = weigh_floats(s, s->c_before, c, row, first, end);

    double actual = weigh_floats(s, p->c, c, row, first, end).value;
    double magnitude = fabs(p->alpha) * added.magnitude + fabs(p->beta) * kept.magnitude;
    double mean_bound = rounding_factor(p->type, p->size.k) * magnitude / (double)(end - first);
    return isfinite(mean_bound) &&
           fabs(actual - (p->alpha * added.value + p->beta * kept.value)) <= mean_bound;
}

static bool screen_float_row(const float_screen *s, size_t row, doubt_handler *on_doubt, void *context)
{
    const product *p = s->p;
    strides a = product_a_strides(p);
    for (size_t k = 0; k < p->size.k; k++)
        s->a_row[k] = element_get(p->type, p->a, row * a.row + k * a.column);
    for (size_t first = 0; first < p->size.n; first += s->span_width) {
        size_t end = MIN(first + s->span_width, p->size.n);
        if (!float_span_agrees(s, row, first, end) && !on_doubt(context, row, first, end))
            return false;
    }
    return true;
}

static bool screen_floats(const product *p, const void *c_before, doubt_handler *on_doubt, void *context)
{
    size_t span_width = CLAMP(p->size.k, NARROWEST_SPAN, WIDEST_SPAN);
    size_t spans = (p->size.n + span_width - 1) / span_width;
    g_autofree double *weights = g_try_new0(double, p->size.n);
    g_autofree float_sum *b_sums = g_try_new0(float_sum, p->size.k * spans);
    g_autofree double *a_row = g_try_new0(double, p->size.k);
    if (!weights || !b_sums || !a_row)
        return false;

    float_screen s = {p, c_before, span_width, weights, b_sums, a_row};
    choose_float_weights(&s);
    for (size_t span = 0; span < spans; span++) {
        size_t first = span * span_width, end = MIN(first + span_width, p->size.n);
        for (size_t k = 0; k < p->size.k; k++)
            b_sums[span * p->size.k + k] = weigh_floats(&s, p->b, product_b_strides(p), k, first, end);
    }
    for (size_t row = 0; row < p->size.m; row++) {
        if (!screen_float_row(&s, row, on_doubt, context))
            break;
    }
    return true;
}

bool checksum_screen(const product *p, const void *c_before, doubt_handler *on_doubt, void *context)
{
    return p->type == ELEMENT_I32 ? screen_integers(p, c_before, on_doubt, context)
                                  : screen_floats(p, c_before, on_doubt, context);
}
