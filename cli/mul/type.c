/* Chooses the type of a product, so that integers never wrap or round without the user being told. */
#include "cli/mul/mul.h"

#include <math.h>
#include <stdint.h>

typedef struct {
    double element; /* the largest magnitude */
    double line;    /* the largest sum of magnitudes along k */
} extent;

static extent measure(const matrix *m, bool k_runs_along_rows)
{
    size_t lines = k_runs_along_rows ? m->rows : m->columns;
    size_t length = k_runs_along_rows ? m->columns : m->rows;
    extent largest = {0, 0};
    for (size_t line = 0; line < lines; line++) {
        double sum = 0;
        for (size_t k = 0; k < length; k++) {
            double magnitude = fabs(k_runs_along_rows ? matrix_get(m, line, k) : matrix_get(m, k, line));
            largest.element = MAX(largest.element, magnitude);
            sum += magnitude;
        }
        largest.line = MAX(largest.line, sum);
    }
    return largest;
}

/* No input, and no sum of any of an element's terms, is larger than this. */
static double largest_value(const mul_request *request, const matrix *a, const matrix *b)
{
    extent of_a = measure(a, !request->transpose[0]), of_b = measure(b, request->transpose[1]);
    double sum = fmin(of_a.line * of_b.element, of_a.element * of_b.line);
    return fmax(sum, fmax(of_a.element, of_b.element));
}

static bool holds_integers(const matrix *m) { return m->source != SOURCE_F32 && m->source != SOURCE_F64; }

static bool fits_f32(const matrix *m)
{
    return m->source == SOURCE_F32 || m->source == SOURCE_SHORT_INTEGERS;
}

/* Where numpy's own product would be int32. */
static bool declared_int32(const matrix *a, const matrix *b)
{
    return (a->source == SOURCE_INT32 || b->source == SOURCE_INT32) && a->source != SOURCE_INTEGERS &&
           b->source != SOURCE_INTEGERS;
}

static element_type choose_for_integers(const mul_request *request, const matrix *a, const matrix *b,
                                        GPtrArray *notes)
{
    static const double exact_below[] = {
        [ELEMENT_F32] = 0x1p24, [ELEMENT_F64] = 0x1p53, [ELEMENT_I32] = 0x1p31};
    double largest = largest_value(request, a, b);
    element_type type = largest <= INT32_MAX || declared_int32(a, b) ? ELEMENT_I32 : ELEMENT_F64;
    if (request->type_given)
        type = request->type;

    bool exact = largest < exact_below[type];
    const char *effect = exact                 ? "which holds them exactly"
                         : type == ELEMENT_I32 ? "which wraps modulo 2^32 (--type f64 does not)"
                         : type == ELEMENT_F32 ? "which rounds above 2^24"
                                               : "which rounds above 2^53";
    if (!exact || (type == ELEMENT_F64 && !request->type_given))
        g_ptr_array_add(notes, g_strdup_printf("sums of these integers could reach %.2g: using %s, %s",
                                               largest, element_name(type), effect));
    return type;
}

element_type mul_choose_type(const mul_request *request, const matrix *a, const matrix *b, GPtrArray *notes)
{
    if (!request->paths && request->fill == FILL_RANDOM)
        return a->type;
    if (holds_integers(a) && holds_integers(b))
        return choose_for_integers(request, a, b, notes);
    if (request->type_given)
        return request->type;
    element_type type = fits_f32(a) && fits_f32(b) ? ELEMENT_F32 : ELEMENT_F64;
    if (a->source != b->source)
        g_ptr_array_add(notes, g_strdup_printf("A and B differ in type: using %s", element_name(type)));
    return type;
}
