/* Recomputes elements of a product term by term, and judges a result by them. */
#include "inspect/check/reference.h"

#include "inspect/check/checksum.h"
#include "inspect/check/rounding.h"

#include <float.h>
#include <math.h>

/* About a tenth of a second of recomputing. */
#define MOST_TERMS_IN_FULL 0x1p25

static expectation integer_element(const product *p, double before, size_t row, size_t column)
{
    strides a = product_a_strides(p), b = product_b_strides(p);
    const uint32_t *a_values = p->a, *b_values = p->b;
    uint32_t sum = 0;
    for (size_t k = 0; p->alpha != 0 && k < p->size.k; k++)
        sum += a_values[row * a.row + k * a.column] * b_values[k * b.row + column * b.column];
    sum = (uint32_t)(int32_t)p->alpha * sum + (uint32_t)(int32_t)p->beta * (uint32_t)(int32_t)before;
    return (expectation){.value = (int32_t)sum};
}

static expectation float_element(const product *p, double before, size_t row, size_t column)
{
    strides a = product_a_strides(p), b = product_b_strides(p);
    long double sum = 0, finite_magnitude = 0;
    for (size_t k = 0; p->alpha != 0 && k < p->size.k; k++) {
        long double term = (long double)element_get(p->type, p->a, row * a.row + k * a.column) *
                           element_get(p->type, p->b, k * b.row + column * b.column);
        sum += term;
        if (isfinite(term))
            finite_magnitude += fabsl(term);
    }
    long double kept = (long double)p->beta * before;
    long double magnitude = fabs(p->alpha) * finite_magnitude + (isfinite(kept) ? fabsl(kept) : 0);

    bool single = p->type == ELEMENT_F32;
    double underflow = (double)(p->size.k + 2) * (single ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    long double bound = rounding_factor(p->type, p->size.k) * magnitude + fmax(fabs(p->alpha), 1) * underflow;
    return (expectation){
        .value = (double)(p->alpha * sum + kept),
        .bound = (double)bound,
        .may_overflow = fmaxl(magnitude, finite_magnitude) + bound > (single ? FLT_MAX : DBL_MAX),
    };
}

static double element_of_c(const product *p, const void *c, size_t row, size_t column)
{
    strides steps = product_c_strides(p);
    return element_get(p->type, c, row * steps.row + column * steps.column);
}

expectation reference_element(const product *p, const void *c_before, size_t row, size_t column)
{
    double before = p->beta == 0 ? 0 : element_of_c(p, c_before, row, column);
    return p->type == ELEMENT_I32 ? integer_element(p, before, row, column)
                                  : float_element(p, before, row, column);
}

static bool agrees(double actual, expectation expected)
{
    if (isnan(expected.value))
        return isnan(actual);
    if (isinf(expected.value) || !isfinite(actual))
        return actual == expected.value;
    return fabs(actual - expected.value) <= expected.bound;
}

typedef struct {
    const product *p;
    const void *c_before;
    verification result;
} verifier;

static bool recompute_span(void *context, size_t row, size_t first_column, size_t end_column)
{
    verifier *v = context;
    for (size_t column = first_column; column < end_column; column++) {
        double actual = element_of_c(v->p, v->p->c, row, column);
        expectation expected = reference_element(v->p, v->c_before, row, column);
        if (agrees(actual, expected))
            continue;
        if (expected.may_overflow && !isfinite(actual)) {
            v->result.overflowed++;
            continue;
        }
        v->result.correct = false;
        v->result.row = row;
        v->result.column = column;
        v->result.actual = actual;
        v->result.expected = expected;
        return false;
    }
    return true;
}

verification reference_verify(const product *p, const void *c_before)
{
    verifier v = {p, c_before, {.correct = true, .method = VERIFIED_IN_FULL}};
    double terms = (double)p->size.m * (double)p->size.n * (double)p->size.k;
    if (p->alpha != 0 && terms > MOST_TERMS_IN_FULL && checksum_screen(p, c_before, recompute_span, &v)) {
        v.result.method = VERIFIED_BY_CHECKSUMS;
        return v.result;
    }
    for (size_t row = 0; row < p->size.m && v.result.correct; row++)
        recompute_span(&v, row, 0, p->size.n);
    return v.result;
}

const char *verification_method_name(verification_method method)
{
    return method == VERIFIED_IN_FULL ? "full" : "checksums";
}

char *verification_describe(const product *p, const verification *result)
{
    if (result->correct) {
        const char *how = result->method == VERIFIED_IN_FULL ? "recomputed in full" : "covered by checksums";
        GString *text = g_string_new(NULL);
        g_string_printf(text, "every element is %s (%s)",
                        p->type == ELEMENT_I32 ? "exact" : "within the rounding bound", how);
        if (result->overflowed > 0)
            g_string_append_printf(text, ", but for %zu that overflowed %s", result->overflowed,
                                   element_name(p->type));
        return g_string_free(text, FALSE);
    }
    int digits = p->type == ELEMENT_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "C[%zu][%zu] is %.*g, but should be %.*g", result->row, result->column, digits,
                    result->actual, digits, result->expected.value);
    if (p->type != ELEMENT_I32 && isfinite(result->expected.value))
        g_string_append_printf(text, " +/- %.2g", result->expected.bound);
    return g_string_free(text, FALSE);
}
