/* Calls the library and compares its result with a plain loop. */
#include "support/product.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

size_t pretended_l2_bytes = 64 << 10, pretended_workspace_bytes;

WRAPPED(size_t, gmm_cpu_l2_bytes, (void))
{
    return pretended_l2_bytes ? pretended_l2_bytes : __real_gmm_cpu_l2_bytes();
}

WRAPPED(size_t, gmm_workspace_bytes, (void))
{
    return pretended_workspace_bytes ? pretended_workspace_bytes : __real_gmm_workspace_bytes();
}

workbench open_workbench(size_t capacity)
{
    return (workbench){open_operand(capacity), open_operand(capacity), open_operand(capacity)};
}

void close_workbench(workbench *w)
{
    close_operand(&w->a);
    close_operand(&w->b);
    close_operand(&w->c);
}

product plain_product(number_type type, unsigned form, extent size)
{
    return (product){.type = type,
                     .form = form,
                     .size = size,
                     .alpha = 2,
                     .beta = -3,
                     .seed = size.m * 1000003 + size.n * 1009 + size.k};
}

bool complain(const product *p, const char *format, ...)
{
    fprintf(stderr,
            "%s %s %zux%zux%zu %s-major %c%c, alpha %g, beta %g, %s, placement %d, padding %zu %zu %zu, %zu "
            "threads: ",
            glass_get_backend(), type_name(p->type), p->size.m, p->size.n, p->size.k,
            p->form & COLUMN_MAJOR ? "column" : "row", p->form & TRANSPOSE_A ? 'T' : 'N',
            p->form & TRANSPOSE_B ? 'T' : 'N', p->alpha, p->beta, p->random ? "random" : "exact", p->place,
            p->padding[0], p->padding[1], p->padding[2], glass_get_num_threads());
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

/* w->b holds op(B) transposed, n x k, so that the plain loop walks both inputs' values in order. */
void prepare_product(const product *p, workbench *w)
{
    bool by_columns = p->form & COLUMN_MAJOR, transpose_a = p->form & TRANSPOSE_A,
         transpose_b = p->form & TRANSPOSE_B;
    place_operand(&w->a, p->type, p->size.m, p->size.k, by_columns != transpose_a, p->padding[0], p->place);
    place_operand(&w->b, p->type, p->size.n, p->size.k, by_columns == transpose_b, p->padding[1], p->place);
    place_operand(&w->c, p->type, p->size.m, p->size.n, by_columns, p->padding[2], p->place);
    uint64_t seed = p->seed;
    fill_operand(&w->a, p->random, &seed);
    fill_operand(&w->b, p->random, &seed);
    fill_operand(&w->c, p->random, &seed);
    if (p->beta == 0)
        poison_operand(&w->c);
}

glass_status call_library(const product *p, const workbench *w)
{
    glass_layout layout = p->form & COLUMN_MAJOR ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR;
    glass_transpose op_a = p->form & TRANSPOSE_A ? GLASS_TRANS : GLASS_NO_TRANS;
    glass_transpose op_b = p->form & TRANSPOSE_B ? GLASS_TRANS : GLASS_NO_TRANS;
    size_t m = p->size.m, n = p->size.n, k = p->size.k, lda = w->a.stride, ldb = w->b.stride,
           ldc = w->c.stride;
    void *a = w->a.data, *b = w->b.data, *c = w->c.data;
    if (p->type == F32)
        return glass_gemm_f32(layout, op_a, op_b, m, n, k, (float)p->alpha, a, lda, b, ldb, (float)p->beta, c,
                              ldc);
    if (p->type == F64)
        return glass_gemm_f64(layout, op_a, op_b, m, n, k, p->alpha, a, lda, b, ldb, p->beta, c, ldc);
    return glass_gemm_i32(layout, op_a, op_b, m, n, k, (int32_t)p->alpha, a, lda, b, ldb, (int32_t)p->beta, c,
                          ldc);
}

typedef struct expectation {
    double value, tolerance;
} expectation;

static uint32_t wrapping(double value) { return (uint32_t)(int32_t)value; }

static uint32_t *as_words(const operand *x)
{
    uint32_t *words = allocate(x->rows * x->columns, sizeof *words);
    for (size_t i = 0; i < x->rows * x->columns; i++)
        words[i] = wrapping(x->values[i]);
    return words;
}

/* Exact inputs of any type are summed as integers, which an emulator does many times faster. */
static expectation expect_whole(const product *p, const uint32_t *a, const uint32_t *b, double old)
{
    uint32_t sum = 0;
    for (size_t l = 0; l < p->size.k; l++)
        sum += a[l] * b[l];
    if (p->type != I32)
        return (expectation){p->alpha * (int32_t)sum + p->beta * old, 0};
    return (expectation){(int32_t)(wrapping(p->alpha) * sum + wrapping(p->beta) * wrapping(old)), 0};
}

/* In any order of summation a term is rounded at most k + 2 times, by half an epsilon each. The other half
 * allows for this loop's own rounding. */
static expectation expect_real(const product *p, const double *a, const double *b, double old)
{
    double sum = 0, magnitude = 0;
    for (size_t l = 0; l < p->size.k; l++) {
        double term = a[l] * b[l];
        sum += term;
        magnitude += fabs(term);
    }
    double epsilon = p->type == F32 ? FLT_EPSILON : DBL_EPSILON;
    return (expectation){p->alpha * sum + p->beta * old,
                         (double)(p->size.k + 2) * epsilon *
                             (fabs(p->alpha) * magnitude + fabs(p->beta * old))};
}

bool result_is_right(const product *p, const workbench *w)
{
    const bool whole = p->type == I32 || !p->random;
    uint32_t *a = whole ? as_words(&w->a) : NULL, *b = whole ? as_words(&w->b) : NULL;
    bool right = true;
    for (size_t i = 0; i < p->size.m && right; i++)
        for (size_t j = 0; j < p->size.n && right; j++) {
            const size_t row = i * p->size.k, column = j * p->size.k;
            double old = w->c.values[i * p->size.n + j], found = element_at(&w->c, i, j);
            expectation e = whole ? expect_whole(p, a + row, b + column, old)
                                  : expect_real(p, w->a.values + row, w->b.values + column, old);
            /* NaN compares false, and so fails. */
            right =
                fabs(found - e.value) <= e.tolerance ||
                complain(p, "C[%zu][%zu] is %.17g, not %.17g within %g", i, j, found, e.value, e.tolerance);
        }
    free(a);
    free(b);
    return right && (surroundings_are_intact(&w->c) || complain(p, "memory beside C was written"));
}

bool check_product(const product *p, workbench *w)
{
    prepare_product(p, w);
    glass_status status = call_library(p, w);
    return status == GLASS_OK ? result_is_right(p, w) : complain(p, "%s", glass_status_text(status));
}

const char *next_backend(size_t *index)
{
    const char *name;
    while ((name = glass_backend_name((*index)++)))
        if (glass_backend_status(name) == GLASS_OK && glass_set_backend(name) == GLASS_OK)
            return name;
    glass_set_backend(NULL);
    return NULL;
}
